// Package page holds what all of wamcp's web pages share: the frame with its style, the response headers,
// and the server for pages that only this computer may see.
package page

import (
	"bytes"
	"crypto/rand"
	_ "embed"
	"html/template"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/text"
)

var (
	//go:embed frame.html
	frame string
	//go:embed gone.html
	gonePage Template
)

// Template is the source of a page. It defines "title" and "body", and may define "head" and "script".
// It can call these functions:
//
//   - T words a [text.Message] in the page's language.
//   - Nonce is the value that a script tag needs in order to run.
type Template string

// Renderer answers requests with pages.
type Renderer struct {
	// Language is called for each page, since the owner can change it.
	Language func() (domain.Language, error)
	Log      *slog.Logger
}

// Show answers with a page, whose dot is data. The template is parsed here: pages are rare, and start-up must be quick.
func (r Renderer) Show(w http.ResponseWriter, status int, source Template, data any) {
	var body bytes.Buffer
	nonce := rand.Text()
	lang, err := r.Language()
	if err == nil {
		framed := template.Must(template.New("page").Funcs(functions(lang, nonce)).Parse(frame))
		err = template.Must(framed.Parse(string(source))).Execute(&body, data)
	}
	if err != nil {
		r.Fail(w, err)
		return
	}
	if strings.Contains(string(source), "{{Nonce}}") {
		// The page may run its own script, and that script may call the page's server.
		w.Header().Set(policyHeader, w.Header().Get(policyHeader)+"; connect-src 'self'; script-src 'nonce-"+nonce+"'")
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // fails only if the browser has gone
}

func functions(lang domain.Language, nonce string) template.FuncMap {
	return template.FuncMap{
		"Lang":  func() domain.Language { return lang },
		"Nonce": func() string { return nonce },
		"T":     func(message text.Message, args ...any) string { return text.T(lang, message, args...) },
	}
}

// Gone gives the same answer for a link that is spent, forged or mistyped.
func (r Renderer) Gone(w http.ResponseWriter) { r.Show(w, http.StatusNotFound, gonePage, nil) }

// Fail logs an internal error, and gives the client no detail of it.
func (r Renderer) Fail(w http.ResponseWriter, err error) {
	r.Log.Error("an HTTP request failed", "error", err)
	http.Error(w, "wamcp failed; its log says why", http.StatusInternalServerError)
}

// Wanted reports whether a request comes from a person's browser. A program is answered with JSON.
func Wanted(r *http.Request) bool { return strings.Contains(r.Header.Get("Accept"), "text/html") }

// ServeLoopback serves routes on a free port of 127.0.0.1, which is the server's Addr, until the server is closed.
// Every user of the computer can reach it, so its routes must start with a secret.
func ServeLoopback(routes http.Handler) (*http.Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	server := &http.Server{Addr: listener.Addr().String(), Handler: WithHeaders(routes), ReadHeaderTimeout: 10 * time.Second}
	go server.Serve(listener) //nolint:errcheck // it always ends with an error
	return server, nil
}
