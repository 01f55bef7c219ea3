package tests

import (
	"crypto/sha256"
	"fmt"
	"os"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

// keepAsReleased stores a reading of a file as releases did before readings had an edition.
func (w *world) keepAsReleased(file sandbox.Media, text, details string) {
	w.Helper()
	w.tamper("archive.db", fmt.Sprintf(`INSERT OR REPLACE INTO readings (sha256, text, details) VALUES (x'%x', '%s', '%s')`, sha256.Sum256(file.Data), text, details))
}

func (c *client) unreadAndFound(query string, read bool) string {
	c.w.Helper()
	found := c.call("find", `{"query": %s, "scope": "messages", "read_attachments": %s}`, query, read)
	unread := as[struct {
		Count int `json:"unread_attachments"`
	}](c.w, found.raw).Count
	return fmt.Sprint(unread, " unread, ", len(found.Messages), " found")
}

func TestTextOfAnEarlierReleaseIsReadAgain(t *testing.T) {
	w, c := awaitingFiles(t)
	lease, minutes, voice := documentFile("a.txt", "text/plain", "Multa e indenização"), documentFile("b.txt", "text/plain", "Ata da assembleia"), voiceNote(1)
	ids := c.receiveFiles(lease, lease, minutes, voice)
	w.keepAsReleased(lease, "Multa e inde-nização", `{"processor":"text","note":"An old note."}`)
	w.keepAsReleased(minutes, "Ata da assem-bleia", `{"processor":"pdfium"}`)
	w.keepAsReleased(voice, "Chego amanhã", `{"processor":"speech_endpoint","language":"auto"}`)
	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "Viu?"}) // the next write indexes those
	c.settle()
	w.equal("by the old text", c.unreadAndFound(`"nização"`, false), "3 unread, 2 found")

	got := c.understand(ids[0], ids[3])
	w.equal("read again", got[0].Text+got[0].Note, "Multa e indenização")
	w.equal("a transcript is kept", got[1].Text+got[1].Note+got[1].Error.Code, "Chego amanhã")
	w.equal("both copies by the new text", c.unreadAndFound("indenização", false), "1 unread, 2 found")
	w.equal("neither by the old", c.unreadAndFound(`"nização"`, false), "1 unread, 0 found")
	w.equal("read by a search", c.unreadAndFound("assembleia", true), "0 unread, 1 found")

	w.ok(os.RemoveAll(w.inProfile("media", fmt.Sprintf("%x", sha256.Sum256(lease.Data)))))
	before := w.downloads()
	w.equal("and only once", fmt.Sprint(c.understand(ids[1])[0].Text, w.downloads()-before), "Multa e indenização0")
}

func TestTextOfAnEarlierReleaseStaysIfTheFileCannotBeReadAgain(t *testing.T) {
	w, owner := awaitingFiles(t)
	gone := documentFile("a.txt", "text/plain", "Multa e indenização")
	gone.Expired = true
	photo := sandbox.Media{Kind: sandbox.Image, Data: w.photoOf(receipt)}
	scan := documentFile("b.pdf", "application/pdf", scannedPDF(photo.Data, 1))
	rtf := documentFile("c.rtf", "application/msword", `{\rtf1 Procura\'e7\'e3o}`)
	ids := owner.receiveFiles(gone, scan, photo, rtf)
	w.fault(sandbox.MediaGone, sandbox.Always)
	w.withoutPrograms()
	c := w.serve()
	for i, old := range []struct {
		file                 sandbox.Media
		text, details, cause string
	}{
		{gone, "Multa e inde-nização", `{"processor":"text"}`, "the phone no longer has it"},
		{scan, "Petição. " + receipt, `{"processor":"pdfium+tesseract","language":"auto"}`, "apt install tesseract-ocr"},
		{photo, receipt, `{"processor":"tesseract","language":"pt"}`, "apt install tesseract-ocr"},
		{rtf, "Procuração", `{"processor":"libreoffice"}`, "apt install libreoffice"},
	} {
		w.keepAsReleased(old.file, old.text, old.details)
		got := c.understand(ids[i])[0]
		w.equal("the old text", got.Text+got.Error.Code, old.text)
		w.contains("the note", got.Note, "An earlier release")
		w.contains("its cause", got.Note, old.cause)
	}
	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "Viu?"})
	owner.settle()
	w.equal("still found, and still unread", c.unreadAndFound("condomínio", true), "4 unread, 2 found")
}

// readsMisreadPDFsAgain is a part of [TestPDFsScansAndPhotos], whose profile has PDFium compiled.
func readsMisreadPDFsAgain(w *world, owner, c *client) {
	for _, pdf := range []struct{ name, misread, query string }{
		{"hyphenated", "uma inde-nização de três aluguéis", "indenização"}, {"filled-in", "Aluno:\nMensalidade:", "Quintela"},
	} {
		content, err := os.ReadFile("../media/extract/testdata/pdf/" + pdf.name + ".pdf")
		w.ok(err)
		file := documentFile("a.pdf", "application/pdf", string(content))
		id := owner.receiveFiles(file)[0]
		w.keepAsReleased(file, pdf.misread, `{"processor":"pdfium"}`)
		got := c.understand(id)[0]
		w.contains(pdf.name, got.Text, pdf.query)
		w.equal(pdf.name+": the note and the hits", fmt.Sprint(got.Note, len(c.call("find", `{"query": %s}`, pdf.query).Messages)), "1")
	}
}
