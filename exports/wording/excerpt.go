package wording

import (
	"cmp"
	"slices"
	"strings"

	"wamcp/domain"
)

// selection says that a document holds only chosen messages, by what rule, and how many it leaves out.
func (w Words) selection(head domain.Heading) Notice {
	excerpt := head.Excerpt
	counts := Join(
		w.Count(excerpt.Chosen, "1 message chosen", "%s messages chosen"),
		w.countIfAny(head.TotalMessages()-excerpt.Chosen, "1 more as context", "%s more as context"),
		w.Count(excerpt.Omitted, "1 other of the period left out", "%s others of the period left out"),
	)
	lines := []string{
		counts + when(head.Volume != nil, " "+w.T("(in all volumes)")) + ".",
		w.Rule(excerpt),
		w.context(excerpt.Context),
		w.unsearched(excerpt.Unread),
		w.tIf(wasCut(head), "The limit on messages was reached, so older ones that meet the rule are left out too."),
		w.T("Whoever made the export decided what to include. Each omission is marked where it falls, with its count."),
	}
	title := w.either(head.IsDossier(), "This is a selection, not the whole chats", "This is a selection, not the whole chat")
	if excerpt.Omitted == 0 {
		title = w.T("This is a selection of messages")
	}
	return Notice{Title: title, Lines: slices.DeleteFunc(lines, func(line string) bool { return line == "" }), IsWarning: true}
}

// Rule says how the messages of a selection were chosen.
func (w Words) Rule(excerpt *domain.Excerpt) string {
	var names []string
	for _, sender := range excerpt.Senders {
		name := cmp.Or(sender.Name, sender.PlainName) // a job's record keeps only the plain one
		name = w.Name(name) + when(sender.Phone != "" && sender.Phone != name, " ("+sender.Phone+")")
		if !slices.Contains(names, name) { // each imported file has its own person of that name
			names = append(names, name)
		}
	}
	senders := strings.Join(names, w.T(" or ## between senders"))
	forms := w.T("The search also finds other forms of the words, such as plurals, and words of the same family.")
	switch {
	case excerpt.ByID:
		return w.T("Rule: the messages were chosen one by one.")
	case excerpt.Query == "":
		return w.T("Rule: the messages sent by %s.", senders)
	case senders == "":
		return w.T("Rule: the messages found by a search for “%s”.", excerpt.Query) + " " + forms
	}
	return w.T("Rule: the messages sent by %s and found by a search for “%s”.", senders, excerpt.Query) + " " + forms
}

func (w Words) context(n int) string {
	return when(n > 0, w.T("Around each chosen one, up to %s before and after are shown too, marked as “context”.", w.Messages(n)))
}

// unsearched says in which attachments a query could not look.
func (w Words) unsearched(unread *domain.UnreadFiles) string {
	switch {
	case unread == nil:
		return ""
	case unread.AtLeast && unread.Count < 2:
		return w.T("The search may have missed what is inside attachments that had not been transcribed or read.")
	case unread.AtLeast:
		return w.T("The search could not look inside at least %s attachments, which had not been transcribed or read.", w.Number(unread.Count))
	}
	return w.Count(unread.Count, "The search could not look inside 1 attachment, which had not been transcribed or read.",
		"The search could not look inside %s attachments, which had not been transcribed or read.")
}

func wasCut(head domain.Heading) bool {
	return head.Coverage.StopReason == domain.LimitReached ||
		slices.ContainsFunc(head.Sections, func(s domain.Section) bool { return s.Coverage.StopReason == domain.LimitReached })
}

// sureSource and unsureSource say whether the archive, from which a selection was chosen, may itself lack messages.
func (w Words) sureSource() string {
	return w.T("According to the records, the stored history from which the messages were chosen lacks none of the requested period.") + " " +
		w.T("It may start later than the chat, if the phone no longer had the older messages.")
}

func (w Words) unsureSource() string {
	return w.T("Besides those that the selection leaves out, messages of the period may be missing from the stored history itself. Those are not counted among the omissions.")
}

// OmittedBefore marks the messages that a selection leaves out just before e, or is "".
// It names its place, so that it keeps its meaning at the top of a volume or in a sorted table.
func (w Words) OmittedBefore(e *domain.Entry) string {
	if e.OmittedBefore == 0 {
		return ""
	}
	return w.T("%s before %s ## omitted messages, a message's number", w.omitted(e.OmittedBefore), w.Ordinal(e.Number))
}

// OmittedAfter marks the messages that a selection leaves out after e, the last of its chat, or is "".
func (w Words) OmittedAfter(e *domain.Entry) string {
	if e.OmittedAfter == 0 {
		return ""
	}
	return w.T("%s after %s ## omitted messages, a message's number", w.omitted(e.OmittedAfter), w.Ordinal(e.Number))
}

func (w Words) omitted(n int) string { return w.Count(n, "1 message left out", "%s messages left out") }

func (w Words) leftOut(n int) string {
	return w.countIfAny(n, "1 left out ## message", "%s left out ## messages")
}

// EntryMarks is [Words.Marks], led by the mark of a message that a selection holds only as context.
func (w Words) EntryMarks(e *domain.Entry) string {
	if !e.IsContext {
		return w.Marks(e.Message)
	}
	return Join(w.T("context ## marks a message"), w.Marks(e.Message))
}

// QuoteOmitted stands in the place of a quote from a message that a selection does not hold.
func (w Words) QuoteOmitted() string {
	return w.T("In reply to a message that is not in this selection")
}
