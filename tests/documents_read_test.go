package tests

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/need"
)

func TestMediaKeepsARightAndSafeExtension(t *testing.T) {
	const unknown, invoice = "application/octet-stream", `<NFe><vNF>9.90</vNF></NFe>`
	w, c := awaitingFiles(t)
	files := []sandbox.Media{
		documentFile("nota.xml", "text/xml", invoice),
		documentFile("nota", unknown, invoice),
		documentFile("extrato.ofx", unknown, "OFXHEADER:100\n<OFX>"),
		documentFile("page.xml", "text/xml", `<svg xmlns="http://www.w3.org/2000/svg"/>`),
	}
	ids := c.receiveFiles(files...)
	for i, extension := range []string{".xml", ".bin", ".ofx", ".bin"} {
		got := c.call("get_media", byMessage, ids[i])
		w.equal("path", got.Path, w.inProfile("media", got.SHA256, "file"+extension))
		w.equal("content", w.content(got.file), string(files[i].Data))
	}

	// An earlier release kept only file.bin.
	path, offline := c.call("get_media", byMessage, ids[0]).Path, w.serve("--offline")
	w.ok(os.Remove(path))
	w.equal("a file that was stored before", offline.call("get_media", byMessage, ids[0]).Path, path)
	w.ok(os.Remove(path))
	w.ok(os.WriteFile(path, []byte("saved over by an editor"), 0o600))
	w.equal("an altered copy", w.content(offline.call("get_media", byMessage, ids[0]).file), invoice)
}

func TestZipIsReadAndReadAgainOnceAProgramIsThere(t *testing.T) {
	need.Program(t, "tesseract")
	w, owner := awaitingFiles(t)
	picture, err := os.ReadFile(filepath.Join("..", "media", "extract", "testdata", "documents", "receipt.png"))
	w.ok(err)
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, file := range []sandbox.Media{
		{Name: "contas.csv", Data: []byte("Manuten\xE7\xE3o;350,00")}, {Name: "recibo.png", Data: picture},
	} {
		entry, err := archive.Create(file.Name)
		w.ok(err)
		_, err = entry.Write(file.Data)
		w.ok(err)
	}
	w.ok(archive.Close())
	id := owner.receiveFiles(documentFile("obra.zip", "application/zip", content.String()))[0]

	w.withoutPrograms()
	got := w.serve().understand(id)[0]
	w.equal("text", got.Text, "# contas.csv\nManutenção;350,00")
	w.contains("note", got.Note, `Not read "recibo.png": tesseract`)
	w.contains("with tesseract", owner.understand(id)[0].Text, "# recibo.png\nRecibo de aluguel")
	w.equal("hits", len(owner.call("find", `{"query": "manutenção"}`).Messages), 1)
}
