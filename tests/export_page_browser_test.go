package tests

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

func (b *tab) holdLikeAPhone() {
	b.do("Emulation.setDeviceMetricsOverride", `{"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": true}`)
}

func (b *tab) preferScheme(scheme string) {
	b.do("Emulation.setEmulatedMedia", `{"features": [{"name": "prefers-color-scheme", "value": %s}]}`, scheme)
}

// printedPages gives the text of each page that the browser would print.
func (b *tab) printedPages() []string {
	dir := os.Getenv("WAMCP_TEST_SCREENSHOTS")
	if dir == "" {
		dir = b.w.TempDir()
	}
	path := filepath.Join(dir, "export-printed.pdf")
	b.w.ok(os.WriteFile(path, b.do("Page.printToPDF", `{}`).Data, 0o600))
	return strings.Split(b.w.poppler("pdftotext", "-layout", path, "-"), "\f")
}

func TestAnExportedPageSuitsAPhone(t *testing.T) {
	chromium := findChromium(t)
	var wide bytes.Buffer
	if err := png.Encode(&wide, image.NewGray(image.Rect(0, 0, 1200, 500))); err != nil {
		t.Fatal(err)
	}
	messages := []sandbox.Message{{ID: "FIRST", Text: "A ata está em *https://exemplo.test/ata?a=1&b=2*, ou (www.exemplo.test/a_(b)). " +
		"Não: javascript:alert(1) file:///ata https://banco.test@golpe.test ana@www.exemplo.test"}}
	for n := range 30 {
		photo := [][]byte{sidewaysPhoto(), wide.Bytes(), []byte("a damaged photo")}[n%3]
		messages = append(messages, sandbox.Message{Media: &sandbox.Media{Kind: sandbox.Image, Data: photo}})
	}
	messages = append(messages, sandbox.Message{ReplyTo: "FIRST", Text: "Obrigado"})
	messages = append(messages, longMessages(2)...)
	for i := range messages {
		messages[i].Sender = memberPhone(i)
	}
	w, _ := bigGroup(t, messages...)
	dir := t.TempDir()
	w.run("export", "Moradores", "--participants", "all", "-o", filepath.Join(dir, "grupo.html"))

	// Pictures come only when the test lets them, as on the slowest of connections.
	arrive, files := make(chan struct{}), http.FileServer(http.Dir(dir))
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "_media/") {
			select {
			case <-arrive:
			case <-r.Context().Done():
			}
		}
		files.ServeHTTP(rw, r)
	}))
	t.Cleanup(server.Close)
	b := w.newTab(chromium)
	b.holdLikeAPhone()
	b.do("Page.navigate", `{"url": %s}`, server.URL+"/grupo.html")
	w.eventually("the page", func() bool { return b.eval(`document.readyState != "loading" && document.images.length`) == "30" })
	w.equal("a header of about one screen", b.eval(`n1.getBoundingClientRect().top < 1.25 * innerHeight`), "true")
	w.equal("the page's width", b.eval(`document.documentElement.scrollWidth`), "360")
	w.contains("the last member", b.eval(`document.querySelector(document.querySelector("header a").hash).innerText`), memberPhone(118))
	w.equal("links", b.eval(`[...document.querySelectorAll(".text a")].map(a => a.href + " " + a.relList.contains("noreferrer"))`),
		"https://exemplo.test/ata?a=1&b=2 true,https://www.exemplo.test/a_%28b%29 true")

	const place = `Math.round(document.querySelector("blockquote a").getBoundingClientRect().top)`
	height := b.eval(`document.body.offsetHeight`)
	b.click("blockquote a")
	w.eventually("the message answered", func() bool { return b.eval(`location.hash`) == "#n1" })
	b.eval(`[...document.images].forEach(i => i.loading = "eager")`)
	close(arrive)
	b.await(`[...document.images].every(i => i.complete)`)
	w.equal("the page's height with its pictures", b.eval(`document.body.offsetHeight`), height)
	w.equal("an upright photo", b.eval(`[document.images[0].width, document.images[0].height]`), "160,320")
	b.photograph("export-phone-first")
	b.eval(`history.back()`)
	b.await(`location.hash == "" && Math.abs(` + place + `) <= 1`)

	const isDark = `getComputedStyle(document.body).backgroundColor.match(/\d+/g).every(c => c < 60)`
	b.preferScheme("light")
	w.equal("dark by day", b.eval(isDark), "false")
	b.eval(`scrollTo(0, 0)`)
	b.photograph("export-phone")
	b.preferScheme("dark")
	w.equal("dark by night", b.eval(isDark), "true")
	b.photograph("export-phone-dark")
}

func TestAPrintedPageStrandsNoDayHeading(t *testing.T) {
	chromium := findChromium(t)
	w := newWorld(t, sandbox.Options{})
	var chat strings.Builder
	for day := range 56 {
		lines := 1 + day*7%23
		if day == 30 {
			lines = 80 // more than a page
		}
		fmt.Fprintf(&chat, "%02d/%02d/2025 09:00 - Lúcia: %s", 1+day%28, 3+day/28, strings.Repeat("um item\n", lines))
	}
	w.importFile(w.saveExport("Conversa do WhatsApp com Lúcia.txt", []byte(chat.String())))
	path := filepath.Join(t.TempDir(), "lucia.html")
	w.run("export", "Lúcia", "-o", path)
	b := w.newTab(chromium)
	b.preferScheme("dark")
	b.open("file://" + path)
	pages := b.printedPages()
	w.equal("enough pages to tell", len(pages) > 10, true)
	for n, page := range pages {
		w.equal(fmt.Sprint("the heading that ends page ", n+1), regexp.MustCompile(`\d+ de \S+ de 2025\s*$`).FindString(page), "")
	}
	b.do("Emulation.setEmulatedMedia", `{"media": "print", "features": [{"name": "prefers-color-scheme", "value": "dark"}]}`)
	w.equal("ink on paper", b.eval(`getComputedStyle(document.body).color`), "rgb(18, 25, 31)")
}

func TestExportedVolumesLinkToEachOther(t *testing.T) {
	chromium := findChromium(t)
	w, c := chatWithAna(t, longMessages(30)...)
	b := w.newTab(chromium)
	b.holdLikeAPhone()
	renamed := filepath.Join(t.TempDir(), `obra: 50% & "ação" #1.HTML`)
	for _, export := range []result{
		c.export(`{"selector": "Ana", "format": "html", "max_part_mb": 0.02}`),
		as[result](w, w.run("export", "Ana", "--max-part-mb", "0.02", "-o", renamed)),
	} {
		w.run("verify", export.Files[0].Path)
		volumes := export.Files[:len(export.Files)-1]
		w.equal("several volumes", len(volumes) > 2, true)
		shows := func(volume file) {
			w.equal("it fits", volume.Bytes <= 20_000, true)
			b.await(request(`decodeURIComponent(location.pathname) == %s && document.querySelector("article")`, volume.Path))
		}
		b.do("Page.navigate", `{"url": %s}`, (&url.URL{Scheme: "file", Path: volumes[0].Path}).String())
		shows(volumes[0])
		w.equal("a volume before the first", b.eval(`document.querySelector("[rel=prev]")`), "null")
		for _, volume := range volumes[1:] {
			b.click("main + nav [rel=next]")
			shows(volume)
		}
		w.equal("a volume after the last", b.eval(`document.querySelector("[rel=next]")`), "null")
		b.click("[rel=prev]")
		shows(volumes[len(volumes)-2])
	}
	b.photograph("export-volume")
}
