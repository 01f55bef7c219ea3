package document

import (
	"archive/zip"
	"bytes"
	"errors"
	"strings"
	"testing"
)

// zipped takes names and contents in turns.
func zipped(t *testing.T, parts ...string) []byte {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for ; len(parts) > 0; parts = parts[2:] {
		part, err := archive.Create(parts[0])
		if err == nil {
			_, err = part.Write([]byte(parts[1]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

const testLimit = 1000

func office(file []byte) (text, format string, err error) {
	reading, err := Office(bytes.NewReader(file), int64(len(file)), testLimit)
	return reading.Text, reading.Processor, err
}

func word(t *testing.T, body string, others ...string) []byte {
	return zipped(t, append(others, "word/document.xml", `<w:document xmlns:w="w"><w:body>`+body+`</w:body></w:document>`)...)
}

func sheets(t *testing.T, properties, rows string) []byte {
	return zipped(t,
		"xl/workbook.xml", `<workbook xmlns:r="r"><workbookPr `+properties+`/><sheets><sheet name="Março" sheetId="7" r:id="b"/><sheet name="Vazia" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="a" Target="worksheets/1.xml"/><Relationship Id="b" Target="/xl/worksheets/2.xml"/></Relationships>`,
		"xl/sharedStrings.xml", `<sst><si><t>Água</t></si><si><r><t>Luz e </t></r><r><t>gás</t></r></si></sst>`,
		"xl/styles.xml", `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="dd/mm/yyyy\ hh:mm"/><numFmt numFmtId="165" formatCode='[$R$-416]\ #,##0.00" por dia";[Red]0'/></numFmts>
			<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="10"/><xf numFmtId="20"/></cellXfs></styleSheet>`,
		"xl/worksheets/1.xml", `<worksheet/>`, "xl/worksheets/2.xml", `<worksheet><sheetData>`+rows+`</sheetData></worksheet>`)
}

func opened(t *testing.T, body string) []byte {
	return zipped(t, "mimetype", "application/vnd.oasis.opendocument.text", "content.xml", "<document-content><body>\n"+body+"\n</body></document-content>")
}

func TestOfficeFormats(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		file         []byte
		format, want string
	}{
		"a contract with tracked changes": {word(t,
			`<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Loca</w:t></w:r><w:r><w:t>ção</w:t><w:tab/></w:r>`+
				`<w:del><w:r><w:delText>900</w:delText></w:r></w:del><w:ins><w:r><w:t>950</w:t></w:r></w:ins></w:p>`+
				`<w:p><Choice><w:t>caixa</w:t></Choice><Fallback><w:t>caixa</w:t></Fallback></w:p>`+
				`<w:tbl><w:tr><w:tc><w:p><w:t>a</w:t></w:p><w:p><w:t>b</w:t></w:p></w:tc><w:tc/><w:tc><w:p><w:t>c</w:t></w:p></w:tc></w:tr></w:tbl>`,
			"word/footer1.xml", `<ftr><p><t>rodapé</t></p></ftr>`, "word/footnotes.xml", `<footnotes><p><t>nota</t></p></footnotes>`),
			"docx", "Locação\t950\ncaixa\na b\t\tc\nnota\nrodapé\n"},
		"a workbook": {sheets(t, "",
			`<row><c r="A1" t="s"><v>0</v></c><c r="C1" t="s"><v>1</v></c><c r="D1" t="inlineStr"><is><t>007</t></is></c></row><row/>`+
				`<row><c s="1"><v>46082</v></c><c s="2"><v>46082.5</v></c><c s="3"><v>1234.5600000000002</v></c><c s="4"><v>0.07</v></c><c s="5"><v>0.75</v></c></row>`+
				`<row><c t="b"><v>1</v></c><c><f>1+1</f><v>2</v></c><c><f>SUM(A1:A2)</f></c><c t="e"><v>#DIV/0!</v></c></row>`),
			"xlsx", "## Março\nÁgua\t\tLuz e gás\t007\n2026-03-01\t2026-03-01 12:00:00\t1234.56\t7%\t18:00:00\nTRUE\t2\t=SUM(A1:A2)\t#DIV/0!\n\n## Vazia\n"},
		"a workbook that counts from 1904": {sheets(t, `date1904="1"`, `<row><c s="1"><v>44620</v></c></row>`), "xlsx", "## Março\n2026-03-01\n\n## Vazia\n"},
		"slides that were reordered": {zipped(t,
			"ppt/presentation.xml", `<presentation xmlns:r="r"><sldIdLst><sldId id="256" r:id="b"/><sldId id="257" r:id="a"/></sldIdLst></presentation>`,
			"ppt/_rels/presentation.xml.rels", `<Relationships><Relationship Id="a" Target="slides/slide1.xml"/><Relationship Id="b" Target="slides/slide2.xml"/></Relationships>`,
			"ppt/slides/slide1.xml", `<sld><p><t>Fim</t></p></sld>`, "ppt/slides/slide2.xml", `<sld><p><t>Início</t></p></sld>`),
			"pptx", "## Slide 1\nInício\n\n## Slide 2\nFim\n"},
		"an OpenDocument text": {opened(t, `<text><h>Ata</h> <p>um<s c="2"/><span>dois</span><annotation><p>à parte</p></annotation><line-break/>três</p></text>`),
			"opendocument", "Ata\num  dois\ntrês\n"},
		"an OpenDocument sheet": {opened(t, `<spreadsheet><table name="Caixa"><table-row number-rows-repeated="2"><table-cell/>`+
			`<table-cell number-columns-repeated="2"><p>R$ 5,00</p></table-cell><table-cell number-columns-repeated="16000"/></table-row>`+
			`<table-row number-rows-repeated="1048000"><table-cell/></table-row></table></spreadsheet>`),
			"opendocument", "## Caixa\n\tR$ 5,00\tR$ 5,00\n\tR$ 5,00\tR$ 5,00\n"},
		"OpenDocument slides": {opened(t, `<presentation><page><frame><p>Obras</p></frame></page></presentation>`), "opendocument", "## Slide 1\nObras\n"},
	} {
		if text, format, err := office(c.file); text != c.want || format != c.format || err != nil {
			t.Errorf("%s: got %s %q, %v; want %q", name, format, text, err, c.want)
		}
	}
}

func TestOfficeStopsSoonAfterTheLimit(t *testing.T) {
	t.Parallel()
	for name, file := range map[string][]byte{
		"paragraphs": word(t, strings.Repeat("<w:p><w:t>mais uma linha</w:t></w:p>", 1000)),
		"a cell that repeats": opened(t,
			`<table-row number-rows-repeated="999999999"><table-cell number-columns-repeated="999999999"><p>x</p></table-cell></table-row>`),
	} {
		if text, _, err := office(file); len(text) <= testLimit || len(text) > 3*testLimit || err != nil {
			t.Errorf("%s: got %d bytes, %v", name, len(text), err)
		}
	}
}

func TestOfficeRefusals(t *testing.T) {
	t.Parallel()
	var huge bytes.Buffer
	archive := zip.NewWriter(&huge)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "word/document.xml", UncompressedSize64: maxUnpacked + 1})
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	if _, _, err := office(huge.Bytes()); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a huge part: %v", err)
	}
	if _, _, err := office(zipped(t, "foto.jpg", "")); !errors.Is(err, ErrUnknown) {
		t.Errorf("another zip: %v", err)
	}
	good := word(t, "<w:p><w:t>oi</w:t></w:p>")
	for name, file := range map[string][]byte{
		"cut short":        good[:len(good)/2],
		"broken XML":       word(t, "<w:p><w:t>oi</w:t>"),
		"a missing string": sheets(t, "", `<row><c t="s"><v>2</v></c></row>`),
		"a missing sheet":  zipped(t, "xl/workbook.xml", `<workbook xmlns:r="r"><sheets><sheet r:id="a"/></sheets></workbook>`),
	} {
		if text, _, err := office(file); err == nil {
			t.Errorf("%s: got %q", name, text)
		}
	}
}
