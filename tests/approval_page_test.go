package tests

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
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

// openPage confirms an action that needs approval, and returns the address that the browser was given.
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
		if strings.Contains(text, strings.Trim(parsed.Path, "/")) || strings.Contains(text, parsed.Host) {
			c.w.Errorf("%s gives the page's address away: %s", where, text)
		}
	}
	return page
}

type visit struct {
	// form makes it a POST. An empty host is the address's own.
	address, form, origin, host string
}

func (w *world) visit(v visit) (status int, header http.Header, body string) {
	w.Helper()
	method := http.MethodGet
	if v.form != "" {
		method = http.MethodPost
	}
	r, err := http.NewRequestWithContext(w.Context(), method, v.address, strings.NewReader(v.form))
	w.ok(err)
	r.Host = v.host
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if v.origin != "" {
		r.Header.Set("Origin", v.origin)
	}
	response, err := http.DefaultClient.Do(r)
	w.ok(err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	w.ok(err)
	return response.StatusCode, response.Header, string(data)
}

func originOf(page string) string { return strings.Join(strings.SplitN(page, "/", 4)[:3], "/") }

func TestApprovalOnTheLocalPage(t *testing.T) {
	w, _ := sender(t)
	opened := w.withBrowser()
	c := w.serve("--verbose")
	action := c.prepare(strangerPhone, `Veja <script>alert(1)</script> & "isto"`)
	page := c.openPage(action, opened)
	origin := originOf(page)

	status, header, body := w.visit(visit{address: page})
	w.equal("status", status, http.StatusOK)
	for _, part := range []string{strangerPhone, "Carla", "Veja &lt;script&gt;alert(1)&lt;/script&gt; &amp; &#34;isto&#34;", "(texto, ", "Primeiro contato"} {
		w.contains("the page", body, part)
	}
	w.contains("the policy", header.Get("Content-Security-Policy"), "default-src 'none'")
	w.contains("the policy", header.Get("Content-Security-Policy"), "frame-ancestors 'none'")

	for name, tc := range map[string]struct {
		visit
		want int
	}{
		"no secret":             {visit{address: origin + "/"}, http.StatusNotFound},
		"the action's ID":       {visit{address: origin + "/" + action.ActionID + "/", form: "answer=yes", origin: origin}, http.StatusNotFound},
		"reading, another host": {visit{address: page, host: "rebound.invalid"}, http.StatusForbidden},
		"another host":          {visit{address: page, form: "answer=yes", origin: "http://rebound.invalid", host: "rebound.invalid"}, http.StatusForbidden},
		"another origin":        {visit{address: page, form: "answer=yes", origin: "http://other.invalid"}, http.StatusForbidden},
		"an opaque origin":      {visit{address: page, form: "answer=yes", origin: "null"}, http.StatusForbidden},
		"no origin":             {visit{address: page, form: "answer=yes"}, http.StatusForbidden},
		"no answer":             {visit{address: page + "?answer=yes", form: "other=yes", origin: origin}, http.StatusBadRequest},
		"a link":                {visit{address: page + "?answer=yes"}, http.StatusOK},
	} {
		status, _, _ := w.visit(tc.visit)
		w.equal(name, status, tc.want)
	}
	w.equal("after those", c.confirm(action).Status, "awaiting_approval")

	unwanted := c.prepare(strangerPhone, "outra")
	unwantedPage := c.openPage(unwanted, opened)
	_, _, body = w.visit(visit{address: page, form: "answer=yes", origin: origin})
	w.contains("the page after a yes", body, "Permitido")
	w.equal("frames on approval alone", w.frames(), 0)
	w.equal("the other action", c.confirm(unwanted).Status, "awaiting_approval")
	w.equal("after approval", c.confirm(action).Status, "sent")
	w.contains("the history", c.history(action), "approved on the local page local user ")

	w.visit(visit{address: unwantedPage, form: "answer=no", origin: origin})
	_, _, body = w.visit(visit{address: unwantedPage, form: "answer=yes", origin: origin})
	w.contains("a yes after a no", body, "Cancelado")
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
