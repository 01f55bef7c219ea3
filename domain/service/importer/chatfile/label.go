package chatfile

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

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
func (l labels) cut(rest string) (*label, string) {
	before, body, ok := cutLabel(rest)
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
		if startsNotice(name, body) {
			return nil, rest
		}
		known = &label{name: strings.Clone(name)}
		l[known.name] = known
	}
	return known, body
}

func cutLabel(rest string) (name, body string, ok bool) {
	if name, body, ok = strings.Cut(rest, ": "); ok {
		return name, body, true
	}
	// "Ana:" with nothing after it, or "Ana:oi", but neither "10:30" nor "https://".
	name, body, ok = strings.Cut(rest, ":")
	inTime := name != "" && body != "" && isDigits(name[len(name)-1:]) && isDigits(body[:1])
	return name, body, ok && !inTime && !strings.HasPrefix(body, "//")
}

// startsNotice reports whether the words before a colon are the start of a notice and not a name.
func startsNotice(before, after string) bool {
	if utf8.RuneCountInString(before) > maxLabelLength || colonIsQuoted(before, after) {
		return true
	}
	notice, ok := findNotice(before)
	return ok && !notice.ambiguous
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
