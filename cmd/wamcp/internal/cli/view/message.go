package view

import (
	"strings"

	"wamcp/domain"
	"wamcp/domain/text"
	"wamcp/exports/wording"
)

// quoteLength is how much of a message is repeated above the one that answers it.
const quoteLength = 80

// content is all that a message says and holds, on as many lines as it needs. What wamcp adds is in brackets.
func (s Screen) content(m domain.Message) string {
	words := s.words()
	lines := []string{bracket(s.quote(m.Quote)), bracket(words.Describe(m)), strings.TrimSpace(text.Clean(m.Text))}
	if m.Poll != nil {
		for _, option := range m.Poll.Options {
			lines = append(lines, "- "+text.OneLine(option.Name)+" ("+words.Votes(option.Votes)+")")
		}
	}
	if m.Transcript != "" {
		lines = append(lines, bracket(words.Transcript()), strings.TrimSpace(text.Clean(m.Transcript)))
	}
	for _, attempt := range m.Attempts {
		lines = append(lines, bracket(words.Attempt(attempt)))
	}
	marks := words.Marks(m)
	if m.DeletedForMe {
		marks = wording.Join(marks, s.t("deleted on the phone ## in a table"))
	}
	lines = append(lines, bracket(wording.Join(marks, words.Reactions(m.Reactions))))
	return strings.Join(withoutEmpty(lines), "\n")
}

func (s Screen) quote(q *domain.Quote) string {
	if q == nil {
		return ""
	}
	quote := wording.Join(s.words().ReplyTo(*q, 0), text.Excerpt(q.Text, quoteLength))
	if q.Unverified {
		return wording.Join(quote, s.words().Unverified())
	}
	return quote
}

// preview is a chat's last message, on one line.
func (s Screen) preview(m domain.MessagePreview, chat domain.ChatKind) string {
	holds := s.words().Describe(domain.Message{Type: m.Type, Deleted: m.Deleted})
	if m.Type == domain.PaymentMessage { // whose description goes on with a warning about details that a preview lacks
		holds = s.t("Payment details")
	}
	line := strings.Join(withoutEmpty([]string{bracket(holds), m.Text, m.Transcript}), " ")
	if m.FromMe || chat == domain.GroupChat && m.Type != domain.SystemMessage {
		return s.sender(m.Sender, m.FromMe) + ": " + line
	}
	return line
}

// sender marks the owner with parentheses and a word, since the owner's own name may also be a contact's.
func (s Screen) sender(name string, isOwner bool) string {
	if isOwner {
		return s.t("(you) ## as a sender")
	}
	return text.OneLine(name)
}

func bracket(note string) string {
	if note == "" {
		return ""
	}
	return "[" + text.OneLine(note) + "]"
}
