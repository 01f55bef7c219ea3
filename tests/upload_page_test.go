package tests

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"testing"
	"time"
)

func (b *tab) chooseFile(name string, size int) {
	b.w.Helper()
	path := b.w.inHome(name)
	b.w.ok(os.WriteFile(path, bytes.Repeat([]byte("x"), size), 0o600))
	input := b.do("Runtime.evaluate", `{"expression": "document.querySelector('#file')"}`).Result.ObjectID
	b.do("DOM.setFileInputFiles", `{"objectId": %s, "files": [%s]}`, input, path)
}

func TestTheUploadPageOnAPhone(t *testing.T) {
	chromium := findChromium(t)
	w, _ := sender(t)
	w.run("config", "set", "upload_max_mb", "1")
	c, phone := w.serveFarAway().connect(w.ownerToken(), newProtocol, nil), w.newPhone(chromium)
	network := func(offline bool, bytesPerSecond int) {
		phone.do("Network.emulateNetworkConditions", `{"offline": %s, "latency": 0, "downloadThroughput": -1, "uploadThroughput": %s}`, offline, bytesPerSecond)
	}
	link := c.uploadLink()
	phone.do("Network.enable", `{}`)
	phone.open(link.URL)
	phone.shows("Este link vale uma só vez", "upload")
	for size, refusal := range map[int]string{0: "está vazio", link.MaxBytes + 1: "grande demais"} {
		phone.chooseFile(fmt.Sprint(size, ".txt"), size)
		phone.click("button")
		phone.awaitWords(refusal)
	}

	const name = `planta "final" 100%.txt` // this browser has no locale in which to read accents
	phone.chooseFile(name, link.MaxBytes)
	network(true, -1)
	phone.click("button")
	phone.shows("A conexão falhou", "upload-offline")

	network(false, 100_000)
	phone.tapTwice("button")
	phone.await(`document.querySelector("progress").value > 0 && document.querySelector("progress").checkVisibility()`)
	phone.shows("Entregando", "upload-progress")
	network(false, -1)
	w.contains("the page", phone.shows("Arquivo recebido", "upload-done"), name)

	phone.eval(`document.body.innerText = ""`)
	phone.do("Page.reload", `{}`)
	w.contains("the page after a reload", phone.awaitWords("Arquivo recebido"), name)
	w.contains("the preview", c.call("send_message", `{"selector": "Ana Lima", "file": %s}`, link.ID).Preview, name)
}

func TestAnUploadThatIsSentAgain(t *testing.T) {
	w, _ := sender(t)
	s := w.serveHTTP()
	link := s.connect(w.ownerToken(), newProtocol, nil).uploadLink()
	fromBrowser := func(content string) reply {
		body, contentType := w.fileForm(content)
		return s.do(http.MethodPost, link.URL, body, "Content-Type", contentType, "Accept", "text/html")
	}

	// The first attempt is still arriving when the second begins, and is then dropped.
	form, contentType := w.fileForm(string(make([]byte, 1<<16)))
	stalled, drop := io.Pipe()
	first, err := http.NewRequestWithContext(t.Context(), http.MethodPost, link.URL, io.MultiReader(io.LimitReader(form, 1<<15), stalled))
	w.ok(err)
	first.Header.Set("Content-Type", contentType)
	go direct.RoundTrip(first) //nolint:errcheck // it is made to fail
	w.eventually("the first attempt", func() bool {
		_, err := os.Stat(w.inProfile("uploads", link.ID+".lock"))
		return err == nil
	})
	time.AfterFunc(latency, func() { drop.CloseWithError(io.ErrClosedPipe) })
	w.contains("a second tap", fromBrowser("Pintura").body, "Arquivo recebido")

	again := fromBrowser("Outro arquivo")
	w.equal("a form that is sent again", again.status, http.StatusOK)
	w.contains("its page", again.body, "só ele foi guardado")
	w.contains("its page", again.body, ", 7 B")
	w.contains("what curl is told", s.upload(link, "Pintura").body, "is stored")
}
