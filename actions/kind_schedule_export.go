package actions

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
	"wamcp/domain/text"
	"wamcp/exports"
)

// ScheduleExport is the permit for an export to recur. Using it makes the schedule.
const ScheduleExport Kind = "schedule_export"

var scheduleExportKind = kind{
	name: ScheduleExport, label: "schedule_export ## action", verb: "SCHEDULING EXPORTS OF",
	local: true, usePermit: (*Ledger).startSchedule, whilePending: ShowThenSchedule,
}

// repetition is an export that is to recur.
type repetition struct {
	Job domain.JobID `json:"job"`
	// At is the start as the request gave it, by which a repeated request is recognised.
	At   string         `json:"at,omitempty"`
	When jobs.Timetable `json:"when"`
	// Client is who asked for it over HTTP. It is empty for a local caller.
	Client string `json:"client,omitempty"`
}

// AskToRepeat returns the pending permit for an export to recur, and records one if there is none.
// It sends nothing, so read_only and send_allow do not apply.
func (l *Ledger) AskToRepeat(ctx context.Context, id domain.JobID, at string, every jobs.Interval, client string) (Action, error) {
	rules, err := l.cfg.Gate.Policy(ctx)
	if err != nil {
		return Action{}, err
	}
	now := l.cfg.Now()
	recent, err := l.recent(now.Add(-rules.ActionTTL))
	if err != nil {
		return Action{}, err
	}
	pending := slices.DeleteFunc(recent, func(r *record) bool { return r.Status != Pending || !now.Before(r.expiry(rules)) })
	for _, r := range pending {
		if p := r.Permit; p != nil && p.Repeat != nil && p.Repeat.Job == id && p.Repeat.At == at && p.Repeat.When.Every == every && p.Repeat.Client == client {
			return l.showReadable(ctx, r)
		}
	}
	if len(pending) >= MaxPending {
		return Action{}, errTooManyPending()
	}
	request, when, err := l.cfg.Exports.Foresee(ctx, id, at, every)
	if err != nil {
		return Action{}, err
	}
	r := l.newRecord(ScheduleExport, rules)
	r.Permit = &permit{Repeat: &repetition{Job: id, At: at, When: when, Client: client}}
	err = l.cfg.Gate.Read(ctx, func(reader *archive.Reader) error {
		chat, err := reader.Chat(string(request.Chat))
		if err != nil {
			return err
		}
		to, err := reader.Recipient(chat.ID)
		r.Target = Target{ChatID: to.ID, Name: to.Name, Phone: to.Phone}
		r.Message.To = to.Address
		r.Phrase = phrase(r.ID, text.T(rules.Language, scheduleExportKind.verb), to.Chat, rules.Language)
		r.Preview = describeRepetition(request, every, when.Start.In(reader.Zone()), l.cfg.Profile, rules.Language)
		return err
	})
	if err != nil {
		return Action{}, err
	}
	r.markRiskyIf(true, "It repeats until cancelled, and takes ever more room.")
	return l.askPermit(ctx, r)
}

var intervals = map[jobs.Interval]text.Message{jobs.Hourly: "Every hour", jobs.Daily: "Every day", jobs.Weekly: "Every week", jobs.Monthly: "Every month"}

// describeRepetition is short, so that a client's form can show it.
func describeRepetition(request exports.Request, every jobs.Interval, start time.Time, p profile.Profile, lang domain.Language) string {
	facts := []string{string(request.Format), text.T(lang, "no media")}
	if request.IncludesMedia() {
		facts[1] = text.T(lang, "with media")
	}
	if request.Transcribe {
		facts = append(facts, text.T(lang, "transcribed"))
	}
	facts = append(facts, cmp.Or(untrustedLine(request.PeriodText), text.T(lang, "the whole chat")))
	where := text.T(lang, "From %s, into the exports folder of profile %s", dateTime(start, lang), p.Name())
	return text.T(lang, intervals[every]) + ": " + strings.Join(facts, ", ") + "\n" + where
}

// startSchedule makes the schedule that a permit describes. A refusal leaves the permit pending.
func (l *Ledger) startSchedule(ctx context.Context, r *record) (Action, error) {
	r, err := l.spendPermit(ctx, r.ID, func(r *record) error {
		rules, err := l.cfg.Policies.Current() // as at a claim
		if err == nil {
			err = l.checkReadable(ctx, r, rules)
		}
		repeat := r.Permit.Repeat
		if err == nil {
			r.Permit.Job, err = l.cfg.Exports.Schedule(ctx, repeat.Job, repeat.When, repeat.Client)
		}
		return err
	})
	if err != nil {
		return Action{}, err
	}
	return l.show(ctx, r)
}
