package document

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzOffice puts its input in the main part of each format, since few changes to a whole zip would pass its checksums.
func FuzzOffice(f *testing.F) {
	f.Add(`<p><r><t>Olá</t><tab/></r></p><tbl><tr><tc><p><t>1</t></p></tc></tr></tbl>`)
	f.Add(`<row><c r="B1" t="s"><v>1</v></c><c r="XFD1" s="2"><v>46000.5</v></c><c><f>A1</f></c></row>`)
	f.Add(`<table-row number-rows-repeated="999999"><table-cell number-columns-repeated="99999"><p>a<s c="9"/>b</p></table-cell></table-row>`)
	f.Fuzz(func(t *testing.T, content string) {
		for _, file := range [][]byte{word(t, content), sheets(t, "", content), zipped(t, "mimetype", "", "content.xml", "<body>"+content+"</body>")} {
			text, _, err := office(file)
			if err != nil && text != "" || !utf8.ValidString(text) {
				t.Errorf("got %q, %v", text, err)
			}
			// Repeated rows and cells must not multiply the text past the limit.
			if most := 2 * (testLimit + maxColumns + 10*len(content)); len(text) > most {
				t.Errorf("got %d bytes, want at most %d", len(text), most)
			}
		}
	})
}

func FuzzPlain(f *testing.F) {
	f.Add("um\r\ndois")
	f.Add("\xFF\xFEo\x00i\x00")
	f.Add("BEGIN:VCARD\nN;ENCODING=QUOTED-PRINTABLE:Lima;Jo=C3=\n=A3o\nitem1.TEL:+55\n 11\nEND:VCARD")
	f.Fuzz(func(t *testing.T, content string) {
		text, format, err := plain(content)
		if err == nil && (format == "" || strings.Contains(text, "\r")) {
			t.Errorf("got %q as %q", text, format)
		}
	})
}
