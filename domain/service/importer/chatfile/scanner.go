package chatfile

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"wamcp/domain"
)

// A text with no header this near its start is not an export.
const maxPreambleLines = 100

// record is an entry cut from the text and not yet interpreted.
type record struct {
	line      int
	timestamp timestamp
	// label is the name before the colon, or nil.
	label *label
	body  string
}

// scanner cuts a text into records. The first header sets the layout that the others must have,
// so that a date which merely starts a line of a message stays in that message.
type scanner struct {
	record record
	err    error

	// skippedLines counts the lines of text before the first entry.
	skippedLines int
	// quotedEntries counts the lines that look like entries of another export, and stay in the message above.
	quotedEntries int

	lines     *lineReader
	longNames longNames
	labels    labels
	layouts   []layout
	// ahead is the next record, with only its first line and no label yet. Its line is 0 if there is none.
	ahead record
	body  []byte
}

func newScanner(r io.Reader) *scanner { return &scanner{lines: newLineReader(r), labels: labels{}} }

// next advances to the next record. Once it returns false, err says why.
func (s *scanner) next() bool {
	if s.lines.number == 0 {
		s.findFirstHeader()
	}
	if s.err != nil || s.ahead.line == 0 {
		return false
	}
	s.record, s.ahead = s.ahead, record{}
	s.record.label, s.record.body = s.labels.cut(s.record.body, s.longNames)
	if len(s.labels) > MaxSenders {
		s.err = domain.Errorf(domain.TooLarge, "line %d passes the limit of %d different senders", s.record.line, MaxSenders).WithHint(exportHint)
		return false
	}
	s.err = s.readContinuation()
	return s.err == nil
}

func (s *scanner) findFirstHeader() bool {
	// Bytes that are not text matter only if the file turns out to be an export.
	var badEncoding error
	for s.lines.number < maxPreambleLines && s.lines.next() {
		badEncoding = cmp.Or(badEncoding, s.lines.checkEncoding())
		if timestamp, rest, ok := parseHeader(s.lines.text); ok {
			s.layouts = []layout{timestamp.layout}
			s.ahead = record{line: s.lines.number, timestamp: timestamp, body: rest}
			s.err = badEncoding
			return true
		}
		if trim(s.lines.text) != "" {
			s.skippedLines++
		}
	}
	s.err = s.lines.err()
	switch {
	case s.err != nil:
	case s.skippedLines == 0 && s.lines.number < maxPreambleLines:
		s.err = refuse("the file is empty").WithHint(exportHint)
	case badEncoding != nil:
		s.err = errNotExport("it is not UTF-8 text")
	default:
		s.err = errNotExport("it does not start with lines such as \"31/12/2025 09:45 - Ana: oi\"")
	}
	return false
}

func errNotExport(reason string) error {
	return refuse("the file is not a WhatsApp chat export: %s", reason).
		WithHint(exportHint + " If you edit it, save it as plain text in UTF-8.")
}

// readContinuation adds to the record every line up to the next header.
func (s *scanner) readContinuation() error {
	s.body = append(s.body[:0], s.record.body...)
	for s.lines.next() {
		if err := s.lines.checkEncoding(); err != nil {
			return err
		}
		if timestamp, rest, ok := parseHeader(s.lines.text); ok && s.startsEntry(timestamp, rest) {
			s.ahead = record{line: s.lines.number, timestamp: timestamp, body: rest}
			break
		}
		s.body = append(append(s.body, '\n'), s.lines.text...)
		if len(s.body) > MaxMessageBytes {
			return domain.Errorf(domain.TooLarge, "the message on line %d is longer than the limit of %d MiB", s.record.line, MaxMessageBytes>>20).
				WithHint("No WhatsApp message is that long. If this file joins several exports, import each on its own.")
		}
	}
	if len(s.body) > len(s.record.body) {
		s.record.body = string(s.body)
	}
	return s.lines.err()
}

