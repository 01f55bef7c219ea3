package tests

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"regexp"
	"strings"

	"wamcp/tests/need"
)

// openWamcp runs `wamcp open`, and returns the address to which it led the browser. That address works once.
func (w *world) openWamcp(flags ...string) (p *process, entrance string) {
	w.Helper()
	opened := w.withBrowser()
	p = w.start(append([]string{"open"}, flags...)...)
	w.eventually("the browser", func() bool { return len(opened()) > 0 })
	return p, opened()[0]
}

// folderOf is the address of the page that an entrance leads into. A screen's name goes after it.
func folderOf(entrance string) string { return entrance[:strings.LastIndex(entrance, "/")+1] }

// visitor uses the local page as a browser without script does, which is quicker than Chromium.
type visitor struct {
	w      *world
	client *http.Client
	folder string
	// last is the screen that was last shown, whose key the next form carries.
	last screen
}

// screen is what a request ended on, after any redirects.
type screen struct {
	status int
	// name is the address within the folder, such as "chat?id=…".
	name, html string
	header     http.Header
}

var (
	tags    = regexp.MustCompile(`<[^>]*>`)
	formKey = regexp.MustCompile(`[A-Z2-7]{26}\.[A-Z2-7]{26}`)
)

// text is what the screen says, with single spaces.
func (s screen) text() string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(s.html, " "))), " ")
}

// enter follows an entrance.
func (w *world) enter(entrance string) *visitor {
	w.Helper()
	jar, err := cookiejar.New(nil)
	w.ok(err)
	v := &visitor{w: w, client: &http.Client{Jar: jar, Timeout: patience, Transport: &http.Transport{}}, folder: folderOf(entrance)}
	w.Cleanup(v.client.CloseIdleConnections)
	v.get(strings.TrimPrefix(entrance, v.folder))
	return v
}

// visitPage runs `wamcp open`, and goes in.
func (w *world) visitPage(flags ...string) *visitor {
	w.Helper()
	_, entrance := w.openWamcp(flags...)
	return w.enter(entrance)
}

func (v *visitor) get(name string) screen {
	v.w.Helper()
	return v.do(http.MethodGet, name, "", nil)
}

// key is that of the forms on the last screen.
func (v *visitor) key() string { return formKey.FindString(v.last.html) }

// post sends a form of the last screen, whose fields are given as name, value, name, value.
func (v *visitor) post(name string, fields ...string) screen {
	v.w.Helper()
	form := url.Values{"key": {v.key()}}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return v.do(http.MethodPost, name, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()))
}

