package question

import (
	"cmp"
	"slices"
	"strings"

	"wamcp/actions"
	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/domain"
	"wamcp/domain/text"
)

// Outcome is what a page says in place of the question.
type Outcome struct {
	// Label is a word or two for a list, and Words are whole sentences.
	Label, Words string
	// Reason is why the action was refused, failed or is in doubt.
	Reason string
	// Bad marks an action that was not carried out, or may not have been.
	Bad bool
	// CanWithdraw is true while the action can be cancelled, and Unfinished until it has ended.
	CanWithdraw, Unfinished bool
}

// Outcome is nil for an action that awaits an answer.
func (q Question) Outcome() *Outcome {
	if q.NeedsApproval {
		return nil
	}
	bad := []actions.Status{actions.Cancelled, actions.Expired, actions.Failed, actions.Unconfirmed, actions.Unreadable}
	o := &Outcome{Reason: q.forPage(q.Reason), Bad: slices.Contains(bad, q.Status)}
	say := func(label, words text.Message) { o.Label, o.Words = text.T(q.lang, label), text.T(q.lang, words) }
	switch q.Status {
	case actions.Pending:
		return q.whilePending()
	case actions.Dispatching:
		say("Under way ## outcome", "Under way. It is too late to take it back.")
		o.Unfinished = true
	case actions.Cancelled:
		say("Cancelled ## outcome", "Cancelled. ## outcome")
		o.Words += " " + q.nothingHappened()
	case actions.Expired:
		say("Expired ## outcome", "It has expired.")
		o.Words += " " + q.nothingHappened()
		o.Reason = q.refusal()
	case actions.Failed:
		say("Failed ## outcome", "It failed. Nothing was sent.")
	case actions.Unconfirmed:
		say("In doubt ## outcome", "In doubt: it may have gone out. Look at the phone before you repeat it.")
	case actions.Unreadable:
		say("Damaged ## outcome", "Its record is damaged, so it will never be sent. Look at the phone to see whether it went out earlier.")
		o.Reason = ""
	case actions.Done:
		say("Done ## outcome", "Scheduled. The assistant can cancel the schedule.")
		if q.Kind == actions.FetchURL {
			say("Done ## outcome", "The download went ahead. Sending the file is another step, in the assistant.")
			o.Unfinished = q.NextActionID == "" // the download may yet fail
		}
	default:
		say("Done ## outcome", "Done. It is too late to take it back here.")
	}
	return o
}

func (q Question) whilePending() *Outcome {
	o := &Outcome{CanWithdraw: true, Unfinished: true}
	switch refusal := q.refusal(); {
	case !q.IsApproved():
		o.Label = text.T(q.lang, "Prepared ## outcome")
		o.Words = text.T(q.lang, "Your rules ask for no approval of this. It goes ahead if the assistant confirms it.")
	case refusal != "":
		o.Label = text.T(q.lang, "Held back ## outcome")
		o.Words = text.T(q.lang, "You allowed it, but wamcp could not go ahead.") + " " + q.nothingHappened() + " " +
			text.T(q.lang, "Once the reason is gone, ask the assistant to confirm again.")
		o.Reason = refusal
		o.Bad = true
	default:
		o.Label = text.T(q.lang, "Allowed ## outcome")
		o.Words = text.T(q.lang, "Allowed. Go back to the assistant and ask it to confirm.")
	}
	if slices.ContainsFunc(q.Steps(), func(step actions.Step) bool { return step.Event == "trusted" }) {
		o.Words += " " + text.T(q.lang, "This chat is now trusted.")
	}
	return o
}

func (q Question) nothingHappened() string {
	if q.From == "" {
		return text.T(q.lang, "Nothing was done. ## outcome")
	}
	return text.T(q.lang, "Nothing was sent. ## outcome")
}

// refusal words the last refusal that a confirmation met, without its code.
func (q Question) refusal() string {
	_, message, _ := strings.Cut(q.LastRefusal(), ": ")
	return q.forPage(message)
}

func (q Question) forPage(reason string) string {
	return remedy.Voice{Page: true, Language: cmp.Or(q.lang, domain.Portuguese)}.Translate(reason)
}