// startsEntry reports whether a header starts an entry. It also accepts a new layout, as when a later export was appended
// after the phone's settings had changed. Unlike a pasted line, such a header is later in time and has a known sender.
func (s *scanner) startsEntry(next timestamp, rest string) bool {
	if slices.Contains(s.layouts, next.layout) {
		return true
	}
	name, body, ok := cutLabel(rest)
	if !ok {
		return false
	}
	name, _, _ = s.longNames.cut(name, body)
	if next.frame == s.record.timestamp.frame && s.labels[cleanName(name)] != nil && next.follows(s.record.timestamp) {
		s.layouts = append(s.layouts, next.layout)
		return true
	}
	s.quotedEntries++
	return false
}

// maxLabelLength is the most characters in a group's name. More before a colon is a sentence.
const maxLabelLength = 100

// label is a name that entries start with: a sender or, on a notice from iOS, whom it concerns.
type label struct {
	name string
	// typed is set once the name has labelled words that WhatsApp did not mark as its own.
	typed bool
}

// labels holds the names seen so far.
type labels map[string]*label

// cut splits the rest of a header's line into label and body. A notice may have no label.
func (l labels) cut(rest string, long longNames) (*label, string) {
	before, body, ok := cutLabel(rest)
	if ok && len(long) > 0 {
		var isNotice bool
		before, body, isNotice = long.cut(before, body)
		ok = !isNotice
	}
	if !ok {
		return nil, rest
	}
	if known := l[before]; known != nil {
		return known, body
	}
	// A name can be all invisible, and its messages are still not notices.
	name := cmp.Or(cleanName(before), "?")
	known := l[name]
	if known == nil {
		if startsNotice(name, body) || l.startsAddition(name) {
			return nil, rest
		}
		known = &label{name: strings.Clone(name)}
		l[known.name] = known
	}
	return known, body
}

// The verbs with which somebody adds or removes a member. Those in English may also be in a name, such as "Value added Ltd".
var (
	sureMemberVerbs = []string{" adicionou ", " removeu ", " añadió a ", " agregó a ", " eliminó a "}
	memberVerbs     = append([]string{" added ", " removed "}, sureMemberVerbs...)
)

// startsAddition reports whether the words before a colon tell of adding or removing somebody with a long name.
func (l labels) startsAddition(before string) bool {
	return slices.ContainsFunc(memberVerbs, func(verb string) bool {
		actor, member, found := strings.Cut(before, verb)
		return found && (l[actor] != nil || slices.Contains(sureMemberVerbs, verb) && !startsLower(member))
	})
}

func cutLabel(rest string) (name, body string, ok bool) {
	if name, body, ok = strings.Cut(rest, ": "); ok {
		return name, body, true
	}
	// "Ana:" with nothing after it, or "Ana:oi", but neither "10:30" nor "https://".
	name, body, ok = strings.Cut(rest, ":")
	inTime := name != "" && body != "" && isDigits(name[len(name)-1:]) && isDigits(body[:1])
	return name, strings.TrimPrefix(body, "\u00a0"), ok && !inTime && !strings.HasPrefix(body, "//")
}

// startsNotice reports whether the words before a colon are the start of a notice and not a name.
func startsNotice(before, after string) bool {
	if utf8.RuneCountInString(before) > maxLabelLength || colonIsQuoted(before, after) {
		return true
	}
	notice := findNotice(before)
	return notice.words != nil && !notice.ambiguous
}

// colonIsQuoted finds, in any language, a colon that belongs to a quoted group name.
func colonIsQuoted(before, after string) bool {
	for _, quote := range [...][2]string{{`"`, `"`}, {"“", "”"}, {"„", "“"}, {"«", "»"}} {
		start := strings.LastIndex(before, " "+quote[0])
		if start >= 0 && !strings.Contains(before[start+1+len(quote[0]):], quote[1]) && strings.Contains(after, quote[1]) {
			return true
		}
	}
	return false
}