func (v *visitor) do(method, name, contentType string, body io.Reader) screen {
	v.w.Helper()
	request, err := http.NewRequest(method, v.folder+name, body)
	v.w.ok(err)
	if method == http.MethodPost {
		request.Header.Set("Origin", originOf(v.folder))
		request.Header.Set("Content-Type", contentType)
	}
	response, err := v.client.Do(request)
	v.w.ok(err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	v.w.ok(err)
	s := screen{response.StatusCode, strings.TrimPrefix(response.Request.URL.String(), v.folder), string(content), response.Header}
	if formKey.MatchString(s.html) {
		v.last = s
	}
	return s
}

// awaitText asks for a screen until it says words.
func (v *visitor) awaitText(name, words string) (s screen) {
	v.w.Helper()
	v.w.eventually(name+" to say "+words, func() bool {
		s = v.get(name)
		return strings.Contains(s.text(), words)
	})
	return s
}

// pageTab is the local page in Chromium.
type pageTab struct {
	*tab
	folder string
}

// enterInBrowser follows an entrance in a new Chromium, with a wide window.
func (w *world) enterInBrowser(chromium, entrance string) *pageTab {
	w.Helper()
	b := &pageTab{w.newTab(chromium), folderOf(entrance)}
	b.resize(wideWindow)
	b.do("Page.navigate", `{"url": %s}`, entrance)
	b.await(`document.querySelector("main")`)
	return b
}

// goTo opens a screen, such as "chats".
func (b *pageTab) goTo(name string) {
	b.w.Helper()
	b.eval(`window.isLeft = true`)
	b.do("Page.navigate", `{"url": %s}`, b.folder+name)
	b.await(`!window.isLeft && document.querySelector("main")`)
}

// sees waits until words are on screen.
func (b *pageTab) sees(words string) {
	b.w.Helper()
	b.await(request(`document.body.innerText.includes(%s)`, words))
}

// press clicks, once it is there and enabled, the first visible button, link, label or summary whose text has words.
func (b *pageTab) press(words string) {
	b.w.Helper()
	var at string
	b.w.eventually("something to press that says "+words, func() bool {
		at = b.eval(request(`(e => { if (!e || e.disabled || document.readyState != "complete") return ""; e.scrollIntoView({block: "center"}); const r = e.getClientRects()[0];
			return JSON.stringify([r.x + r.width/2, r.y + r.height/2]) })([...document.querySelectorAll("main :is(button, a, label, summary)"), ...document.querySelectorAll("nav :is(button, a)")]
			.find(e => e.checkVisibility() && e.innerText.includes(%s)))`, words))
		return at != ""
	})
	b.clickAt(as[[2]float64](b.w, at))
	b.await(`typeof latestWay == "undefined"`) // a link first asks whether wamcp is there
}

// fill replaces what is in a field, as typing does.
func (b *pageTab) fill(selector, text string) {
	b.w.Helper()
	b.await(request(`document.querySelector(%s)`, selector))
	b.eval(request(`(e => { e.focus(); e.select() })(document.querySelector(%s))`, selector))
	b.do("Input.insertText", `{"text": %s}`, text)
}

const (
	wideWindow   = 1200
	narrowWindow = 360
)

func (b *pageTab) resize(width int) {
	b.w.Helper()
	b.do("Emulation.setDeviceMetricsOverride", `{"width": %s, "height": 800, "deviceScaleFactor": 1, "mobile": false}`, width)
}

// axeSource is where `npm ci` in tests/interop puts axe-core.
const axeSource = "interop/node_modules/axe-core/axe.min.js"

// inspect checks the screen as it stands, wide in light and narrow in dark: it must not scroll to the side, and axe-core must find
// nothing serious. If WAMCP_TEST_SCREENSHOTS names a folder, it also does the other two, and saves each as NAME-THEME-WIDTH.png.
func (b *pageTab) inspect(name string) {
	b.w.Helper()
	axe, err := os.ReadFile(axeSource)
	if err != nil {
		need.Missing(b.w.TB, "axe-core is not installed; run npm ci in tests/interop")
	}
	type look struct {
		theme, name string
		width       int
	}
	looks := []look{{"dark", "narrow", narrowWindow}, {"light", "wide", wideWindow}}
	if os.Getenv("WAMCP_TEST_SCREENSHOTS") != "" {
		looks = append([]look{{"light", "narrow", narrowWindow}, {"dark", "wide", wideWindow}}, looks...)
	}
	b.await(`!document.querySelector("main [aria-busy]")`)
	if b.eval(`typeof axe`) == "undefined" {
		b.do("Runtime.evaluate", `{"expression": %s}`, string(axe)+";undefined")
	}
	for _, l := range looks {
		what := name + "-" + l.theme + "-" + l.name
		b.do("Emulation.setEmulatedMedia", `{"features": [{"name": "prefers-color-scheme", "value": %s}]}`, l.theme)
		b.resize(l.width)
		b.w.equal(what+" scrolls to the side", b.eval(`document.documentElement.scrollWidth > document.documentElement.clientWidth`), "false")
		findings := b.do("Runtime.evaluate", `{"awaitPromise": true, "expression": %s}`, `axe.run({resultTypes: ["violations"], preload: false}).then(r => "found: " + r.violations
			.filter(v => ["serious", "critical"].includes(v.impact)).map(v => v.id + " at " + v.nodes.map(n => n.target).join(", ")).join("; "))`)
		b.w.equal("axe-core on "+what, findings.Result.Value, "found: ")
		b.photographWhole(what, l.width)
	}
}

// photographWhole is [tab.photograph] of the whole screen, up to a height at which it can still be read.
func (b *pageTab) photographWhole(name string, width int) {
	b.w.Helper()
	if os.Getenv("WAMCP_TEST_SCREENSHOTS") == "" {
		return
	}
	height := as[int](b.w, b.eval(`Math.min(document.documentElement.scrollHeight, 2400)`))
	b.do("Emulation.setDeviceMetricsOverride", `{"width": %s, "height": %s, "deviceScaleFactor": 1, "mobile": false}`, width, height)
	b.photograph(name)
	b.resize(width)
}
