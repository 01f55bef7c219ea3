package chatfile

import (
	"strings"

	"wamcp/domain"
)

// minOpeningBytes is less than the notice about encryption takes, and more than any marker.
const minOpeningBytes = 80

// finding is an entry, still without its time, and what it shows about the file.
type finding struct {
	Entry
	notice noticePhrase
	// portuguese is set where WhatsApp's own words are in Portuguese.
	portuguese bool
	// byOwner is set where the wording shows that the sender made the export.
	byOwner bool
	// senderMet is set by the census, if the sender has written before.
	senderMet bool
}

// interpreter tells notices from messages. It must be given a file's records in order.
type interpreter struct {
	// groupLabel, if the survey found one, labels nothing but notices.
	groupLabel string
	// chatLabel is the label on the opening notice: the group's name, or the other person's.
	chatLabel *label
	// unmarked is set if the opening notice had lost its invisible mark, as the others then have.
	unmarked bool
	started  bool
}

func (in *interpreter) interpret(r record) finding {
	first := !in.started
	in.started = true
	if r.label == nil || r.label.name == in.groupLabel {
		return readNotice(r)
	}
	message := readMessage(r)
	marked := strings.HasPrefix(r.body, ownWordsMark)
	isText := message.Type == domain.TextMessage && !message.Deleted && !message.Edited
	// Only iOS labels its notices.
	mayBeNotice := r.stamp.frame != dashFrame && (marked || first || in.unmarked && r.label == in.chatLabel && !r.label.typed)
	if isText && mayBeNotice {
		if notice := readNotice(r); in.accepts(notice, r.label, first, marked) {
			return notice
		}
	}
	r.label.typed = r.label.typed || !marked || !isText
	return message
}

// accepts decides whether a labelled entry is the notice that it could be.
func (in *interpreter) accepts(n finding, l *label, first, marked bool) bool {
	known := n.notice.words != ""
	switch {
	case n.notice.opening, first && marked && !known && len(n.Text) >= minOpeningBytes && !strings.ContainsAny(n.Text, "<\n"):
		if in.chatLabel == nil {
			in.chatLabel, in.unmarked = l, !marked
		}
		return true
	case !marked:
		return known && !first
	case known && (!n.notice.everyday || !l.typed):
		return true
	}
	// In any language, a notice names the person whose label it carries.
	return !strings.ContainsAny(n.Text, "?!<\n") && strings.Contains(" "+strings.TrimSuffix(n.Text, ".")+" ", " "+l.name+" ")
}

func readNotice(r record) finding {
	text := cleanName(r.body)
	phrase, _ := findNotice(text)
	return finding{
		Entry:      Entry{Line: r.line, Type: domain.SystemMessage, Text: text},
		notice:     phrase,
		portuguese: phrase.portuguese,
	}
}
