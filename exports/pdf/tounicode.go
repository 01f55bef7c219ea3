package pdf

import (
	"errors"
	"fmt"
	"regexp"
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
	if r <= 0xFFFF {
		return r
	}
	if code, ok := a.codes[r]; ok {
		return code
	}
	if len(a.runes) == spareCodes {
		return unicode.ReplacementChar
	}
	if a.codes == nil {
		a.codes = map[rune]rune{}
	}
	a.codes[r] = firstSpareCode + rune(len(a.runes))
	a.runes = append(a.runes, r)
	return a.codes[r]
}

// withUnicodeMaps appends an incremental update that replaces the fixed ToUnicode map of each font.
func withUnicodeMaps(file []byte, fonts int, astral []rune) ([]byte, error) {
	// The search stops at the last font: the title, which comes later, is outside text.
	maps := regexp.MustCompile(`/DescendantFonts \[\d+ 0 R\]\n/ToUnicode (\d+) 0 R>>`).FindAllSubmatch(file, fonts)
	trailer := regexp.MustCompile(`\ntrailer\n<<([^<>]*)>>\nstartxref\n(\d+)\n%%EOF\n$`).FindSubmatch(file[max(0, len(file)-300):])
	if len(maps) != fonts || trailer == nil {
		return nil, errors.New("writing the PDF: gofpdf's output is not laid out as expected")
	}
	cmap := unicodeMap(astral)
	xref := []byte("xref\n0 1\n0000000000 65535 f \n")
	for _, match := range maps {
		xref = fmt.Appendf(xref, "%s 1\n%010d 00000 n \n", match[1], len(file))
		file = fmt.Appendf(file, "%s 0 obj\n<</Length %d>>\nstream\n%s\nendstream\nendobj\n", match[1], len(cmap), cmap)
	}
	return fmt.Appendf(file, "%strailer\n<<%s/Prev %s>>\nstartxref\n%d\n%%%%EOF\n", xref, trailer[1], trailer[2], len(file)), nil
}

func unicodeMap(astral []rune) string {
	var ranges, chars []string
	for high := range rune(256) { // a range may vary only in its last byte
		if !utf16.IsSurrogate(high << 8) {
			ranges = append(ranges, fmt.Sprintf("<%02X00> <%02[1]XFF> <%02[1]X00>\n", high))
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
