// Package wording holds the Portuguese and English words of exports that people read.
// Everything it returns is plain text, which may quote chat content: each format escapes it.
package wording

import (
	"strconv"
	"strings"

	"wamcp/domain"
)

// Words speaks one language. The zero value speaks Portuguese.
type Words struct{ lang domain.Language }

// In returns the words of lang.
func In(lang domain.Language) Words { return Words{lang} }

// Number writes n with its thousands grouped.
func (w Words) Number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + w.lang.Pick(".", ",") + digits[i:]
	}
	return digits
}

// Messages counts messages: "1 message", "1,200 messages".
func (w Words) Messages(n int) string {
	return w.count(n, w.lang.Pick("mensagem", "message"), w.lang.Pick("mensagens", "messages"))
}

// Votes counts the votes for a poll's option.
func (w Words) Votes(n int) string {
	return w.count(n, w.lang.Pick("voto", "vote"), w.lang.Pick("votos", "votes"))
}

// Ordinal names a message by its position in the export.
func (w Words) Ordinal(n int) string { return w.lang.Pick("nº ", "no. ") + strconv.Itoa(n) }

func (w Words) count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return w.Number(n) + " " + many
}

// Join puts the parts that are not empty on one line.
func Join(parts ...string) string { return joinWith(" · ", parts...) }

func joinWith(separator string, parts ...string) string {
	kept := make([]string, 0, len(parts))
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}

// when returns text if it applies, and otherwise "".
func when(applies bool, text string) string {
	if applies {
		return text
	}
	return ""
}
