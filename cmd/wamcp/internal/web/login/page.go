package login

import (
	"bytes"
	"crypto/rand"
	_ "embed"
	"html/template"
	"net/http"
	"strings"
	"sync"

	"wamcp/domain"
	"wamcp/domain/account"
)

// Policy is the Content-Security-Policy of all that is served over HTTP.
// form-action is left out because it also governs the redirect from the consent page to a client.
const Policy = "default-src 'none'; img-src 'self'; media-src 'self'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'"

// WantsPage tells a person's browser from a program, which is answered with JSON.
func WantsPage(r *http.Request) bool { return strings.Contains(r.Header.Get("Accept"), "text/html") }

//go:embed frame.html
var frameHTML string

// Page is a template that defines "title" and "body", for the frame that all pages share.
type Page func() *template.Template

// NewPage parses text when the page is first shown. Its dot has Lang, and Data as given to [Page.Show].
// It may define "script" too, which runs only if its tag has the dot's Nonce.
func NewPage(text string) Page {
	return sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(frameHTML + text)) })
}

// Show answers with the page, in the owner's language.
func (p Page) Show(w http.ResponseWriter, a *account.Account, status int, data any) {
	var page bytes.Buffer
	nonce := rand.Text()
	settings, err := a.Settings()
	if err == nil {
		err = p().Execute(&page, struct {
			Lang    domain.Language
			Data    any
			Command string // it has the owner's paths, so it is only for pages behind the password
			Nonce   string
		}{settings.Language, data, a.Command, nonce})
	}
	if err != nil {
		Fail(w, a, err)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", Policy+"; connect-src 'self'; script-src 'nonce-"+nonce+"'")
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // a browser that has left needs no page
}

var gonePage = NewPage(`{{define "title"}}{{.Lang.Pick "Este link não vale mais" "This link no longer works"}}{{end}}
{{define "body"}}<p>{{.Lang.Pick "Ele expirou, já foi usado ou foi copiado pela metade. Volte ao assistente e comece de novo."
  "It has expired, has been used or was not copied whole. Go back to the assistant and start again."}}</p>{{end}}`)

// Gone answers alike for a link that is spent, forged or mistyped.
func Gone(w http.ResponseWriter, a *account.Account) { gonePage.Show(w, a, http.StatusNotFound, nil) }

// Fail logs an error of ours, and tells whoever asked nothing about it.
func Fail(w http.ResponseWriter, a *account.Account, err error) {
	a.Log.Error("an HTTP request failed", "error", err)
	http.Error(w, "wamcp failed; its log says why", http.StatusInternalServerError)
}
