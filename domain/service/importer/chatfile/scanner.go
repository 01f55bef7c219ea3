package chatfile

import (
	"cmp"
	"io"
	"slices"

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

	lines   *lineReader
	labels  labels
	layouts []layout
	// ahead is the next record, with only its first line and no label yet. Its line is 0 if there is none.
	ahead record
	body  []byte
}

func newScanner(r io.Reader) *scanner {
	return &scanner{lines: newLineReader(r), labels: labels{}}
}

// next advances to the next record. Once it returns false, err says why.
func (s *scanner) next() bool {
	if s.lines.number == 0 {
		s.findFirstHeader()
	}
	if s.err != nil || s.ahead.line == 0 {
		return false
	}
	s.record, s.ahead = s.ahead, record{}
	s.record.label, s.record.body = s.labels.cut(s.record.body)
	if len(s.labels) > MaxSenders {
		s.err = domain.Errorf(domain.TooLarge, "line %d passes the limit of %d different senders", s.record.line, MaxSenders).
			WithHint(exportHint)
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
		s.err = domain.Errorf(domain.InvalidRequest, "the file is empty").WithHint(exportHint)
	case badEncoding != nil:
		s.err = errNotExport("it is not UTF-8 text")
	default:
		s.err = errNotExport("it does not start with lines such as \"31/12/2025 09:45 - Ana: oi\"")
	}
	return false
}

func errNotExport(reason string) error {
	return domain.Errorf(domain.InvalidRequest, "the file is not a WhatsApp chat export: %s", reason).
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
	name, _, ok := cutLabel(rest)
	if !ok {
		return false
	}
	if next.frame == s.record.timestamp.frame && s.labels[cleanName(name)] != nil && next.follows(s.record.timestamp) {
		s.layouts = append(s.layouts, next.layout)
		return true
	}
	s.quotedEntries++
	return false
}
