package local

import (
	"bytes"
	"crypto/rand"
	_ "embed"
	"html/template"
	"net/http"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/phone"
	"wamcp/domain/text"
	"wamcp/exports/wording"
)

var (
	//go:embed frame.html
	framePage page.Template
	//go:embed icons.html
	icons page.Template
)

// Render answers with a screen, whose dot is data. Its sources define "title" and "body", and may define "heading",
// which replaces the title at the top. They can use {{template "icon" NAME}} and the functions below.
// They are parsed here, which takes a millisecond or two and keeps the program's start free of it.
func (r *Request) Render(section Section, data any, sources ...page.Template) error {
	return r.render(http.StatusOK, "frame", section, data, sources...)
}

// RenderPart answers with one template of the sources and no frame, for a live part that names a route in data-from.
func (r *Request) RenderPart(name string, data any, sources ...page.Template) error {
	return r.render(http.StatusOK, name, NoSection, data, sources...)
}

func (r *Request) render(status int, name string, section Section, data any, sources ...page.Template) error {
	templates := template.New("").Funcs(r.functions(section))
	for _, source := range append([]page.Template{framePage, icons}, sources...) {
		if _, err := templates.Parse(string(source)); err != nil {
			return err
		}
	}
	var body bytes.Buffer
	if err := templates.ExecuteTemplate(&body, name, data); err != nil {
		return err
	}
	r.W.Header().Set("Content-Type", "text/html; charset=utf-8")
	r.W.WriteHeader(status)
	_, _ = body.WriteTo(r.W) // fails only if the browser has gone
	return nil
}

func (r *Request) functions(section Section) template.FuncMap {
	key := r.site.formKey + "." + rand.Text()
	return template.FuncMap{
		"T":     r.T,
		"Words": func() wording.Words { return r.Words },
		"When":  r.When,
		"Date":  func(t time.Time) string { return r.Words.Date(t.In(r.Zone)) },
		"Size":  r.Size,
		"Phone": phone.Readable,
		"Name":  r.Name,
		// Say words a service's advice, Translate a sentence that it has stored, and Explain an error.
		"Say":       r.Voice.Say,
		"Translate": r.Voice.Translate,
		"Explain":   r.Explain,
		"Sentence":  Sentence,
		// Clean and OneLine are for what other people wrote.
		"Clean":   text.Clean,
		"OneLine": text.OneLine,
		"Key": func() template.HTML {
			return template.HTML(`<input type="hidden" name="` + keyField + `" value="` + key + `">`)
		},
		"KeyValue": func() string { return key },
		"Frame":    func() frame { return r.frame(section) },
	}
}

// Size words a number of bytes: "1,2 MB".
func (r *Request) Size(bytes int64) string {
	size := humanize.Bytes(uint64(max(bytes, 0)))
	if r.Language != domain.English {
		return strings.Replace(size, ".", ",", 1)
	}
	return size
}

// Name words the name of a chat or a person, on one line. It may be a number, or empty.
func (r *Request) Name(name string) string {
	return r.Words.Name(phone.Readable(text.OneLine(name)))
}
