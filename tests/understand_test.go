package tests

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"wamcp/domain/store/sqlite"
	"wamcp/domain/whatsapp/sandbox"
)

type reading struct {
	MessageID    string `json:"message_id"`
	Text         string
	Processor    string
	Note         string
	NextOffset   int   `json:"next_offset"`
	ScannedPages []int `json:"scanned_pages"`
	Error        toolError
}

func (w *world) readings(r result) []reading {
	w.Helper()
	return as[struct{ Results []reading }](w, r.raw).Results
}

func (c *client) understand(ids ...string) []reading {
	c.w.Helper()
	r := c.call("understand", `{"message_ids": %s}`, ids)
	for r.Status == "running" {
		r = c.call("jobs", `{"op": "wait", "job_id": %s}`, r.JobID)
	}
	all := c.w.readings(r)
	if len(all) != len(ids) {
		c.w.Fatalf("want %d results: %.500s", len(ids), r.raw)
	}
	return all
}

// transcripts joins those of a result's messages.
func (w *world) transcripts(text string) string {
	w.Helper()
	var all []string
	for _, m := range as[struct{ Messages []struct{ Transcript string } }](w, text).Messages {
		all = append(all, m.Transcript)
	}
	return strings.Join(all, "|")
}

func documentFile(name, mime, content string) sandbox.Media {
	return sandbox.Media{Kind: sandbox.Document, Name: name, Mime: mime, Data: []byte(content)}
}

// withoutPrograms leaves later processes nothing on their PATH.
func (w *world) withoutPrograms() { w.env = append(w.env, "PATH="+w.TempDir()) }

const anaNumber = "+" + sandbox.AnaLimaPhone

func TestUnderstandWithNothingInstalled(t *testing.T) {
	w, owner := awaitingFiles(t)
	var docx bytes.Buffer
	zipped := zip.NewWriter(&docx)
	part, err := zipped.Create("word/document.xml")
	w.ok(err)
	fmt.Fprint(part, "<document><p><t>Contrato de locação</t></p></document>")
	w.ok(zipped.Close())
	huge := documentFile("a.pdf", "application/pdf", "%PDF-")
	huge.StatedBytes = 300 << 20
	ids := owner.receiveFiles(
		documentFile("a.pdf", "application/pdf", docx.String()), documentFile("a.vcf", "text/vcard", "BEGIN:VCARD\r\nFN:Zé\r\nEND:VCARD\r\n"),
		documentFile("a.docx", "", docx.String()[:40]), huge, documentFile("a.doc", "application/msword", "\xD0\xCF\x11\xE0"),
		sandbox.Media{Kind: sandbox.Image, Data: []byte("\xFF\xD8\xFF\xE0")}, voiceNote(1))
	w.withoutPrograms()
	c, before := w.serve(), w.downloads()
	got := c.understand(append(ids, "m_"+strings.Repeat("0", len(ids[0])-2))...)
	for i, want := range []string{
		"docx Contrato de locação", "vcard Name: Zé", "media_unavailable", "too_large",
		"processor_unavailable", "processor_unavailable", "processor_unavailable", "not_found",
	} {
		w.equal(fmt.Sprint("result ", i), strings.TrimSpace(got[i].Processor+" "+got[i].Text+got[i].Error.Code), want)
	}
	w.equal("downloads, without the huge file and the voice note", w.downloads()-before, 5)

	checks := w.findings()
	listed := as[struct {
		Processors []struct {
			Name, Note string
			Available  bool
		}
	}](w, c.call("status", `{}`).raw).Processors
	w.equal("documents", fmt.Sprint(checks["documents"].Status, listed[0]), "ok{documents  true}")
	for i, missing := range []struct{ name, fix, hint string }{
		{"speech", "setup speech", got[6].Error.Hint}, {"tesseract", "apt install tesseract-ocr tesseract-ocr-por", got[5].Error.Hint},
		{name: "ffmpeg", fix: "apt install ffmpeg"}, {"libreoffice", "apt install libreoffice", got[4].Error.Hint},
	} {
		w.equal(missing.name, fmt.Sprintln(checks[missing.name].Status, listed[i+1].Name, listed[i+1].Available), "warn "+missing.name+" false\n")
		w.contains("doctor's fix", checks[missing.name].Fix, missing.fix)
		w.contains("status", listed[i+1].Note, missing.fix)
		if missing.name != "ffmpeg" {
			w.contains("the error's hint", missing.hint, missing.fix)
		}
	}

	c.refuses("invalid_request", "understand", `{}`)
	c.refuses("invalid_request", "understand", `{"message_id": %s, "language": "português"}`, ids[0])
	c.refuses("invalid_request", "understand", `{"message_ids": %s, "offset": 5}`, ids)
}

