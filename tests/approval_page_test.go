package tests

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// withBrowser gives later processes a screen, and a browser that notes what it is given and, as real ones do, prints it.
// opened lists the addresses to which it was led.
func (w *world) withBrowser() (opened func() []string) {
	w.Helper()
	dir := w.inHome("bin")
	w.ok(os.MkdirAll(dir, 0o700))
	w.ok(os.WriteFile(filepath.Join(dir, "arguments"), nil, 0o600))
	w.ok(os.WriteFile(filepath.Join(dir, "opened"), nil, 0o600))
	const script = `#!/bin/sh
echo "$1"; echo "$1" >&2; echo "$1" >> '%[1]s/arguments'
sed -n 's/.*http-equiv="refresh" content="0;url=\(.*\)".*/\1/p' "${1#file://}" >> '%[1]s/opened'
`
	w.ok(os.WriteFile(filepath.Join(dir, "xdg-open"), fmt.Appendf(nil, script, dir), 0o700))
	w.env = append(w.env, "DISPLAY=:none", "PATH="+dir+":"+os.Getenv("PATH"))
	return func() []string { return w.browserNotes("opened") }
}

// browserNotes reads a list of the browser's: "arguments" or "opened".
func (w *world) browserNotes(list string) []string {
	w.Helper()
	data, err := os.ReadFile(w.inHome("bin/" + list))
	w.ok(err)
	return strings.Fields(string(data))
}

// openPage confirms an action that needs approval, and returns the entrance that the browser was given.
func (c *client) openPage(action result, opened func() []string) string {
	c.w.Helper()
	before, answer := len(opened()), c.confirm(action)
	c.w.equal("status", answer.Status, "awaiting_approval")
	c.w.contains("the hint", answer.Hint, "browser")
	c.w.eventually("the browser", func() bool { return len(opened()) > before })
	page := opened()[before]
	parsed, err := url.Parse(page)
	c.w.ok(err)
	c.w.equal("host", parsed.Hostname(), "127.0.0.1")
	record, err := os.ReadFile(c.w.inProfile("actions", action.ActionID+".json"))
	c.w.ok(err)
	for where, text := range map[string]string{"the result": answer.raw, "whatsapp_jobs": c.standing(action).raw, "the log": c.stderr.String(), "the record": string(record)} {
		if strings.Contains(text, path.Dir(parsed.Path)[1:]) || strings.Contains(text, parsed.Query().Get("ticket")) || strings.Contains(text, parsed.Host) {
			c.w.Errorf("%s gives the page's address away: %s", where, text)
		}
	}
	return page
}

// approvalTab is a visitor's tab with one action. It keeps the form that it last showed, as a tab that is left open does.
type approvalTab struct {
	*visitor
	name string
}

// askedOnPage confirms an action that needs approval, and follows the browser to it.
func (c *client) askedOnPage(action result, opened func() []string) approvalTab {
	c.w.Helper()
	return c.w.enterApproval(c.openPage(action, opened))
}

func (w *world) enterApproval(entrance string) approvalTab {
	w.Helper()
	v := w.enter(entrance)
	return approvalTab{v, v.last.name}
}

// approvalTab opens an action in another tab of the same browser.
func (v visitor) approvalTab(action result) approvalTab {
	v.w.Helper()
	tab := approvalTab{&v, "approval?id=" + action.ActionID}
	tab.reload()
	return tab
}

func (a approvalTab) reload() string {
	a.w.Helper()
	s := a.get(a.name)
	a.w.equal("the page's status", s.status, http.StatusOK)
	return s.text()
}

var seenField = regexp.MustCompile(`name="seen" value="(\w+)"`)

// answer presses a button, by its value, and returns what the screen then says.
func (a approvalTab) answer(value string) string {
	a.w.Helper()
	s := a.post(a.name, "answer", value, "seen", seenField.FindStringSubmatch(a.last.html)[1])
	a.w.equal("the page's status", s.status, http.StatusOK)
	return s.text()
}

func originOf(page string) string { return strings.Join(strings.SplitN(page, "/", 4)[:3], "/") }

