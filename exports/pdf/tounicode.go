package pdf

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
)

// gofpdf writes a character as its own 16-bit code, which leaves out emoji and other astral
// characters. They borrow the codes of surrogates, which no text holds.
const (
	firstSpareCode = 0xD800
	spareCodes     = 2048
)

type astralCodes struct {
	runes []rune
	codes map[rune]rune
}

// code is r's code in the text layer. Once the spare codes run out, new characters are copied as U+FFFD.
func (a *astralCodes) code(r rune) rune {
	switch { // PDF/A forbids U+FEFF and U+FFFE, and also U+0000, which clean text lacks
	case r == '\uFEFF':
		return '\u2060' // the word joiner, which means the same
	case r == '\uFFFE', r == '\uFFFF':
		return unicode.ReplacementChar
	case r <= 0xFFFF:
		return r
	}
	if code, ok := a.codes[r]; ok {
		return code
	}
	if len(a.runes) == spareCodes {
		return unicode.ReplacementChar
	}
	a.codes[r] = firstSpareCode + rune(len(a.runes))
	a.runes = append(a.runes, r)
	return a.codes[r]
}

func unicodeMap(astral []rune) string {
	var ranges, chars []string
	for high := range rune(256) { // a range may vary only in its last byte
		first, last := max(high<<8, 1), min(high<<8|0xFF, unicode.ReplacementChar)
		if last == '\uFEFF' {
			last--
		}
		if !utf16.IsSurrogate(first) {
			ranges = append(ranges, fmt.Sprintf("<%04X> <%04X> <%04[1]X>\n", first, last))
		}
	}
	for i, r := range astral {
		high, low := utf16.EncodeRune(r)
		chars = append(chars, fmt.Sprintf("<%04X> <%04X%04X>\n", firstSpareCode+i, high, low))
	}
	return "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n" +
		"/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def /CMapName /Adobe-Identity-UCS def /CMapType 2 def\n" +
		"1 begincodespacerange <0000> <FFFF> endcodespacerange\n" +
		cmapSections("bfrange", ranges) + cmapSections("bfchar", chars) +
		"endcmap CMapName currentdict /CMap defineresource pop end end"
}

// cmapSections groups entries by the hundred, the most that a section may hold.
func cmapSections(kind string, entries []string) string {
	var sections strings.Builder
	for section := range slices.Chunk(entries, 100) {
		fmt.Fprintf(&sections, "%d begin%s\n%send%[2]s\n", len(section), kind, strings.Join(section, ""))
	}
	return sections.String()
}
