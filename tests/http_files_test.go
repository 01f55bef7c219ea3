package tests

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// download fetches a link with no token, checks it against its result, and returns the name that it is saved as.
func (s *site) download(f file) string {
	s.w.Helper()
	got := s.get(f.URL)
	s.w.equal("hash of "+f.URL, fmt.Sprintf("%x", sha256.Sum256([]byte(got.body))), f.SHA256)
	disposition, parameters, err := mime.ParseMediaType(got.header.Get("Content-Disposition"))
	s.w.ok(err)
	s.w.equal("how it is served", fmt.Sprintln(disposition, got.header.Get("Content-Type"), got.header.Get("X-Content-Type-Options")), "attachment application/octet-stream nosniff\n")
	return parameters["filename"]
}

func TestLinksInPlaceOfPaths(t *testing.T) {
	w, local := awaitingFiles(t)
	ids := local.receiveFiles(
		sandbox.Media{Kind: sandbox.Document, Data: []byte("<script>alert(1)</script>"), Mime: "text/html", Name: "../ação\"\r\nX: y.html"},
		sandbox.Media{Kind: sandbox.Document, Data: []byte("another")},
	)
	w.equal("a link over stdio", local.call("get_media", byMessage, ids[0]).URL, "")
	s := w.servePublic(publicURL)
	c := s.connect(w.ownerToken(), newProtocol, nil)

	page := c.call("get_media", byMessage, ids[0]).file
	w.contains("the link", page.URL, publicURL+"/")
	if name := s.download(page); !strings.Contains(name, "ação") || strings.ContainsAny(name, "/\r\n") {
		t.Errorf("it is saved as %q", name)
	}
	w.equal("a range", s.get(page.URL, "Range", "bytes=1-6").body, "script")
	unsigned, pass, _ := strings.Cut(page.URL, "?pass=")
	_, signature, _ := strings.Cut(pass, "-")
	for what, link := range map[string]string{
		"no signature": unsigned, "another message": strings.Replace(page.URL, ids[0], ids[1], 1), "a later expiry": unsigned + "?pass=zzzzzz-" + signature,
	} {
		w.equal("a link with "+what, s.get(link).status, http.StatusNotFound)
	}

	export := c.call("get_chat", `{"selector": %s, "format": "html", "backfill": false}`, "+"+sandbox.AnaLimaPhone)
	for _, f := range c.call("jobs", `{"job_id": %s}`, export.JobID).Files {
		w.equal("the name of an exported file", s.download(f), filepath.Base(f.Path))
	}
	zipURL := as[struct {
		URL string `json:"zip_url"`
	}](w, export.raw).URL
	packed := s.get(zipURL).body
	whole, err := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
	w.ok(err)
	unpacked := filepath.Join(t.TempDir(), "export")
	w.ok(os.CopyFS(unpacked, whole))
	w.run("verify", unpacked)

	w.deliver(sandbox.Message{Chat: sandbox.AnaSouzaPhone, Text: "Oi"})
	local.settle()
	w.run("config", "set", "read_allow", "+"+sandbox.AnaSouzaPhone)
	for _, link := range []string{page.URL, export.Files[0].URL, zipURL} {
		w.equal("a link to a chat that may no longer be read", s.get(link).status, http.StatusNotFound)
	}
	w.run("config", "set", "read_allow")
	w.run("config", "set", "link_ttl", "1s")
	brief := c.call("get_media", byMessage, ids[0]).URL
	w.eventually("a link to expire", func() bool { return s.get(brief).status == http.StatusNotFound })
	s.download(page)
	w.run("access", "revoke", "--all")
	w.equal("a link after revoking all", s.get(page.URL).status, http.StatusNotFound)
}

type uploadLink struct {
	ID       string `json:"upload_id"`
	URL      string `json:"url"`
	MaxBytes int    `json:"max_bytes"`
}

func (c *client) uploadLink() uploadLink {
	c.w.Helper()
	return as[uploadLink](c.w, c.call("send_message", `{"op": "upload_link"}`).raw)
}

// fileForm is what `curl -F` sends, with a file for each content.
func (w *world) fileForm(contents ...string) (body *bytes.Buffer, contentType string) {
	body = &bytes.Buffer{}
	form := multipart.NewWriter(body)
	for _, content := range contents {
		part, err := form.CreateFormFile("file", "../orçamento.txt")
		w.ok(err)
		_, err = io.WriteString(part, content)
		w.ok(err)
	}
	w.ok(form.Close())
	return body, form.FormDataContentType()
}

func (s *site) upload(link uploadLink, contents ...string) reply {
	s.w.Helper()
	body, contentType := s.w.fileForm(contents...)
	return s.do(http.MethodPost, link.URL, body, "Content-Type", contentType)
}

