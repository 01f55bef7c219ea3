package chatfile

import (
	"strings"

	"wamcp/domain"
	"wamcp/domain/service/importer/source"
)

// minOpeningBytes is shorter than the notice about encryption, and longer than any marker.
const minOpeningBytes = 80

// A parsedEntry is an entry, still without its time, and what it shows about the file.
type parsedEntry struct {
	source.Entry
	line   int
	notice noticePhrase
	// portuguese is set where WhatsApp's own words are in Portuguese.
	portuguese bool
	// byOwner is set where the wording shows that the sender made the export.
	byOwner bool
	// knownFileMarker is set where an attachment's marker is in a known language.
	knownFileMarker bool
	// senderSeen is set by [chatFacts.add] if the sender has written before.
	senderSeen bool
}

// dialect is what only the whole file tells about how to read its lines.
type dialect struct {
	longNames longNames
	// fileMarker is the wording that follows the name of an attachment, if it is in an unknown language.
	fileMarker string
	// groupLabel, if there is one, is the label of notices only.
	groupLabel string
	held       holdings
}

// entryParser tells notices from messages. It must be given a file's records in order.
type entryParser struct {
	dialect
	// chatLabel is the label on the opening notice: the group's name, or the other person's.
	chatLabel *label
	// unmarked is set if the opening notice had lost its invisible mark, as the others then have.
	unmarked bool
	started  bool
}

func (p *entryParser) parse(r record) parsedEntry {
	first := !p.started
	p.started = true
	if r.label == nil || r.label.name == p.groupLabel {
		return readNotice(r)
	}
	marked := strings.HasPrefix(r.body, systemMark)
	message := readMessage(r, writing{
		android: r.timestamp.frame == dashFrame, marked: marked, marksLost: p.unmarked, fileMarker: p.fileMarker, held: p.held,
	})
	isText := message.Type == domain.TextMessage && !message.Deleted && !message.Edited
	// Only iOS labels its notices.
	mayBeNotice := r.timestamp.frame != dashFrame && (marked || first || p.unmarked && r.label == p.chatLabel && !r.label.typed)
	if isText && mayBeNotice {
		if notice := readNotice(r); p.isNotice(notice, r.label, first, marked) {
			return notice
		}
	}
	// A group's call may carry the group's name.
	isGroupsOwn := message.Type == domain.CallMessage && r.label == p.chatLabel
	r.label.typed = r.label.typed || !marked || !isText && !isGroupsOwn
	return message
}

// isNotice decides whether a labelled entry, parsed as the notice n, really is one.
func (p *entryParser) isNotice(n parsedEntry, l *label, first, marked bool) bool {
	known := n.notice.words != nil
	switch {
	case n.notice.encryption, first && marked && !known && len(n.Text) >= minOpeningBytes && !strings.ContainsAny(n.Text, "<\n"):
		if p.chatLabel == nil {
			p.chatLabel, p.unmarked = l, !marked
		}
		return true
	case !marked:
		return known && !first
	case known && (!n.notice.ambiguous || !l.typed):
		return true
	}
	// In any language, a notice names the person whose label it carries.
	name := strings.TrimSpace(strings.TrimPrefix(l.name, "~"))
	if name == "" || strings.ContainsAny(strings.ReplaceAll(n.Text, name, ""), "?!<\n") {
		return false
	}
	text := " " + n.Text
	return strings.Contains(text+" ", " "+name+" ") || strings.HasSuffix(text, " "+name+".") ||
		known && containsAny(text, []string{" " + name + ",", " " + name + "."})
}

func readNotice(r record) parsedEntry {
	text := cleanName(r.body)
	phrase := findNotice(text)
	e := parsedEntry{line: r.line, notice: phrase, portuguese: phrase.portuguese}
	e.Type, e.Text, e.Verbatim.Body = domain.SystemMessage, text, text
	if r.label != nil {
		e.Verbatim.Label = r.label.name
	}
	return e
}
