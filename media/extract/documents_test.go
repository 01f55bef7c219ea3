package extract

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wamcp/domain"
)

func sampleDocument(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", "documents", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestSampleDocuments(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"docx-numbering.docx":     "Cláusula 1ª O aluguel é de R$ 900.\nCláusula 2ª A multa é de 10%.\nFica revogada a Cláusula 2ª.",
		"docx-struck.docx":        "Preço: ~R$ 500~ R$ 420",
		"xlsx-escape.xlsx":        "## Plan1\nRua das Flores Centro",
		"xlsx-leading-zeros.xlsx": "## Plan1\nCPF\t012.345.678-90",
		"windows-1252.csv":        "Descrição;Valor\nManutenção do portão;350,00",
		"vcard-charset.vcf":       "Name: João Araújo\nPhone: +5511900000001",
	} {
		got := mustRead(t, Processors{}, input(t, []byte(sampleDocument(t, name)), ""))
		if got.Text != want || (got.Note != "") != strings.Contains(want, "~") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	if got := mustRead(t, Processors{}, input(t, []byte("Jo\x8Bo"), "text/csv; charset=macintosh")); got.Text != "João" {
		t.Errorf("with a charset in its type: got %q", got.Text)
	}
}

func TestRefusalsNameTheCauseWithNoProgramInstalled(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv(FoldersVariable, "")
	for _, name := range []string{"password.docx", "password.doc", "password.xls", "password.odt", "password.zip", "password-aes.zip"} {
		mustRefuse(t, Processors{}, input(t, []byte(sampleDocument(t, name)), ""), domain.MediaUnavailable, "protected by a password")
	}
	for _, c := range [][2]string{
		{"", "is empty"},
		{"Rar!\x1A\x07\x01\x00", "a RAR archive"},
		{"7z\xBC\xAF\x27\x1C\x00\x04", "a 7z archive"},
		{"o\x00i\x00", "UTF-16"},
		{sampleDocument(t, "docx-struck.docx")[:900], "damaged or incomplete"},
		{zipOf(t, "AndroidManifest.xml", ""), "an Android app"},
		{zipOf(t), "holds no files"},
	} {
		mustRefuse(t, Processors{}, input(t, []byte(c[0]), ""), domain.MediaUnavailable, c[1])
	}
}

func TestDamagedOldDocumentIsNotReadAsText(t *testing.T) {
	if testing.Short() {
		t.Skip("LibreOffice starts slowly")
	}
	needs(t, libreOffice)
	t.Parallel()
	mustRefuse(t, Processors{}, input(t, []byte(sampleDocument(t, "password.doc")[:3000]), "application/msword"), domain.MediaUnavailable, "damaged or incomplete")
}
