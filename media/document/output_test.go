package document

import (
	"fmt"
	"strings"
	"testing"
)

func expectIn(t *testing.T, name string, file []byte, want string) {
	t.Helper()
	if text, _, err := office(file); !strings.Contains(text, want) || err != nil {
		t.Errorf("%s: got %q, %v; want %q in it", name, text, err, want)
	}
}

func TestRaisedDigitsDoNotLengthenANumber(t *testing.T) {
	t.Parallel()
	runs := func(plainThenRaised string) string {
		return fmt.Sprintf(plainThenRaised, "R$ 9", "90") + fmt.Sprintf(plainThenRaised, " o m", "2")
	}
	const run = `<r><t>%s</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>%s</t></r>`
	for name, file := range map[string][]byte{
		"DOCX": word(t, "<p>"+runs(run)+"</p>"),
		"XLSX": sheets(t, "", `<row><c t="inlineStr"><is>`+runs(run)+`</is></c></row>`),
		"ODT": opened(t, `<style name="up" family="text"><text-properties text-position="super 58%"/></style><p>`+
			runs(`%s<span style-name="up">%s</span>`)+"</p>"),
		"PPTX": zipped(t, "ppt/presentation.xml", `<presentation xmlns:r="r"><sldIdLst><sldId r:id="a"/></sldIdLst></presentation>`,
			"ppt/_rels/presentation.xml.rels", `<Relationships><Relationship Id="a" Target="1.xml"/></Relationships>`,
			"ppt/1.xml", "<sld><p>"+runs(`<r><rPr baseline="0"/><t>%s</t></r><r><rPr baseline="30000"/><t>%s</t></r>`)+"</p></sld>"),
	} {
		expectIn(t, name, file, "R$ 9⁹⁰ o m2")
	}
}

func TestCellsAfterMergedOnesKeepTheirColumn(t *testing.T) {
	t.Parallel()
	cell := func(span, content string) string {
		return `<tc><tcPr><gridSpan val="` + span + `"/></tcPr>` + content + `</tc>`
	}
	total := cell("1", "<p><t>9</t></p>")
	expectIn(t, "merged", word(t, "<tbl><tr>"+cell("2", "<p><t>Total</t></p>")+total+total+"</tr></tbl>"), "Total\t\t9\t9\n")
	expectIn(t, "indented", word(t, `<tbl><tr><trPr><gridBefore val="2"/></trPr>`+total+"</tr></tbl>"), "\t\t9\n")
	expectIn(t, "nested", word(t, "<tbl><tr>"+cell("1", "<tbl><tr>"+cell("3", "<p><t>a</t></p>")+"</tr></tbl>")+total+"</tr></tbl>"), "a\t9\n")
}

func TestUnitsWithoutQuotesMakeNoDate(t *testing.T) {
	t.Parallel()
	for code, want := range map[string]numberKind{
		"US$ #,##0.00": quantity, "0.00 USD": quantity, "0 dias": quantity, "0.0%": percentage,
		"mm:ss.00": clock, "[ss].0": clock, `yyyy-mm-dd hh:mm:ss\.000`: date, "[$-F800]dd/mm": date,
	} {
		if got := kindOf(code); got != want {
			t.Errorf("%s: got kind %d, want %d", code, got, want)
		}
	}
}
