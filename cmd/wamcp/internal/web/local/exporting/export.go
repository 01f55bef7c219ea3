package exporting

import (
	"cmp"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/service/history"
	"wamcp/domain/text"
	"wamcp/exports"
)

// state is how an export stands. The templates know these words.
type state string

const (
	running     state = "running"
	interrupted state = "interrupted"
	complete    state = "complete"
	partial     state = "partial"
	// selected is an excerpt of a history that lacks nothing.
	selected  state = "selected"
	failed    state = "failed"
	cancelled state = "cancelled"
	deleted   state = "deleted"
	purged    state = "purged"
	// gone is an export whose folder was removed by hand.
	gone        state = "gone"
	scheduled   state = "scheduled"
	unscheduled state = "unscheduled"
)

// tag is a state in a word, with the class that colours it.
type tag struct {
	Label text.Message
	Class string
}

var tags = map[state]tag{
	running:     {"In progress ## export", ""},
	interrupted: {"Interrupted ## export", "warn"},
	complete:    {"Complete ## export", "good"},
	partial:     {"Partial ## export", "warn"},
	selected:    {"Selection ## export", "good"},
	failed:      {"Failed ## export", "bad"},
	cancelled:   {"Cancelled ## export", ""},
	deleted:     {"Deleted ## export", ""},
	purged:      {"Removed ## export", ""},
	gone:        {"Files not found ## export", "bad"},
	scheduled:   {"Scheduled ## export", ""},
	unscheduled: {"Schedule ended ## export", ""},
}

var stages = map[string]text.Message{
	jobs.StageQueued:          "Waiting for other work to end…",
	history.StageAskingPhone:  "Waiting for your phone to send older messages…",
	exports.StageFetching:     "Fetching the attachments…",
	exports.StageTranscribing: "Transcribing the voice notes… ## export",
	exports.StageWriting:      "Writing the file…",
}

var intervals = map[jobs.Interval]text.Message{
	jobs.Once: "Once ## schedule", jobs.Hourly: "Every hour ## schedule", jobs.Daily: "Every day ## schedule",
	jobs.Weekly: "Every week ## schedule", jobs.Monthly: "Every month ## schedule",
}

// export is a report as the screens show it.
type export struct {
	exports.Report
	State       state
	FormatLabel string
	// Held is zero until the export is written.
	Held totals
}

func (s screens) present(r *local.Request, report exports.Report) export {
	e := export{Report: report, State: s.stateOf(report), FormatLabel: string(report.Format)}
	if report.Result != nil {
		e.Held = totals{report.Totals, report.Format, r.Words}
	}
	for _, choice := range formatChoices(r) {
		if choice.Name == report.Format {
			e.FormatLabel = choice.Label
		}
	}
	return e
}

func (s screens) stateOf(report exports.Report) state {
	switch {
	case report.Status == jobs.Scheduled:
		return scheduled
	case report.Schedule != nil:
		return unscheduled
	case report.Status == jobs.Running && s.jobs.IsInterrupted(report.JobID):
		return interrupted
	case report.Status == jobs.Running:
		return running
	case report.Deleted:
		return deleted
	case report.Status == jobs.Removed:
		return purged
	case report.Result == nil && report.Status == jobs.Cancelled:
		return cancelled
	case report.Result == nil:
		return failed
	case report.IsGone():
		return gone
	case report.Coverage.Complete:
		return complete
	case report.Coverage.StopReason == domain.Selected:
		return selected
	}
	return partial
}

func (e export) Tag() tag { return tags[e.State] }

func (e export) HasFiles() bool {
	return e.State == complete || e.State == partial || e.State == selected
}

// IsOneDocument reports whether the first file is all that there is to read.
func (e export) IsOneDocument() bool {
	hasCompany := e.IsCollection() || e.Request.Zip || e.Request.Timestamp || e.Volumes > 0
	return !hasCompany && (e.Originals == nil || e.Originals.Included == 0)
}

// namedChats is how many of a dossier's chats its name has.
const namedChats = 3

func (e export) FirstChats() []domain.Chat { return e.Dossier[:min(len(e.Dossier), namedChats)] }

func (e export) OtherChats() int { return len(e.Dossier) - len(e.FirstChats()) }

func (e export) Interval() text.Message { return intervals[e.Schedule.Every] }

func (e export) Stage() text.Message {
	const starting text.Message = "Preparing the export…"
	if e.Progress == nil {
		return starting
	}
	return cmp.Or(stages[e.Progress.Stage], starting)
}

func (e export) IsAskingPhone() bool {
	return e.Progress != nil && e.Progress.Stage == history.StageAskingPhone
}
