package actions

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
	"wamcp/exports"
)

// scheduleKind words the phrase of a permit to schedule. It is not among the kinds that can be prepared.
var scheduleKind = kind{name: ScheduleExport, label: "schedule_export ## action", portuguese: "AGENDAR EXPORTAÇÕES DE", english: "SCHEDULING EXPORTS OF"}

// repetition is an export that is to recur.
type repetition struct {
	Job domain.JobID `json:"job"`
	// At is the start as the request gave it, by which the same request is known again.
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
	pending := 0
	for _, r := range recent {
		if r.Status != Pending || !now.Before(r.expiry(rules)) {
			continue
		}
		pending++
		if p := r.Permit; p != nil && p.Repeat != nil && p.Repeat.Job == id && p.Repeat.At == at && p.Repeat.When.Every == every && p.Repeat.Client == client {
			return l.show(ctx, r)
		}
	}
	if pending >= MaxPending {
		return Action{}, errTooManyPending()
	}
	request, when, err := l.cfg.Exports.Foresee(id, at, every)
	if err != nil {
		return Action{}, err
	}
	r := &record{
		Version: recordVersion, ID: domain.NewID[domain.ActionID](), Kind: ScheduleExport, CreatedAt: now, ExpiresAt: now.Add(rules.ActionTTL),
		Permit: &permit{Repeat: &repetition{Job: id, At: at, When: when, Client: client}},
	}
	err = l.cfg.Gate.Read(ctx, func(reader *archive.Reader) error {
		chat, err := reader.Chat(string(request.Chat))
		if err != nil {
			return err
		}
		to, err := reader.Recipient(chat.ID)
		r.Target, r.Message.To = Target{ChatID: to.ID, Name: to.Name, Phone: to.Phone}, to.Address
		r.Phrase = phrase(r.ID, scheduleKind, to.Chat, rules.Language)
		r.Preview = describeRepetition(request, every, when.Start.In(reader.Zone()), l.cfg.Profile, rules.Language)
		return err
	})
	if err != nil {
		return Action{}, err
	}
	r.ask("Repete até ser cancelada, e ocupa cada vez mais espaço.", "It repeats until cancelled, and takes ever more room.")
	return l.askPermit(ctx, r)
}

// describeRepetition is short, so that a client's form can show it.
func describeRepetition(request exports.Request, every jobs.Interval, start time.Time, p profile.Profile, lang domain.Language) string {
	often := map[jobs.Interval]string{
		jobs.Hourly: lang.Pick("A cada hora", "Every hour"), jobs.Daily: lang.Pick("Todo dia", "Every day"),
		jobs.Weekly: lang.Pick("Toda semana", "Every week"), jobs.Monthly: lang.Pick("Todo mês", "Every month"),
	}[every]
	facts := []string{string(request.Format), lang.Pick("sem anexos", "no media")}
	if request.IncludesMedia() {
		facts[1] = lang.Pick("com anexos", "with media")
	}
	if request.Transcribe {
		facts = append(facts, lang.Pick("com transcrição", "transcribed"))
	}
	facts = append(facts, cmp.Or(inLine(request.PeriodText), lang.Pick("conversa inteira", "the whole chat")))
	where := fmt.Sprintf(lang.Pick("Desde %s, para a pasta exports do perfil %s", "From %s, into the exports folder of profile %s"),
		start.Format(lang.Pick("02/01/2006 15:04", "2006-01-02 15:04")), p.Name())
	return often + ": " + strings.Join(facts, ", ") + "\n" + where
}

// startSchedule makes the schedule that a permit describes. A refusal leaves the permit pending.
func (l *Ledger) startSchedule(ctx context.Context, id domain.ActionID) (Action, error) {
	r, err := l.spendPermit(ctx, id, func(r *record) (err error) {
		if err := l.cfg.Gate.Read(ctx, r.checkReadable); err != nil {
			return err
		}
		r.Permit.Job, err = l.cfg.Exports.Schedule(r.Permit.Repeat.Job, r.Permit.Repeat.When, r.Permit.Repeat.Client)
		return err
	})
	if err != nil {
		return Action{}, err
	}
	return l.show(ctx, r)
}
