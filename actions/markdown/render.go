package markdown

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// stretch is the bytes of a text from start up to, and not including, stop.
type stretch struct{ start, stop int }

// style is a stretch of plain text that is to have one of WhatsApp's marks around it.
type style struct {
	stretch
	mark  byte
	inner []style
}

var code = regexp.MustCompile("`+[^`]+`+")

// render puts the marks of styles, which are in order, into a plain text.
func render(plain string, styles []style) string {
	if len(styles) == 0 {
		return plain
	}
	r := renderer{plain: plain, inAddress: addressBytes(plain), inCode: make([]bool, len(plain))}
	for _, s := range styles {
		for _, found := range code.FindAllStringIndex(plain[s.start:s.stop], -1) {
			fill(r.inCode[s.start+found[0] : s.start+found[1]])
		}
		r.place(s, s.stretch)
	}
	return r.out.String() + plain[r.done:]
}

type renderer struct {
	plain string
	// These say of each byte of plain whether a mark must stay out.
	inAddress, inCode []bool

	out  strings.Builder
	done int
}

// place marks the part of a style that lies within bounds, line by line, since WhatsApp ends a style with its line.
// At each end it leaves out the words that a mark would spoil.
func (r *renderer) place(s style, bounds stretch) {
	for i, words := range r.lines(stretch{max(s.start, bounds.start), min(s.stop, bounds.stop)}) {
		for len(words) > 0 && (r.shuns(words[0], s.mark) || i > 0 && strings.Trim(r.plain[words[0].start:words[0].stop], ">") == "") {
			words = words[1:]
		}
		for len(words) > 0 && r.shuns(words[len(words)-1], s.mark) {
			words = words[:len(words)-1]
		}
		if len(words) == 0 {
			continue
		}
		marked := stretch{words[0].start, words[len(words)-1].stop}
		r.insert(marked.start, s.mark)
		for _, inner := range s.inner {
			r.place(inner, marked)
		}
		r.insert(marked.stop, s.mark)
	}
}

// shuns reports whether a mark beside a word would be taken for part of an address, or of a blank or a masked number.
func (r *renderer) shuns(word stretch, mark byte) bool {
	return slices.Contains(r.inAddress[word.start:min(word.stop+1, len(r.plain))], true) || r.plain[word.start] == mark || r.plain[word.stop-1] == mark
}

// lines lists the words of each line of a stretch. Code and a Pix code are one word, whatever spaces they hold.
func (r *renderer) lines(of stretch) (lines [][]stretch) {
	if of.start >= of.stop {
		return nil
	}
	var words []stretch
	start := of.start
	for i, char := range r.plain[of.start:of.stop] {
		at := of.start + i
		if !unicode.IsSpace(char) || r.inAddress[at] || r.inCode[at] {
			continue
		}
		if start < at {
			words = append(words, stretch{start, at})
		}
		start = at + len(string(char))
		if char == '\n' {
			lines, words = append(lines, words), nil
		}
	}
	if start < of.stop {
		words = append(words, stretch{start, of.stop})
	}
	return append(lines, words)
}

func (r *renderer) insert(at int, mark byte) {
	r.out.WriteString(r.plain[r.done:at])
	r.out.WriteByte(mark)
	r.done = at
}
