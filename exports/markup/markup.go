// Package markup reads the signs with which people style WhatsApp messages.
package markup

import (
	"slices"
	"strings"
	"unicode"
)

// Style is a set of text effects.
type Style uint8

// The effects.
const (
	Bold Style = 1 << iota
	Italic
	Mono
	Strike
)

const (
	emojiSelector = '\uFE0F'
	keycap        = '\u20E3'
)

// Text is characters, each with its style.
type Text struct {
	Runes  []rune
	Styles []Style
}

// marker is what a sender types on both sides of a styled passage.
type marker struct {
	sign      []rune
	style     Style
	multiline bool
}

var markers = [...]marker{
	{[]rune("```"), Mono, true},
	{[]rune("`"), Mono, false},
	{[]rune("*"), Bold, false},
	{[]rune("_"), Italic, false},
	{[]rune("~"), Strike, false},
}

// Parse applies WhatsApp's markup to a message. A sign in any doubt stays as it was typed,
// so that links, sums and masked numbers such as ***.456.789-** lose nothing.
func Parse(s string) Text {
	runes := []rune(s)
	if !slices.ContainsFunc(markers[:], func(m marker) bool { return strings.ContainsRune(s, m.sign[0]) }) {
		return Text{runes, make([]Style, len(runes))}
	}
	out := Text{make([]rune, 0, len(runes)), make([]Style, 0, len(runes))}
	out.appendMarkup(runes, 0)
	return out
}

func (t *Text) append(runes []rune, s Style) {
	t.Runes = append(t.Runes, runes...)
	for range runes {
		t.Styles = append(t.Styles, s)
	}
}

func (t *Text) appendMarkup(runes []rune, outer Style) {
	if outer&Mono != 0 {
		t.append(runes, outer)
		return
	}
	var searched [len(markers)]int // how far each marker is known to have no closing sign
next:
	for i := 0; i < len(runes); {
		for k, m := range markers {
			if i < searched[k] || outer&m.style != 0 || !m.opens(runes, i) {
				continue
			}
			end, closed := m.closing(runes, i+len(m.sign))
			if closed {
				t.appendMarkup(runes[i+len(m.sign):end], outer|m.style)
				i = end + len(m.sign)
				continue next
			}
			searched[k] = end
		}
		n := max(1, linkLength(runes[i:]))
		t.append(runes[i:i+n], outer)
		i += n
	}
}

func (m marker) opens(runes []rune, i int) bool {
	inside := i + len(m.sign)
	return m.standsAt(runes, i) && inside < len(runes) && m.mayEnclose(runes[inside]) && (i == 0 || m.mayAdjoin(runes[i-1]))
}

// closing finds the closing sign, or else where the search ended.
func (m marker) closing(runes []rune, inside int) (at int, found bool) {
	for at = inside + 1; at < len(runes) && (m.multiline || runes[at] != '\n'); at++ {
		after := at + len(m.sign)
		if m.standsAt(runes, at) && m.mayEnclose(runes[at-1]) && (after == len(runes) || m.mayAdjoin(runes[after])) {
			return at, true
		}
	}
	return at, false
}

// standsAt tells the sign from the asterisk of a keycap emoji, and from the tilde that marks a chosen name in a mention.
func (m marker) standsAt(runes []rune, i int) bool {
	if m.style == Strike && i > 0 && runes[i-1] == '@' {
		return false
	}
	after := i + len(m.sign)
	return hasPrefix(runes[i:], m.sign) && (after == len(runes) || runes[after] != emojiSelector && runes[after] != keycap)
}

func (m marker) mayAdjoin(r rune) bool {
	return r != m.sign[0] && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

func (m marker) mayEnclose(r rune) bool {
	return r != m.sign[0] && (m.multiline || !unicode.IsSpace(r))
}

// linkLength is the length of the link that runes start with, or 0.
func linkLength(runes []rune) int {
	if !hasPrefix(runes, []rune("://")) && !hasPrefix(runes, []rune("www.")) {
		return 0
	}
	if end := slices.IndexFunc(runes, unicode.IsSpace); end >= 0 {
		return end
	}
	return len(runes)
}

func hasPrefix(runes, prefix []rune) bool {
	return len(runes) >= len(prefix) && slices.Equal(runes[:len(prefix)], prefix)
}
