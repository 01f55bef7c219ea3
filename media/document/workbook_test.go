package document

import (
	"strconv"
	"testing"
)

// The documents' numbers and the phones here are invented.
func TestNumberFormats(t *testing.T) {
	t.Parallel()
	const phone = `[<=9999999999]\(##\)\ ####\-####;\(##\)\ #####\-####`
	for _, c := range []struct{ code, stored, want string }{
		{`000\.000\.000\-00`, "1234567890", "012.345.678-90"},
		{`000"."000"."000"-"00`, "1.23456789E9", "012.345.678-90"},
		{`000,000,000\-00`, "1234567890", "012.345.678-90"},
		{`000.000.000-00`, "1234567890", "012.345.678-90"},
		{`00000000000`, "1234567890", "01234567890"},
		{`00\.000\.000/0000\-00`, "191", "00.000.000/0001-91"},
		{`[<=99999999999]000\.000\.000\-00;00\.000\.000\/0000\-00`, "1234567000189", "01.234.567/0001-89"},
		{`00000-000`, "1310100", "01310-100"},
		{`00.000-000`, "1310100", "01.310-100"},
		{`[$-416]00000\-000;@`, "12345678901", "12345678-901"},
		{`"NF 10-"0000`, "12", "NF 10-0012"},
		{phone, "1133334444", "(11) 3333-4444"},
		{phone, "11900000001", "(11) 90000-0001"},
		{`00000`, "12.5", "12.5"},
		{`00000`, "-12", "-12"},
		{`"R$"\ #,##0`, "1234", "1234"},
		{`#\.##0`, "1234", "1234"},
		{`00.00`, "5", "5"},
		{`0,000`, "1234", "1234"},
		{`# ?/?`, "5", "5"},
		{`00E+00`, "1234", "1234"},
		{`General`, "12345678901234567890", "12345678901234567890"},
		{`General`, "1.234567890123456E+15", "1234567890123456"},
	} {
		value, _ := strconv.ParseFloat(c.stored, 64)
		formats := numberFormats{byStyle: map[int]numberKind{0: kindOf(c.code)}, masks: map[int]mask{0: parseMask(c.code)}}
		var said notes
		if got := formats.show(c.stored, 0, &said); got != c.want || (said.String() != "") != (value >= 1e15) {
			t.Errorf("%s as %s: got %q and the note %q, want %q", c.stored, c.code, got, said.String(), c.want)
		}
	}
}

func TestCellEscapes(t *testing.T) {
	t.Parallel()
	for stored, want := range map[string]string{
		"a_x000D_b": "a b", "_x005F_x000D_": "_x000D_", "_x00e7__x00E3_o": "ção", "_xD83D__xDE0A_": "😊", "a_x0000_": "a ", "nota_xml_1": "nota_xml_1",
	} {
		if got := unescapeCell(stored); got != want {
			t.Errorf("%s: got %q, want %q", stored, got, want)
		}
	}
}

func sheet(t *testing.T, state, content string, others ...string) []byte {
	return zipped(t, append(others,
		"xl/workbook.xml", `<workbook xmlns:r="r"><sheets><sheet name="A" state="`+state+`" r:id="a"/></sheets><calcPr fullCalcOnLoad="1"/></workbook>`,
		"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="a" Target="1.xml"/></Relationships>`,
		"xl/styles.xml", `<styleSheet><fonts><font><strike val="0"/></font><font><strike/></font></fonts><cellXfs><xf/><xf fontId="1"/></cellXfs>
			<dxfs><dxf><font><strike/></font></dxf></dxfs></styleSheet>`,
		"xl/1.xml", "<worksheet>"+content+"</worksheet>")...)
}

func TestWhatASheetLeavesUnsaid(t *testing.T) {
	t.Parallel()
	expect(t, sheet(t, "", `<row><c s="1"><v>300</v></c><c s="1" t="inlineStr"><is><r><t>500</t></r><r><rPr/><t> 420</t></r></is></c></row>`), "## A\n~300~\t~500~ 420\n", "struck out")
	expect(t, sheet(t, "veryHidden", `<row hidden="1"><c/></row><oddFooter>&amp;CPágina &amp;P</oddFooter>`), "## A (hidden)\n")
	expect(t, sheet(t, "", `<col min="2" max="2" hidden="1"/><row><c r="B1"><v>1</v></c></row>`), "## A\n\t1\n", "hidden in the file")
	expect(t, sheet(t, "", `<row><c t="str"><f>A2</f></c><c><f t="shared"/><v/></c><c t="str"><f>""</f><v/></c></row>`), "## A\n=A2\t=?\n", "no stored result")
	expect(t, sheet(t, "", `<row><c><f>1+1</f><v>0</v></c></row><cfRule dxfId="0"/><oddHeader>&amp;CLoja</oddHeader>`), "## A\n0\n", "0 may be wrong", "conditional format", "headers")
	expect(t, sheet(t, "", "",
		"xl/_rels/1.xml.rels", `<Relationships><Relationship Type="x/comments" Target="c.xml"/><Relationship Type="x/drawing" Target="../xl/d.xml"/></Relationships>`,
		"xl/d.xml", `<wsDr><chart/><sp><txBody><p><r><t>Aviso</t></r></p></txBody></sp></wsDr>`), "## A\nAviso\n", "comments; charts")
}

func TestSlides(t *testing.T) {
	t.Parallel()
	slide := func(content, spoken string) []byte {
		return zipped(t, "ppt/presentation.xml", `<presentation xmlns:r="r"><sldIdLst><sldId r:id="a"/></sldIdLst></presentation>`,
			"ppt/_rels/presentation.xml.rels", `<Relationships><Relationship Id="a" Target="1.xml"/></Relationships>`, "ppt/1.xml", content,
			"ppt/_rels/1.xml.rels", `<Relationships><Relationship Type="x/notesSlide" Target="n.xml"/></Relationships>`,
			"ppt/n.xml", `<notes><cSld><spTree><sp><txBody><p><r><t>`+spoken+`</t></r></p></txBody></sp></spTree></cSld></notes>`)
	}
	const item = `<p><pPr><buAutoNum type="alphaLcParenR" startAt="2"/></pPr><r><t>x</t></r></p>`
	expect(t, slide(`<sld show="0">`+item+item+`<p><r><t>y</t></r></p>`+item+`</sld>`, ""), "## Slide 1 (hidden)\nb) x\nc) x\ny\nb) x\n")
	expect(t, slide(`<sld><sp><nvSpPr><cNvPr hidden="1"/><nvPr/></nvSpPr>`+item+`</sp><p><r><rPr strike="sngStrike"/><t>5</t></r><r><rPr strike="noStrike"/><t> 4</t></r></p></sld>`, "falar"),
		"## Slide 1\n~5~ 4\n", "hidden shapes; speaker notes")
}
