package exports

import (
	"cmp"
	"context"
	_ "embed"
	"html/template"
	"image"
	"io"
	"net/url"
	"strings"
	"sync"

	"wamcp/domain"
	"wamcp/domain/text"
	"wamcp/exports/markup"
	"wamcp/exports/wording"
	"wamcp/media"
)

// htmlMessages is the size of a volume. A browser lays out the whole page at once.
const htmlMessages = 10_000

// standInSide is the size of the JPEG that a page shows in place of a picture.
const standInSide = 1600

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string

	pageTemplate = sync.OnceValue(func() *template.Template {
		functions := template.FuncMap{
			"spans": markup.Spans, "linked": markup.LinkedSpans, "voters": wording.Voters, "oneLine": oneLine,
			"T": func(message text.Message, words wording.Words) string { return words.T(message) },
			// A long fact has its values at the end of the page, and their count in the header.
			"isLong": func(fact wording.Fact) bool { return len(fact.Values) > 4 },
		}
		return template.Must(template.New("page").Funcs(functions).Parse(pageSource))
	})
)

// page is what the template knows of the whole document.
type page struct {
	domain.Heading
	Words wording.Words
	Style template.CSS
	Facts []wording.Fact
	// Previous and Next are the addresses of the neighbouring volumes, if there are any.
	Previous, Next string
}

// bubble is what the template knows of one message.
type bubble struct {
	*domain.Entry
	Page *page
	// Day is set on the first message of a day.
	Day, Name, Phone, Stamp, Description, Note string
	// Player is the element that shows the attachment: image, audio, video or none.
	Player string
	// Picture is the file that an image shows.
	Picture string
	// Frame is the space kept for a picture, so that nothing moves when it loads.
	Frame image.Point
	// Earlier holds the wordings that edits replaced.
	Earlier []wording.Earlier
	// QuotedNumber is the number of the message quoted, if it is on the page.
	QuotedNumber int
}

// writeHTML writes one page with no script, which loads nothing but the attachments beside it.
func writeHTML(ctx context.Context, w io.Writer, doc document) error {
	words := doc.words()
	phones := wording.IdentifyingPhones(doc.head.Participants)
	p := &page{Heading: doc.head, Words: words, Style: template.CSS(pageStyle), Facts: words.Facts(doc.head)}
	if volume := p.Volume; volume != nil && volume.Number > 1 {
		p.Previous = doc.volumeLink(volume.Number - 1)
	}
	if volume := p.Volume; volume != nil && volume.Last < volume.Total {
		p.Next = doc.volumeLink(volume.Number + 1)
	}
	if err := pageTemplate().ExecuteTemplate(w, "top", p); err != nil {
		return err
	}
	numbers := map[domain.MessageID]int{}
	lastDay := ""
	err := doc.each(ctx, func(e *domain.Entry) error {
		numbers[e.ID] = e.Number
		b := bubble{
			Entry: e, Page: p, Name: oneLine(words.Name(e.Sender)), Phone: phones[e.SenderID], QuotedNumber: numbers[e.ReplyTo],
			Stamp:       wording.Join(words.Marks(e.Message), words.Clock(e.Time), words.Ordinal(e.Number)),
			Description: oneLine(words.Describe(e.Message)), Note: words.Attachment(e.File, e.FileMissing, e.TranscriptSkipped),
			Earlier: words.Earlier(e.Message, e.Revisions),
		}
		if day := words.Day(e.Time); day != lastDay {
			b.Day, lastDay = day, day
		}
		original := doc.originals[e.ID]
		b.Player, _, _ = strings.Cut(original.mime, "/")
		if original.size != (image.Point{}) { // whatever its stated type
			b.Player = "image"
		}
		b.Picture = cmp.Or(original.standIn.Path, e.File)
		b.Frame = frame(original.size)
		return pageTemplate().ExecuteTemplate(w, "message", b)
	})
	if err != nil {
		return err
	}
	return pageTemplate().ExecuteTemplate(w, "bottom", p)
}

// frame is the size at which a page shows a picture. A picture of unknown size gets a usual photo's.
func frame(size image.Point) image.Point {
	const mostWidth, mostHeight = 560, 320
	if size.X <= 0 || size.Y <= 0 {
		return image.Pt(320, 240)
	}
	scale := min(1, mostWidth/float64(size.X), mostHeight/float64(size.Y))
	return image.Pt(max(1, int(scale*float64(size.X))), max(1, int(scale*float64(size.Y))))
}

// preparePagePicture measures a picture, and writes a JPEG beside one that browsers cannot show, such as a HEIC.
// It leaves the size zero if we cannot read the picture. A browser may still be able to.
func preparePagePicture(t *task, file media.File, picture *original) error {
	t.decoding.Lock()
	defer t.decoding.Unlock()
	if picture.size, _ = file.PictureSize(); file.BrowsersShow() {
		return nil
	}
	jpeg, err := file.Picture(standInSide)
	if err != nil {
		return nil // the page still links to the file
	}
	picture.standIn, err = t.folder.create(picture.Path+".jpg", func(w io.Writer) error {
		_, err := w.Write(jpeg)
		return err
	})
	return err
}

// volumeLink is the address of a volume from the page of another. A person may have put a # or a colon in its name.
func (d document) volumeLink(number int) string {
	link := url.URL{Path: volumeStem(d.stem, number) + d.extension}
	return link.String()
}