func TestApprovalOnTheLocalPage(t *testing.T) {
	w, _ := sender(t)
	opened := w.withBrowser()
	c := w.serve("--verbose")
	action := c.prepare(strangerPhone, `Veja <script>alert(1)</script> & "isto"`)
	page := c.askedOnPage(action, opened)
	w.equal("the screen", page.name, "approval?id="+action.ActionID)
	for _, part := range []string{"55 11 90000-0022", "Carla", "Veja &lt;script&gt;alert(1)&lt;/script&gt; &amp; &#34;isto&#34;", "(texto, ", "Primeiro contato"} {
		w.contains("the page", page.last.html, part)
	}
	w.contains("the policy", page.last.header.Get("Content-Security-Policy"), "default-src 'none'")
	w.contains("the policy", page.last.header.Get("Content-Security-Policy"), "frame-ancestors 'none'")

	origin, address := originOf(page.folder), page.folder+page.name
	seen := "seen=" + seenField.FindStringSubmatch(page.last.html)[1]
	keyed := seen + "&key=" + page.key()
	yes := keyed + "&answer=yes"
	for name, tc := range map[string]struct {
		// form makes it a POST. An empty host is the address's own.
		address, form, origin, host string
		lacksCookie                 bool
		want                        int
	}{
		"no secret":             {address: origin + "/", want: http.StatusNotFound},
		"the action's ID":       {address: origin + "/" + page.name, form: yes, origin: origin, want: http.StatusNotFound},
		"reading, another host": {address: address, host: "rebound.invalid", want: http.StatusForbidden},
		"another host":          {address: address, form: yes, origin: "http://rebound.invalid", host: "rebound.invalid", want: http.StatusForbidden},
		"another origin":        {address: address, form: yes, origin: "http://other.invalid", want: http.StatusForbidden},
		"an opaque origin":      {address: address, form: yes, origin: "null", want: http.StatusForbidden},
		"no origin":             {address: address, form: yes, want: http.StatusForbidden},
		"no cookie":             {address: address, form: yes, origin: origin, lacksCookie: true, want: http.StatusUnauthorized},
		"no key":                {address: address, form: seen + "&answer=yes", origin: origin, want: http.StatusForbidden},
		"no answer":             {address: address + "&answer=yes", form: keyed, origin: origin, want: http.StatusUnprocessableEntity},
		"a link":                {address: address + "&" + yes, want: http.StatusOK},
	} {
		method, client := http.MethodGet, *page.client
		if tc.form != "" {
			method = http.MethodPost
		}
		if tc.lacksCookie {
			client.Jar = nil
		}
		r, err := http.NewRequestWithContext(w.Context(), method, tc.address, strings.NewReader(tc.form))
		w.ok(err)
		r.Host = tc.host
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		if tc.origin != "" {
			r.Header.Set("Origin", tc.origin)
		}
		response, err := client.Do(r)
		w.ok(err)
		response.Body.Close()
		w.equal(name, response.StatusCode, tc.want)
	}
	w.equal("after those", c.confirm(action).Status, "awaiting_approval")

	unwanted := c.prepare(strangerPhone, "outra")
	unwantedPage := c.askedOnPage(unwanted, opened)
	otherTab := unwantedPage.approvalTab(unwanted)
	w.contains("the page after a yes", page.answer("yes"), "Permitido. Volte ao assistente e peça que ele confirme.")
	w.equal("frames on approval alone", w.frames(), 0)
	w.equal("the other action", c.confirm(unwanted).Status, "awaiting_approval")
	w.equal("after approval", c.confirm(action).Status, "sent")
	w.contains("the history", c.history(action), "approved on the local page local user ")

	unwantedPage.answer("no")
	w.contains("a yes after a no", otherTab.answer("yes"), "não mudou nada. Veja como ficou o pedido. Cancelado")
	w.equal("declined", fmt.Sprint(c.confirm(unwanted).Status, w.frames()), "cancelled1")
}

func TestAModelCannotBuryTheScreenInPages(t *testing.T) {
	w, _ := sender(t)
	opened := w.withBrowser()
	c := w.serve()
	pages := 0
	for i := range 7 {
		action := c.prepare(strangerPhone, fmt.Sprint(i))
		c.confirm(action)
		if strings.Contains(c.confirm(action).Hint, "browser") {
			pages++
		}
	}
	w.equal("actions with a page", pages, 5)
	w.eventually("the browser", func() bool { return len(opened()) >= 5 })
	w.equal("tabs", len(opened()), 5)
}
