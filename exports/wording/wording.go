// Package wording writes the labels and sentences of exports, in the owner's language.
// Everything it returns is plain text, which may quote chat content: each format escapes it.
package wording

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"wamcp/domain"
	"wamcp/domain/text"
)

// Words is the wording of one language. The zero value is Portuguese.
type Words struct{ lang domain.Language }

// In returns the words of lang.
func In(lang domain.Language) Words { return Words{lang} }

// T words a message, as [text.T] does.
func (w Words) T(message text.Message, args ...any) string { return text.T(w.lang, message, args...) }

// tIf is [when] for a message. It looks up only what applies, since most of what an export checks for each message does not.
func (w Words) tIf(applies bool, message text.Message) string {
	if !applies {
		return ""
	}
	return w.T(message)
}

func (w Words) either(applies bool, then, otherwise text.Message) string {
	return cmp.Or(w.tIf(applies, then), w.tIf(!applies, otherwise))
}

// Number writes n with its thousands grouped.
func (w Words) Number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + w.T(", ## thousands separator") + digits[i:]
	}
	return digits
}

// Messages counts messages: "1 message", "1,200 messages".
func (w Words) Messages(n int) string { return w.Count(n, "1 message", "%s messages") }

// Votes counts the votes for a poll's option.
func (w Words) Votes(n int) string { return w.Count(n, "1 vote", "%s votes") }

// Ordinal names a message by its position in the export.
func (w Words) Ordinal(n int) string { return w.T("no. %s", strconv.Itoa(n)) }

// Count words a number of things. many takes the number, with its thousands grouped.
func (w Words) Count(n int, one, many text.Message) string {
	if n == 1 {
		return w.T(one)
	}
	return w.T(many, w.Number(n))
}

func (w Words) countIfAny(n int, one, many text.Message) string {
	return when(n > 0, w.Count(n, one, many))
}

// Join puts the parts that are not empty on one line.
func Join(parts ...string) string { return joinWith(" · ", parts...) }

func joinWith(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// when returns part if it applies, and otherwise "".
func when(applies bool, part string) string {
	if applies {
		return part
	}
	return ""
}
