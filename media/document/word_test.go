package document

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
)

// expect checks a file's whole text, and that its note has each of the words, or is empty if none is given.
func expect(t *testing.T, file []byte, want string, noted ...string) {
	t.Helper()
	got, err := Office(bytes.NewReader(file), int64(len(file)), testLimit)
	if got.Text != want || err != nil {
		t.Errorf("got %q, %v\nwant %q", got.Text, err, want)
	}
	expectNote(t, got.Note, noted...)
}

func expectNote(t *testing.T, note string, noted ...string) {
	t.Helper()
	for _, words := range noted {
		if !strings.Contains(note, words) {
			t.Errorf("the note %q lacks %q", note, words)
		}
	}
	if len(noted) == 0 && note != "" {
		t.Errorf("got the note %q", note)
	}
}

func level(depth int, format, pattern, more string) string {
	return fmt.Sprintf(`<lvl ilvl="%d"><start val="1"/><numFmt val="%s"/><lvlText val="%s"/>%s</lvl>`, depth, format, pattern, more)
}

// numbered takes each paragraph's list and level in turns.
func numbered(places ...int) (body string) {
	for ; len(places) > 0; places = places[2:] {
		body += fmt.Sprintf(`<p><pPr><numPr><ilvl val="%d"/><numId val="%d"/></numPr></pPr><r><t>x</t></r></p>`, places[1], places[0])
	}
	return body
}

func styled(style string) string {
	return `<p><pPr><pStyle val="` + style + `"/></pPr><r><t>x</t></r></p>`
}

func TestWordNumbering(t *testing.T) {
	t.Parallel()
	numbering := `<numbering><abstractNum abstractNumId="0">` +
		level(0, "upperRoman", "Cláusula %1", `<pStyle val="Clause"/>`) + level(1, "decimal", "%1.%2.", `<isLgl/><pStyle val="Item"/>`) + level(2, "lowerLetter", "%3)", "") +
		`</abstractNum><abstractNum abstractNumId="1">` +
		level(0, "ordinalText", "Capítulo %1", `<rPr><caps/></rPr>`) + level(1, "ordinal", "Art. %2", `<lvlRestart val="0"/>`) + level(2, "bullet", "\uF0B7", "") +
		`</abstractNum><abstractNum abstractNumId="2"><numStyleLink val="Linked"/></abstractNum>
		<num numId="1"><abstractNumId val="0"/></num><num numId="2"><abstractNumId val="0"/></num>
		<num numId="3"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="9"/></lvlOverride></num>
		<num numId="4"><abstractNumId val="1"/></num><num numId="5"><abstractNumId val="2"/></num>
		<num numId="6"><abstractNumId val="0"/><lvlOverride ilvl="0">` + level(0, "decimalZero", "%1 -", "") + `</lvlOverride></num></numbering>`
	const styles = `<styles><style styleId="Clause"><pPr><numPr><numId val="1"/></numPr></pPr></style>
		<style styleId="Item"><basedOn val="Clause"/></style><style styleId="Mine"><basedOn val="Clause"/></style>
		<style styleId="Linked"><pPr><numPr><numId val="4"/></numPr></pPr></style><style styleId="Loop"><basedOn val="Loop"/></style></styles>`
	const deleted = `<p><pPr><pStyle val="Clause"/><rPr><del/></rPr></pPr><del><r><delText>y</delText></r></del></p>`
	for name, c := range map[string]struct {
		body, want string
		noted      []string
	}{
		"levels":                    {body: numbered(1, 0, 1, 1, 1, 2, 1, 2, 1, 0, 1, 1, 1, 2), want: "Cláusula I|1.1.|a)|b)|Cláusula II|2.1.|a)"},
		"a level that is skipped":   {body: numbered(1, 1, 1, 0), want: "1.1.|Cláusula II"},
		"lists of one definition":   {body: numbered(1, 0, 2, 0, 6, 0), want: "Cláusula I|Cláusula II|03 -"},
		"a restart":                 {body: numbered(1, 0, 3, 0, 3, 1, 3, 0), want: "Cláusula I|Cláusula IX|9.1.|Cláusula X"},
		"articles that run through": {body: numbered(4, 0, 4, 1, 4, 2, 4, 0, 4, 1), want: "CAPÍTULO PRIMEIRO|Art. 1º|    •|CAPÍTULO SEGUNDO|Art. 2º"},
		"a list's style":            {body: numbered(4, 0, 5, 0), want: "CAPÍTULO PRIMEIRO|CAPÍTULO SEGUNDO"},
		"paragraphs' styles":        {body: styled("Clause") + styled("Item") + styled("Mine"), want: "Cláusula I|1.1.|Cláusula II"},
		"a deleted clause":          {body: styled("Clause") + deleted + styled("Clause"), want: "Cláusula I|Cláusula II", noted: []string{"tracked changes"}},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, word(t, c.body, "word/numbering.xml", numbering, "word/styles.xml", styles), strings.ReplaceAll(c.want+"|", "|", " x\n"), c.noted...)
		})
	}
	unnumbered := `<p><pPr><pStyle val="Clause"/><numPr><numId val="0"/></numPr></pPr><r><t>x</t></r></p>` + styled("Loop") + numbered(77, 99)
	expect(t, word(t, unnumbered, "word/numbering.xml", numbering, "word/styles.xml", styles), "x\nx\nx\n")
}