func TestUploadLinkTakesOneFile(t *testing.T) {
	w, local := sender(t)
	local.refuses("invalid_request", "send_message", `{"op": "upload_link"}`)
	w.run("config", "set", "upload_max_mb", "1")
	s := w.serveHTTP()
	c := s.connect(w.ownerToken(), oldProtocol, nil)
	link := c.uploadLink()
	w.equal("the cap", link.MaxBytes, 1<<20)
	const sendFile = `{"selector": "Ana Lima", "file": %s}`
	c.refuses("not_found", "send_message", sendFile, link.ID)

	w.contains("a file one byte past the cap", s.upload(link, strings.Repeat("x", 1<<20+1)).body, "too_large")
	large, contentType := w.fileForm(strings.Repeat("x", 1<<20+1))
	w.equal("a large file of unstated length", s.do(http.MethodPost, link.URL, io.MultiReader(large), "Content-Type", contentType).status, http.StatusRequestEntityTooLarge)
	cut, contentType := w.fileForm("only the first half of this arrives" + strings.Repeat(".", 200))
	w.equal("a file cut short", s.do(http.MethodPost, link.URL, io.LimitReader(cut, int64(cut.Len()-100)), "Content-Type", contentType).status, http.StatusBadRequest)
	w.contains("a body that is no form", s.do(http.MethodPost, link.URL, strings.NewReader("raw")).body, "curl -F")
	w.equal("two files", s.upload(link, "one", "two").status, http.StatusBadRequest)
	w.contains("an empty file", s.upload(link, "").body, "empty")
	forged := uploadLink{URL: strings.Replace(link.URL, link.ID, "u_0000000000", 1)}
	w.equal("another ID", s.upload(forged, "x").status, http.StatusNotFound)

	// None of that has spent the link.
	var racers sync.WaitGroup
	won := make(chan string, 6)
	for i := range cap(won) {
		racers.Go(func() {
			if content := fmt.Sprint("Orçamento ", i); s.upload(link, content).status == http.StatusOK {
				won <- content
			}
		})
	}
	racers.Wait()
	if len(won) != 1 {
		t.Fatalf("%d uploads used one link", len(won))
	}
	w.equal("a second use", s.upload(link, "again").status, http.StatusNotFound)
	w.equal("the form of a used link", s.get(link.URL).status, http.StatusNotFound)

	c.settle()
	action := c.call("send_message", sendFile, link.ID)
	w.contains("the preview", action.Preview, ": orçamento.txt (")
	w.equal("with no approval", c.confirm(action).Status, "awaiting_approval")
	w.approveAtTerminal(action, "sim\n")
	sent := c.confirm(action)
	w.equal("the send", sent.Status, "sent")
	w.equal("what was sent", s.get(c.call("get_media", byMessage, sent.MessageID).URL).body, <-won)

	stored, err := filepath.Glob(w.inProfile("uploads", "*"))
	w.ok(err)
	for _, path := range stored {
		w.ok(os.Chtimes(path, time.Time{}, time.Now().Add(-25*time.Hour)))
	}
	w.equal("a file of exactly the cap", s.upload(c.uploadLink(), strings.Repeat("x", 1<<20)).status, http.StatusOK)
	c.refuses("not_found", "send_message", sendFile, link.ID)
}

func TestApprovalBehindTheOwnersLogin(t *testing.T) {
	w, _ := sender(t)
	opened := w.withBrowser()
	w.run("config", "set", "approval", "always")
	s, token := w.serveHTTP(), w.ownerToken()
	c := s.connect(token, newProtocol, nil)
	c.settle()
	action, other := c.prepare("Ana Lima", "Um segredo"), c.prepare("Ana Lima", "Outro")
	page := s.base + "/approve/" + action.ActionID + "/"
	w.equal("a link before there is a password", strings.Contains(c.confirm(action).Hint, page), false)
	w.setPassword(ownerPassword)
	w.contains("the hint", c.confirm(action).Hint, page)

	w.equal("the preview before the login", strings.Contains(s.get(page, "Authorization", "Bearer "+token).body, "segredo"), false)
	w.equal("a yes with the client's token", s.post(page, with(nil, "answer", "yes"), "Origin", s.base, "Authorization", "Bearer "+token).status, http.StatusForbidden)
	w.equal("an unknown action", s.get("/approve/a_0000000000/").status, http.StatusNotFound)
	login, _, _ := strings.Cut(s.submit(page, "password", ownerPassword).header.Get("Set-Cookie"), ";")
	w.contains("the page", s.get(page).body, "Um segredo")
	otherPage := s.base + "/approve/" + other.ActionID + "/"
	w.equal("a yes with another page's login", s.post(otherPage, with(nil, "answer", "yes"), "Origin", s.base, "Cookie", login).status, http.StatusForbidden)
	w.equal("so far", fmt.Sprint(c.confirm(action).Status, w.frames()), "awaiting_approval0")

	s.submit(page, "answer", "yes")
	w.equal("after the yes", c.confirm(action).Status, "sent")
	w.contains("the history", c.history(action), "approved on the server's page the owner, by password")
	s.submit(otherPage, "password", ownerPassword)
	s.submit(otherPage, "answer", "no")
	w.equal("after a no", c.confirm(other).Status, "cancelled")
	w.equal("browsers opened on the server", len(opened()), 0)
}
