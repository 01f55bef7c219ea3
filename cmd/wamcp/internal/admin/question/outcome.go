package approval

import (
	"slices"
	"strings"

	"wamcp/actions"
	"wamcp/domain"
	"wamcp/domain/text"
)

// outcome is what the page says in place of the question.
type outcome struct {
	Words string
	// Reason is why the action was refused, failed or is in doubt.
	Reason string
	// Bad marks an action that was not carried out, or may not have been.
	Bad bool
	// CanWithdraw is true while a yes can be taken back, and Unfinished until the action has ended.
	CanWithdraw, Unfinished bool
}

// outcomeOf is nil for an action that awaits an answer.
func outcomeOf(action actions.Action, lang domain.Language) *outcome {
	if action.NeedsApproval {
		return nil
	}
	nothing := text.T(lang, "Nothing was sent. ## outcome")
	if action.From == "" {
		nothing = text.T(lang, "Nothing was done. ## outcome")
	}
	bad := []actions.Status{actions.Cancelled, actions.Expired, actions.Failed, actions.Unconfirmed}
	o := &outcome{Reason: reasonIn(action.Reason, lang), Bad: slices.Contains(bad, action.Status)}
	switch action.Status {
	case actions.Pending:
		o.Words = text.T(lang, "Allowed. Go back to the assistant and ask it to confirm.")
		if refusal := action.LastRefusal(); refusal != "" {
			o.Words = text.T(lang, "You allowed it, but wamcp could not go ahead.") + " " + nothing + " " +
				text.T(lang, "Once the reason is gone, ask the assistant to confirm again.")
			o.Reason = reasonIn(refusal, lang)
			o.Bad = true
		}
		if slices.ContainsFunc(action.History, func(step actions.Step) bool { return step.Event == "trusted" }) {
			o.Words += " " + text.T(lang, "This chat is now trusted.")
		}
		o.CanWithdraw = true
		o.Unfinished = true
	case actions.Dispatching:
		o.Words = text.T(lang, "Under way. It is too late to take it back.")
		o.Unfinished = true
	case actions.Cancelled:
		o.Words = text.T(lang, "Cancelled. ## outcome") + " " + nothing
	case actions.Expired:
		o.Words = text.T(lang, "It has expired.") + " " + nothing
		o.Reason = reasonIn(action.LastRefusal(), lang)
	case actions.Failed:
		o.Words = text.T(lang, "It failed. Nothing was sent.")
	case actions.Unconfirmed:
		o.Words = text.T(lang, "In doubt: it may have gone out. Look at the phone before you repeat it.")
	case actions.Done:
		o.Words = text.T(lang, "Scheduled. The assistant can cancel the schedule.")
		if action.Kind == actions.FetchURL {
			o.Words = text.T(lang, "The download went ahead. Sending the file is another step, in the assistant.")
			o.Unfinished = action.NextActionID == "" // the download may yet fail
		}
	default:
		o.Words = text.T(lang, "Done. It is too late to take it back here.")
	}
	return o
}

// commonReasons recognise a reason by a part of its text. The first that matches counts.
var commonReasons = []struct {
	part    string
	summary text.Message
}{
	{"since the preview", "something changed since the preview; ask the assistant to prepare it again ## reason"},
	{"WhatsApp refused the message with error 463", "WhatsApp is limiting this account's messages to people who did not write first; write from the phone ## reason"},
	{"WhatsApp refused", "WhatsApp refused it ## reason"},
	{"WhatsApp did not", "WhatsApp did not answer in time ## reason"},
	{"the connection was lost", "the connection was lost ## reason"},
	{"sending is turned off", "sending is turned off in the settings ## reason"},
	{"not in send_allow", "this chat is not among those that may be sent to ## reason"},
	{"messages are going out too fast", "too many messages in a short time; wait a minute ## reason"},
	{string(domain.Forbidden) + ": ", "your settings do not allow it ## reason"},
	{string(domain.Offline) + ": ", "wamcp is not connected to WhatsApp ## reason"},
	{string(domain.NotLinked) + ": ", "WhatsApp is not linked to this computer ## reason"},
	{string(domain.Busy) + ": ", "another wamcp process is busy or stuck ## reason"},
	{"URL", "the file could not be downloaded ## reason"},
}

// reasonIn words a record's reason, which is always in English. Another language gets a summary first, and then
// the original, which alone has the details.
func reasonIn(reason string, lang domain.Language) string {
	if lang == domain.English {
		return reason
	}
	if strings.HasPrefix(reason, "declined ") {
		return text.T(lang, "you declined ## reason")
	}
	for _, common := range commonReasons {
		if strings.Contains(reason, common.part) {
			return text.T(lang, common.summary) + " (" + reason + ")"
		}
	}
	return reason
}