func TestLongTextComesInParts(t *testing.T) {
	w, c := awaitingFiles(t)
	long := strings.Repeat("cláusula ", 2500) + "foro"
	ids := c.receiveFiles(documentFile("a.txt", "text/plain", long), documentFile("b.txt", "text/plain", "curto"))
	got := c.understand(ids...)
	w.equal("a short text beside a long one", fmt.Sprint(got[1].Text, got[1].NextOffset), "curto0")
	rest := w.readings(c.call("understand", `{"message_id": %s, "offset": %s}`, ids[0], got[0].NextOffset))[0]
	w.equal("the parts make the whole", got[0].NextOffset > 0 && got[0].Text+rest.Text == long && rest.NextOffset == 0, true)
	w.contains("found by its last word", c.call("find", `{"query": "foro"}`).raw, `"transcript_truncated":true`)
}

func TestReadingsAreKeptByHashUntilTheLastMessageGoes(t *testing.T) {
	w, c := awaitingFiles(t)
	file := documentFile("a.txt", "text/plain", "Orçamento do telhado")
	send := func(chat string) string { return w.deliver(sandbox.Message{Chat: chat, Media: &file}) }
	found := func() string {
		c.settle()
		return w.transcripts(c.call("find", `{"query": "orcamento", "scope": "messages"}`).raw)
	}
	kept := func() (n int) {
		db, err := sqlite.OpenForReading(w.inProfile("archive.db"))
		w.ok(err)
		defer db.Close()
		w.ok(db.QueryRow(`SELECT count(*) FROM readings`).Scan(&n))
		return n
	}
	fromAna := send(sandbox.AnaLimaPhone)
	w.equal("before it is read", found(), "")
	id := c.call("get_messages", `{"selector": %s}`, anaNumber).Messages[0].ID
	c.understand(id)
	fromBruno := send(brunoPhone)
	w.equal("a copy that came later", found(), "Orçamento do telhado|Orçamento do telhado")
	w.equal("in a list", w.transcripts(c.call("get_messages", `{"selector": %s}`, anaNumber).raw), "Orçamento do telhado|")
	exported := c.call("get_chat", `{"selector": %s, "backfill": false}`, anaNumber)
	w.equal("in an export", w.transcripts(w.content(exported.Files[0])), "|Orçamento do telhado")

	w.run("config", "set", "read_allow", "+"+brunoPhone)
	refused := c.understand(id)[0]
	w.equal("outside read_allow", refused.Error.Code+refused.Text, "forbidden")
	c.refuses("forbidden", "get_media", byMessage, id)
	w.equal("found under read_allow", found(), "Orçamento do telhado")
	w.run("config", "set", "read_allow")

	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Revoke: fromAna, Time: time.Now()})
	w.equal("after one is deleted", fmt.Sprint(found(), kept()), "Orçamento do telhado1")
	refused = c.understand(id)[0]
	w.equal("the deleted one", refused.Error.Code+refused.Text, "media_unavailable")
	w.deliver(sandbox.Message{Chat: brunoPhone, Revoke: fromBruno, Time: time.Now()})
	w.equal("after both are", fmt.Sprint(found(), kept()), "0")
	w.eventually("the file to go", func() bool { return !w.isCached(file.Data) })
}
