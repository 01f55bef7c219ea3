package exports

import (
	"cmp"
	"context"
	_ "embed"
	"html/template"
	"io"
	"strings"
	"sync"

	"wamcp/domain"
	"wamcp/exports/markup"
	"wamcp/exports/wording"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string

	pageTemplate = sync.OnceValue(func() *template.Template {
		functions := template.FuncMap{"passages": passages, "voters": wording.Voters, "oneLine": oneLine}
		return template.Must(template.New("page").Funcs(functions).Parse(pageSource))
	})
)

// page is what the template knows of the whole document.
type page struct {
	domain.Heading
	Words    wording.Words
	Labels   wording.Labels
	Language string
	Style    template.CSS
}

// bubble is what the template knows of one message.
type bubble struct {
	*entry
	Page *page
	// Day is set on the first message of a day.
	Day, Name, Phone, Stamp, Description, Note string
	// Player is the element that shows the attachment: image, audio, video or none.
	Player string
	// Answered is the number of the message quoted, if it is on the page.
	Answered int
}

// writeHTML writes one page with no script, which loads nothing but the attachments beside it.
func writeHTML(ctx context.Context, w io.Writer, doc document) error {
	words, phones := doc.words(), wording.TellingNumbers(doc.head.Participants)
	p := &page{doc.head, words, words.Labels(), doc.language.Pick("pt-BR", "en"), template.CSS(pageStyle)}
	if err := pageTemplate().ExecuteTemplate(w, "top", p); err != nil {
		return err
	}
	numbers, lastDay := map[domain.MessageID]int{}, ""
	err := doc.each(ctx, func(e *entry) error {
		numbers[e.ID] = e.Number
		b := bubble{
			entry: e, Page: p, Name: oneLine(cmp.Or(e.Sender, p.Labels.Unnamed)), Phone: phones[e.SenderID], Answered: numbers[e.ReplyTo],
			Stamp:       wording.Join(words.Marks(e.Message), words.Clock(e.Time), words.Ordinal(e.Number)),
			Description: oneLine(words.Describe(e.Message)), Note: words.Attachment(e.File, e.FileMissing, e.TranscriptSkipped),
		}
		if day := words.Day(e.Time); day != lastDay {
			b.Day, lastDay = day, day
		}
		b.Player, _, _ = strings.Cut(doc.originals.of(e.ID).mime, "/")
		return pageTemplate().ExecuteTemplate(w, "message", b)
	})
	if err != nil {
		return err
	}
	return pageTemplate().ExecuteTemplate(w, "bottom", p)
}

// passage is a stretch of text in one style.
type passage struct{ Text, Class string }

func passages(text string) (all []passage) {
	t := markup.Parse(text)
	for start, end := 0, 0; start < len(t.Runes); start = end {
		for end < len(t.Runes) && t.Styles[end] == t.Styles[start] {
			end++
		}
		var classes []string
		for bit, class := range [...]string{"bold", "italic", "mono", "strike"} {
			if t.Styles[start]&(markup.Bold<<bit) != 0 {
				classes = append(classes, class)
			}
		}
		all = append(all, passage{string(t.Runes[start:end]), strings.Join(classes, " ")})
	}
	return all
}
