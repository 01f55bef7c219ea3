package extract

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/domain/whatsapp/sandbox"
)

// zipOf takes names and contents in turns. It does not compress them.
func zipOf(t *testing.T, files ...string) string {
	t.Helper()
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for ; len(files) > 0; files = files[2:] {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: files[0]})
		if err == nil {
			_, err = file.Write([]byte(files[1]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return content.String()
}

func mustNote(t *testing.T, reading domain.Reading, noted ...string) {
	t.Helper()
	for _, words := range noted {
		if !strings.Contains(reading.Note, words) {
			t.Errorf("the note %q lacks %q", reading.Note, words)
		}
	}
}

func TestZipIsReadFileByFile(t *testing.T) {
	t.Parallel()
	content := zipOf(t, "obra/", "", "obra/or\x87amento S\xC6o.csv", sampleDocument(t, "windows-1252.csv"), "__MACOSX/obra/._a.csv", "\x00\x05", ".DS_Store", "\x00",
		"prec\u0327o.docx", sampleDocument(t, "docx-struck.docx"), "../../fora\n.xml", "<a>1</a>", "senha.docx", sampleDocument(t, "password.docx"),
		"dentro.zip", zipOf(t, "a.txt", "oi"), "voz.txt", string(sandbox.Silence(1)), "voz.opus", "x", "vazio.txt", "", "ruim.txt", "intact")
	in := input(t, []byte(strings.Replace(content, "intact", "broken", 1)), "application/zip")
	got := mustRead(t, transcribing(t), in)
	const want = "# obra/orçamento São.csv\nDescrição;Valor\nManutenção do portão;350,00\n\n# preço.docx\nPreço: ~R$ 500~ R$ 420\n\n# ../../fora .xml\na: 1"
	if got.Text != want || got.Processor != "zip" || strings.Contains(got.Note, "MACOSX") || got.Missing != nil {
		t.Errorf("got %+v", got)
	}
	mustNote(t, got, `"senha.docx": the document is protected by a password`, `"dentro.zip": a zip inside a zip`, `"voz.txt", "voz.opus": recordings`,
		`"vazio.txt": the file is empty`, `"ruim.txt": the file is damaged`, `In "preço.docx": Text between tildes`)
	if left, err := os.ReadDir(in.Scratch); len(left) > 0 || err != nil {
		t.Errorf("left %v, %v", left, err)
	}
	mustRefuse(t, Processors{}, input(t, []byte(zipOf(t, "voz.opus", "x")), ""), domain.MediaUnavailable, `"voz.opus": recordings`)
}

func TestZipLimits(t *testing.T) {
	t.Parallel()
	var many []string
	for i := range maxZipReads + 500 {
		many = append(many, fmt.Sprintf("nota %d.txt", i), "oi")
	}
	got := mustRead(t, Processors{}, input(t, []byte(zipOf(t, many...)), ""))
	mustNote(t, got, `Not read "nota 200.txt", `, " more: only 200 files")
	if strings.Count(got.Text, "# ") != maxZipReads || len(got.Note) > 2*maxReportNames {
		t.Errorf("got %d files and a note of %d bytes", strings.Count(got.Text, "# "), len(got.Note))
	}

	got = mustRead(t, Processors{}, input(t, []byte(zipOf(t, "a.txt", strings.Repeat("oi ", maxText), "b.txt", "oi")), ""))
	mustNote(t, got, `"b.txt": the zip's text had reached 500 kB`, `In "a.txt": Its text is cut short`)

	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "a.txt", UncompressedSize64: zipAllowance + 1})
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	mustRefuse(t, Processors{}, input(t, bomb.Bytes(), ""), domain.TooLarge, "200 times its size")
	mustRefuse(t, Processors{timeout: zipReserve}, input(t, []byte(zipOf(t, "a.txt", "oi")), ""), domain.TooLarge, `"a.txt": the time for one zip ran out`)
}

func TestExportedChatIsLeftToTheImporter(t *testing.T) {
	t.Parallel()
	for name, chat := range map[string]string{
		"_chat.txt":                        "\u200E[14/03/2025, 09:00:00] Ana: Oi",
		"Conversa do WhatsApp com Ana.txt": "14/03/2025 09:00 - Ana: Oi",
		"WhatsApp-Chat mit Udo.txt":        "\uFEFF14.03.25, 09:00 - Udo: Hallo",
	} {
		mustRefuse(t, Processors{}, input(t, []byte(zipOf(t, "a.csv", "1", name, chat)), ""), domain.MediaUnavailable, string(ImportZip))
	}
	if got := mustRead(t, Processors{}, input(t, []byte(zipOf(t, "Clientes do WhatsApp.txt", "Ana")), "")); !strings.HasSuffix(got.Text, "\nAna") {
		t.Errorf("got %+v", got)
	}
}

func TestZipRecordsTheProgramsThatItLacked(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv(FoldersVariable, "")
	got := mustRead(t, Processors{}, input(t, []byte(zipOf(t, "a.txt", "oi", "b.rtf", `{\rtf1 oi}`)), ""))
	mustNote(t, got, `"b.rtf": libreoffice`, libreOffice.install())
	if !slices.Contains(got.Missing, libreOffice.name) {
		t.Errorf("got %+v", got)
	}
}
