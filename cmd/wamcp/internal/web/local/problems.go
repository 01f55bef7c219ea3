package local

import (
	_ "embed"
	"errors"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/phone"
	"wamcp/domain/text"
)

//go:embed problem.html
var problemPage page.Template

// problem is a refusal as the person reads it.
type problem struct {
	Message string `json:"message,omitempty"`
	Hint    string `json:"hint,omitempty"`
	// Field is the id of the field at which the script shows it, if it is about one.
	Field string `json:"field,omitempty"`
}

// refusal is an error that a screen has worded itself.
type refusal string

func (r refusal) Error() string { return string(r) }

// Refusal is an error in the person's language, for input that a screen cannot use.
func (r *Request) Refusal(message text.Message, args ...any) error {
	return refusal(r.T(message, args...))
}

// fieldError is an error about one field of a form.
type fieldError struct {
	error
	id string
}

func (e fieldError) Unwrap() error { return e.error }

// AtField has an error shown at the field with an id, which stands in an element of the class "field".
func AtField(id string, err error) error { return fieldError{err, id} }

// Explain words an error and its next step, for a screen that shows it among other things.
func (r *Request) Explain(err error) string {
	p := r.problemOf(err)
	return strings.TrimSpace(p.Message + " " + p.Hint)
}

func (r *Request) problemOf(err error) problem {
	if worded, ok := errors.AsType[refusal](err); ok {
		return problem{Message: string(worded)}
	}
	known := r.Voice.Error(err)
	p := problem{Message: Sentence(text.OneLine(known.Message)), Hint: text.OneLine(known.Hint)}
	var names []string
	for _, candidate := range known.Candidates {
		names = append(names, strings.TrimSpace(text.OneLine(candidate.Name)+" "+phone.Readable(candidate.Phone)))
	}
	if len(names) > 0 {
		p.Hint = r.T("It could be: %s.", strings.Join(names, "; "))
	}
	return p
}

// Sentence gives a phrase, such as an error's, a capital and a full stop.
func Sentence(phrase string) string {
	if phrase == "" {
		return ""
	}
	if !strings.ContainsAny(phrase[len(phrase)-1:], ".?!") {
		phrase += "."
	}
	if strings.HasPrefix(phrase, "wamcp") {
		return phrase
	}
	first, size := utf8.DecodeRuneInString(phrase)
	return string(unicode.ToUpper(first)) + phrase[size:]
}

// fail answers with an error.
func (r *Request) fail(err error) {
	_, isWorded := errors.AsType[refusal](err)
	status := http.StatusUnprocessableEntity
	switch code := domain.AsError(err).Code; {
	case isWorded:
	case code == domain.NotFound:
		status = http.StatusNotFound
	case code == domain.Internal:
		status = http.StatusInternalServerError
		if r.Context().Err() == nil {
			r.site.cfg.Log.Error("the local page failed", "error", err)
		}
	}
	p := r.problemOf(err)
	if at, isAtField := errors.AsType[fieldError](err); isAtField {
		p.Field = at.id
	}
	r.refuse(status, p)
}

func (r *Request) refuseVisit() {
	r.refuse(http.StatusUnauthorized, problem{
		Message: r.T("This visit has expired."),
		Hint:    r.T("To get in, open wamcp again, or ask your assistant to open wamcp's page."),
	})
}

func (r *Request) refuse(status int, p problem) {
	if r.Header.Get(byScript) != "" {
		page.WriteJSON(r.W, status, answer{problem: p})
		return
	}
	section := NoSection
	if r.visit == nil {
		section = Outside
	}
	view := struct {
		problem
		IsInside, WasForm bool
	}{p, r.visit != nil, r.Method == http.MethodPost}
	if err := r.render(status, "frame", section, view, problemPage); err != nil {
		http.Error(r.W, p.Message, status)
	}
}