func TestNumerals(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		format         numeral
		n              int
		language, want string
	}{
		{lowerRoman, 494, "", "cdxciv"}, {upperLetter, 28, "", "BB"}, {lowerColumn, 28, "", "ab"}, {twoDigits, 7, "", "07"},
		{ordinalWord, 23, "pt-BR", "Vigésimo terceiro"}, {countWord, 116, "pt-BR", "Cento e dezesseis"}, {countWord, 100, "", "Cem"},
		{ordinal, 12, "en-US", "12th"}, {ordinal, 22, "en-US", "22nd"}, {ordinalWord, 40, "en", "Fortieth"}, {ordinalWord, 21, "en", "Twenty-first"},
	} {
		if got, isExact := c.format.spell(c.n, c.language); got != c.want || !isExact {
			t.Errorf("%s %d: got %q, want %q", c.format, c.n, got, c.want)
		}
	}
	if got, isExact := ordinalWord.spell(2, "de-DE"); got != "2" || isExact {
		t.Errorf("in German: got %q, %v", got, isExact)
	}
}

func run(properties, text string) string {
	return "<r><rPr>" + properties + "</rPr><t>" + text + "</t></r>"
}

func TestWordStruckAndHiddenText(t *testing.T) {
	t.Parallel()
	const styles = `<styles><style styleId="Old"><rPr><strike/></rPr></style><style styleId="Older"><basedOn val="Old"/></style>
		<style styleId="Secret"><rPr><vanish/></rPr></style></styles>`
	for name, c := range map[string]struct{ paragraph, want, noted string }{
		"adjacent runs":    {run("<strike/>", " R$ ") + run("<dstrike/>", "500 ") + run(`<strike val="false"/>`, "420"), " ~R$ 500~ 420", "struck out"},
		"a run's style":    {run(`<rStyle val="Older"/>`, "a") + run("", " b"), "~a~ b", "struck out"},
		"a paragraph's":    {`<pPr><pStyle val="Old"/></pPr><r><t>a </t></r>` + run(`<strike val="0"/>`, "b ") + run(`<rStyle val="Old"/>`, "c"), "~a~ b c", "struck out"},
		"no longer struck": {run("<rPrChange><rPr><strike/></rPr></rPrChange>", "a") + run("<vanish/>", "b"), "a", "hidden text"},
		"a hidden style":   {run(`<rStyle val="Secret"/>`, "a") + run("", "b"), "b", "hidden text"},
		"a move":           {"<moveFrom>" + run("", "a") + "</moveFrom>" + run("", "b") + "<moveTo>" + run("", "a") + "</moveTo>", "ba", "tracked changes"},
		"a deleted break":  {"<pPr><rPr><del/></rPr></pPr>" + run("", "a") + "<r><commentReference/></r></p><p>" + run("", "b"), "ab", "comments"},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, word(t, "<p>"+c.paragraph+"</p>", "word/styles.xml", styles), c.want+"\n", c.noted)
		})
	}
	cell := func(text string) string { return "<tc><p>" + run("<strike/>", text) + "</p></tc>" }
	expect(t, word(t, "<tbl><tr><trPr><del/></trPr>"+cell("a")+"</tr><tr>"+cell("b")+cell("c")+"</tr></tbl>"), "~b~\t~c~\n", "tracked changes")
}

func TestWordNotesFormsAndDrawings(t *testing.T) {
	t.Parallel()
	const footnotes = `<footnotes><footnote id="0"><p/></footnote><footnote id="5"><p><r><footnoteRef/><t> lei</t></r></p></footnote>
		<footnote id="6"><p><r><t>apagada</t></r></p></footnote></footnotes>`
	expect(t, word(t, `<p><r><t>multa</t><footnoteReference id="5"/></r></p>`, "word/footnotes.xml", footnotes), "multa[1]\n[1] lei\n")
	expect(t, word(t, `<p><r><ffData><checkBox><default val="0"/><checked/></checkBox></ffData><sym font="Wingdings" char="F0A8"/><symEx char="1F60A"/>`+
		`<ffData><ddList><result val="1"/><listEntry val="Sim"/><listEntry val="Não"/></ddList></ffData></r></p>`), "☒☐😊Não\n")
	const link = `<Relationships><Relationship Type="x/hyperlink" Target="https://loja.example/" TargetMode="External"/></Relationships>`
	expect(t, word(t, `<p><r><t>loja.example</t></r></p>`, "word/_rels/document.xml.rels", link), "loja.example\n")
	expect(t, word(t, `<p><r><t>aqui</t><blip/><chart/><OLEObject/></r></p>`, "word/_rels/document.xml.rels", link), "aqui\n", "pictures; charts; embedded objects; the addresses of links")
	expect(t, zipped(t, "_rels/.rels", `<Relationships><Relationship Type="x/officeDocument" Target="/word/document2.xml"/></Relationships>`,
		"word/document2.xml", "<document><p><t>da web</t></p></document>"), "da web\n")
}
