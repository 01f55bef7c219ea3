package document

import (
	"strings"
	"testing"
)

func expectPlain(t *testing.T, file, label, want string, noted ...string) {
	t.Helper()
	got, err := Plain(strings.NewReader(file), label, testLimit)
	if !strings.HasSuffix(got.Text, want) || err != nil {
		t.Errorf("%.60q: got …%q, %v; want it to end with %q", file, got.Text[max(len(got.Text)-100, 0):], err, want)
	}
	expectNote(t, got.Note, noted...)
}

func TestCharsets(t *testing.T) {
	t.Parallel()
	const ofx = "OFXHEADER:100\r\nENCODING:USASCII\r\nCHARSET:1252\r\n\r\n<OFX><MEMO>"
	for _, start := range []string{
		"", strings.Repeat("1;2;3;", 500), `<meta charset="koi8-r">;`, ofx, strings.Replace(ofx, "1252", "NONE", 1), strings.Replace(ofx, "1252", "8859-1", 1),
	} {
		expectPlain(t, start+"“Manutenção” €", "", "“Manutenção” €")
		expectPlain(t, start+"\x93Manuten\xE7\xE3o\x94 \x80", "", "“Manutenção” €")
		expectPlain(t, start+"José", "iso-8859-1", "José")
		expectPlain(t, start+"Jos\xE9", "utf-8", "José")
	}
	expectPlain(t, strings.Repeat("é", 2000), "", "éé")
	expectPlain(t, "Jo\x8Bo", "macintosh", "João")
	expectPlain(t, "\xFE\xFF\x00J\x00o\x00\xE3\x00o", "macintosh", "João")
	expectPlain(t, strings.Replace(ofx, "1252", "1251", 1)+"\xC4\xE0", "", "Да")
	expectPlain(t, "Joao", "x-mine", "Joao", "does not know")
	expectPlain(t, "\uFEFFJo\xE3o", "", "Jo\uFFFDo", "damaged")
	expectPlain(t, "JOS\xC9\xA0LIMA;IRM\xC3;S\xC3O", "", "JOSÉ\u00A0LIMA;IRMÃ;SÃO")
}

func TestDamagedUTF8KeepsItsAccents(t *testing.T) {
	t.Parallel()
	rows := strings.Repeat("Manutenção;São João\n", 6)
	expectPlain(t, "Jos\xE9;1\n"+rows, "", "Jos\uFFFD;1\n"+rows, "damaged")
	expectPlain(t, rows+"\xA0fim", "utf-8", rows+"\uFFFDfim", "damaged")
	expectPlain(t, "São Jo\xC3", "", "São Jo\uFFFD", "damaged")
}

func TestXML(t *testing.T) {
	t.Parallel()
	declare := func(label string) string { return `<?xml version="1.0" encoding="` + label + `"?>` }
	expectPlain(t, declare("ISO-8859-1")+"<a>Jo\xE3o</a>", "", "a: João")
	expectPlain(t, declare("ISO-8859-15")+"<a>\xA4</a>", "", "a: €")
	expectPlain(t, declare("utf-16")+"<a>João</a>", "", "a: João")
	expectPlain(t, `<NFe xmlns="nfe"><infNFe Id="NFe1"><emit><xNome>P&#227;o &amp; Cia</xNome></emit><vNF>9.90</vNF></infNFe>`+
		`<Signature xmlns="http://www.w3.org/2000/09/xmldsig#"><SignatureValue>AAAA</SignatureValue></Signature></NFe>`, "",
		"NFe\n infNFe Id=\"NFe1\"\n  emit\n   xNome: Pão & Cia\n  vNF: 9.90", "signature")
	expectPlain(t, declare("UTF-8")+"<a><b>1", "", "<a><b>1", "incomplete")
	for _, text := range []string{"<html><p>oi</p></html>", "<b>oi</b> e tchau", "<3"} {
		expectPlain(t, text, "", text)
	}
}

// The people on these cards are invented.
func TestCardCharsets(t *testing.T) {
	t.Parallel()
	for fields, want := range map[string]string{
		"FN;CHARSET=Windows-1252:Jo\xE3o\r\nORG;CHARSET=UTF-8:Pão":                        "Name: João\nOrganisation: Pão",
		"FN;ENCODING=QUOTED-PRINTABLE;CHARSET=\"windows-1251\":=C0=ED=\r\n=ED=E0":         "Name: Анна",
		"FN;CHARSET=ISO-8859-1;QUOTED-PRINTABLE:Jo=E3o=\r\n Lima\r\nNOTE:n\xC3\r\n \xA3o": "Name: João Lima\nNote: não",
		"FN:Jos\xE9": "Name: José",
	} {
		expectPlain(t, "BEGIN:VCARD\r\nVERSION:2.1\r\n"+fields+"\r\nEND:VCARD\r\n", "", want+"\n\n")
	}
	expectPlain(t, "\uFEFFBEGIN:VCARD\nFN:Ana\nPHOTO:AAAA\nX-PIX:1\nEND:VCARD", "", "Name: Ana\n\n", "pictures; the fields X-PIX.")
}
