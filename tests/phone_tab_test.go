package tests

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"time"
)

// latency is that of a poor mobile connection.
const latency = 400 * time.Millisecond

// newPhone returns a tab with a phone's screen.
func (w *world) newPhone(chromium string) *tab {
	w.Helper()
	b := w.newTab(chromium)
	b.do("Emulation.setDeviceMetricsOverride", `{"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": true}`)
	return b
}

// serveFarAway starts a server with OAuth, behind a proxy that a browser can reach and that answers each form late.
func (w *world) serveFarAway() *site {
	w.Helper()
	front := httptest.NewUnstartedServer(nil)
	s := w.servePublic("http://" + front.Listener.Addr().String())
	front.Config.Handler = &httputil.ReverseProxy{
		Rewrite: func(*httputil.ProxyRequest) {}, Transport: proxy{site: s},
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) {}, // the browser has dropped the request
		ModifyResponse: func(r *http.Response) error {
			if r.Request.Method == http.MethodPost {
				time.Sleep(latency)
			}
			return nil
		},
	}
	front.Start()
	w.Cleanup(front.Close)
	return s
}

// shows waits for words, checks that the page needs no scrolling to the side, and returns all that it says.
func (b *tab) shows(words, photograph string) string {
	b.w.Helper()
	var screen, tooWide string
	b.w.eventually(words, func() bool { // one look for all three, since a page may be half loaded or reload itself
		look := b.eval(`document.readyState != "complete" ? "" : (document.documentElement.scrollWidth > 360) + " " + document.body.innerText`)
		tooWide, screen, _ = strings.Cut(look, " ")
		return strings.Contains(screen, words)
	})
	b.w.equal(photograph+" is wider than a phone", tooWide, "false")
	b.photograph(photograph)
	return screen
}

// tapTwice taps again before the answer to the first tap can have come.
func (b *tab) tapTwice(selector string) {
	b.w.Helper()
	at := b.middleOf(selector)
	b.clickAt(at)
	time.Sleep(latency / 2)
	b.clickAt(at)
}

func (b *tab) pressEnter() {
	b.w.Helper()
	b.do("Input.dispatchKeyEvent", `{"type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 13, "text": "\r"}`)
}

func (b *tab) logIn() {
	b.w.Helper()
	b.await(`document.querySelector("#password")`)
	b.click("#password")
	b.do("Input.insertText", `{"text": %s}`, ownerPassword)
	b.pressEnter()
}
