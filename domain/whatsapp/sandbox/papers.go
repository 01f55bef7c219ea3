package sandbox

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

// exportTitle is what a phone called the chat export that the lawyer passes on.
const exportTitle = "Conversa do WhatsApp com Marcos"

// InventedQuote is a file for the owner of InventedAccount to send.
func InventedQuote() (name string, content []byte) { return "orcamento.pdf", printed("orcamento") }

func paper(name string) []byte { return must(account.ReadFile("account/" + name + ".txt")) }

// printed is a PDF of one page, with the lines of one of the account's text files.
func printed(name string) []byte {
	var shown []byte
	for line := range strings.Lines(string(paper(name))) {
		shown = fmt.Appendf(shown, " <%x> '", must(charmap.Windows1252.NewEncoder().String(strings.TrimSpace(line))))
	}
	text := fmt.Sprintf("BT /F 14 Tf 22 TL 60 790 Td%s ET", shown)
	objects := []string{
		"<</Type/Catalog/Pages 2 0 R>>",
		"<</Type/Pages/Kids[3 0 R]/Count 1>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
		fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(text), text),
		"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
	}
	file, index := []byte("%PDF-1.4\n"), "0000000000 65535 f \n"
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	size := len(objects) + 1
	return fmt.Appendf(file, "xref\n0 %d\n%strailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", size, index, size, len(file))
}

// zipped packs one of the account's text files as an Android phone packs a chat.
func zipped(name string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	must(must(archive.Create(exportTitle + ".txt")).Write(paper(name)))
	check(archive.Close())
	return file.Bytes()
}
