package exports

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"wamcp/domain"
	"wamcp/media"
)

// nameFetched names a file as a collection does, given the sender's name for it, its stated type and its content.
func nameFetched(t *testing.T, names namespace, name, mime, content string) string {
	t.Helper()
	file := media.File{Path: filepath.Join(t.TempDir(), "stored"), Mime: mime, Name: name}
	must(t, os.WriteFile(file.Path, []byte(content), 0o600))
	own, err := file.Extension()
	must(t, err)
	must(t, os.Rename(file.Path, file.Path+own))
	stem, extension, err := safeEnding(cleanName(name), media.File{Path: file.Path + own})
	must(t, err)
	return names.claimFile(stem, extension)
}

func TestASendersFileNameIsKeptOrMadeSafe(t *testing.T) {
	const unknown, invoice = "application/octet-stream", `<?xml version="1.0"?><nfeProc xmlns="http://www.portalfiscal.inf.br/nfe"/>`
	const page = `<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><script>alert(1)</script></html>`
	names := namespace{}
	for _, c := range []struct{ name, mime, content, want string }{
		{"nota.xml", unknown, invoice, "nota.xml"},
		{"NOTA.xml", "text/xml", invoice, "NOTA (2).xml"},
		{"nota (2).XML", unknown, invoice, "nota (2) (2).XML"},
		{"nota", unknown, invoice, "nota (3).xml"},
		{"Declarac\u0327a\u0303o.pdf", "application/pdf", "%PDF-", "Declaração.pdf"},
		{"DECLARAÇÃO.pdf", "application/pdf", "%PDF-", "DECLARAÇÃO (2).pdf"},
		{"Extrato 12.2026", unknown, "OFXHEADER:100", "Extrato 12.2026.ofx"},
		{"extrato.OFX", unknown, "OFXHEADER:100", "extrato.OFX"},
		{"notas.zip", "application/x-zip-compressed", "PK", "notas.zip"},
		{"folha.xlsx", unknown, "PK", "folha.xlsx"},
		{"CB0512.RET", "text/plain", "02RETORNO", "CB0512.RET"},
		{"Relatório.final", "application/pdf", "%PDF-", "Relatório.final.pdf"},
		{`../../.ssh\id.txt`, "text/plain", "a", "_.._.ssh_id.txt"},
		{"a\nb: c?.pdf. . ", "application/pdf", "%PDF-", "a b_ c_.pdf"},
		{"--help.txt", "text/plain", "a", "help.txt"},
		{"NUL.txt", "text/plain", "a", "_NUL.txt"},
		{"com¹ .tar.gz", unknown, "a", "_com¹ .tar.gz"},
		{"NOTAFI~1.XML", unknown, invoice, "NOTAFI-1.XML"},
		{"boleto\u202Efdp.exe", unknown, "MZ", "boletofdp.exe.bin"},
		{"desktop.ini", "text/plain", "[.ShellClassInfo]", "desktop.ini.bin"},
		{"Thumbs.db", unknown, "a", "Thumbs.db.bin"},
		{"atalho.lnk", unknown, "L", "atalho.lnk.bin"},
		{"site.url ", "text/plain", "[InternetShortcut]", "site.url.bin"},
		{"x.settingcontent-ms", unknown, "a", "x.settingcontent-ms.bin"},
		{"página.html", "text/html", "<html>", "página.html.bin"},
		{"ativa.xml", "text/xml", page, "ativa.xml.bin"},
		{"ativa.xml", "application/pdf", page, "ativa.xml.pdf"},
		{strings.Repeat("a", 300) + ".xml", unknown, invoice, strings.Repeat("a", 96) + ".xml"},
		{strings.Repeat("a", 301) + ".xml", unknown, invoice, strings.Repeat("a", 92) + " (2).xml"},
	} {
		if got := nameFetched(t, names, c.name, c.mime, c.content); got != c.want {
			t.Errorf("%q is written as %q, and should be %q", c.name, got, c.want)
		}
	}
}

func TestAChatsFolderIsReadable(t *testing.T) {
	names := namespace{}
	names.reserve("conversas.csv")
	for _, c := range [][2]string{
		{"Padaria São João S.A.", "Padaria São João S.A"}, {"Roberto Almeida", "Roberto Almeida"}, {"~roberto almeida", "roberto almeida (2)"},
		{"Compras / Vendas 🛒", "Compras _ Vendas 🛒"}, {"..", "Conversa"}, {"\u200b", "Conversa (2)"}, {"Conversas.CSV", "Conversas.CSV (2)"},
		{"aux", "_aux"}, {"Loja.app", "Loja_app"}, {"loja.com.br", "loja.com.br"}, {"+55 11 95555-0100", "+55 11 95555-0100"},
	} {
		if got := names.claimFolder(c[0], "Conversa"); got != c[1] {
			t.Errorf("the folder of %q is %q, and should be %q", c[0], got, c[1])
		}
	}
}

