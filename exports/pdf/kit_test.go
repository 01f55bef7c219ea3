package pdf_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"wamcp/exports/pdf"
	"wamcp/tests/need"
)

func TestADocumentLooksTheSameWithAUsedKit(t *testing.T) {
	need.Program(t, "pdftoppm")
	render := func(kit *pdf.Kit, text string) []byte {
		var file bytes.Buffer
		if _, err := pdf.Write(t.Context(), &file, sampleHead(), each(texts(text)), pdf.Options{Kit: kit}); err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(t.TempDir(), "chat.pdf")
		if err := os.WriteFile(path, file.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		pages, err := exec.Command("pdftoppm", "-r", "40", path).Output()
		if err != nil || len(pages) == 0 {
			t.Fatalf("pdftoppm gave %d bytes: %v", len(pages), err)
		}
		return pages
	}
	const text = "*feliz* ano novo 🎉 🇧🇷 😀 שלום"
	var kit pdf.Kit
	render(&kit, "_outra_ conversa 😀 👍🏽 🎉")
	if !bytes.Equal(render(&kit, text), render(nil, text)) {
		t.Error("the pages differ")
	}
}