func TestAnyNameIsValidEverywhereAndReplacesNone(t *testing.T) {
	pieces := []string{
		"nota", "NOTA", "Nota", " (2)", ".xml", ".XML", ".exe", ".lnk", ".app", ".", "..", " ", "-", "~", "1", "/", `\`, ":", "*", "?", `"`, "<", "|", "／", "\n", "\r", "\t", "\x00", "\x7f", "\xff",
		"CON", "nul", "COM1", "LPT²", "é", "e\u0301", "É", "ß", "SS", "ı", "I", "i", "K", "\u212A", "\u202E", "\u200D", "\uFEFF", "\u3164", "\u00A0", "\u2028", "\U000E0041", "😀", "한", "ᾂ",
		strings.Repeat("x", 90), strings.Repeat("界", 70), strings.Repeat("😀", 45), strings.Repeat("\u0301", 40),
	}
	refused := regexp.MustCompile(`(?i)[/\\:*?"<>|]|^[.\- ~]|[. ]$|~\d|^(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(\.|$)`)
	random := rand.New(rand.NewPCG(19, 2027))
	for range 200 {
		names, given := namespace{}, []string{}
		for range 50 {
			var parts []string
			for range 1 + random.IntN(4) {
				parts = append(parts, pieces[random.IntN(len(pieces))])
			}
			var name string
			typed, most := strings.Join(parts, ""), folderUnits
			if stem := cleanName(typed); stem == "" || random.IntN(2) == 0 {
				name = names.claimFolder(typed, "Conversa")
			} else if name, most = names.claimFile(stem, ".xml"), fileUnits; !strings.HasSuffix(name, ".xml") {
				t.Fatalf("%q lost its extension: %q", typed, name)
			}
			isHidden := func(r rune) bool { return unicode.In(r, unicode.C, unicode.Zl, unicode.Zp) || r == '\u3164' }
			switch {
			case name == "", !utf8.ValidString(name), !norm.NFC.IsNormalString(name), refused.MatchString(name), strings.ContainsFunc(name, isHidden):
				t.Fatalf("%q is written as %q", typed, name)
			case len(name) > nameBytes, len(utf16.Encode([]rune(norm.NFD.String(name)))) > most:
				t.Fatalf("%q is too long", name)
			}
			for _, earlier := range given {
				if strings.EqualFold(norm.NFD.String(earlier), norm.NFD.String(name)) || strings.ToUpper(earlier) == strings.ToUpper(name) { //nolint:staticcheck // Windows compares in upper case
					t.Fatalf("%q would replace %q", name, earlier)
				}
			}
			given = append(given, name)
		}
	}
}

func TestAFileIsJudgedBeforeItIsDownloadedWhereItsNameOrTypeTells(t *testing.T) {
	request := Request{Format: Files, Extensions: []string{" .XML", "*.jpeg", "pdf"}}
	must(t, request.completeCollection(false))
	const unknown = "application/octet-stream"
	for _, c := range []struct {
		kind       domain.MessageType
		name, mime string
		want       match
	}{
		{domain.DocumentMessage, "NOTA.Xml ", unknown, isWanted},
		{domain.DocumentMessage, "nota.xml.exe", unknown, unwanted},
		{domain.DocumentMessage, "folha.xlsx", "application/pdf", unwanted},
		{domain.DocumentMessage, "Relatório.final", "application/pdf", isWanted},
		{domain.DocumentMessage, "Nota 12.2026", unknown, dependsOnContent},
		{domain.DocumentMessage, "", "", dependsOnContent},
		{domain.DocumentMessage, "", "application/zip", unwanted},
		{domain.ImageMessage, "", "image/jpeg", isWanted},
		{domain.ImageMessage, "", "", isWanted},
		{domain.AudioMessage, "", "audio/ogg; codecs=opus", unwanted},
		{domain.StickerMessage, "", "image/jpeg", unwanted},
	} {
		if got := request.matchFile(c.kind, domain.Media{Name: c.name, Mime: c.mime}); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
