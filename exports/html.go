package exports

import (
	"cmp"
	"context"
	_ "embed"
	"html/template"
	"image"
	"io"
	"net/url"
	"strconv"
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
		}
		return template.Must(template.New("page").Funcs(functions).Parse(pageSource))
	})
)

// page is what the template knows of the whole document.
type page struct {
	domain.Heading
	Words   wording.Words
	Style   template.CSS
	Summary summary
	// Lists are the long facts of all summaries so far.
	Lists []pageFact
	// Previous and Next are the addresses of the neighbouring volumes, if there are any.
	Previous, Next string
}

// summary is what the template knows of the heading of a document, or of a dossier's chat.
type summary struct {
	Page    *page
	Notices []wording.Notice
	Facts   []pageFact
}

// pageFact is a fact. A long one has its values at the end of the page, and their count in its summary.
type pageFact struct {
	wording.Fact
	// ListID is set for a long one, and Chat for that of a dossier's chat.
	ListID, Chat string
}

// pagePart is what the template knows of a dossier's chat.
type pagePart struct {
	domain.Part
	Summary summary
}

// bubble is what the template knows of one message.
type bubble struct {
	*domain.Entry
	Page *page
	// Day is set on the first message of a day.
	Day, Class, Name, Phone, Stamp, Description, Note string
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

// pageWriter writes the pieces of a page, and keeps the first error.
type pageWriter struct {
	*page
	w         io.Writer
	err       error
	originals originals
	phones    map[domain.PersonID]string
	numbers   map[domain.MessageID]int
	lastDay   string
}

// writeHTML writes one page with no script, which loads nothing but the attachments beside it.
func writeHTML(ctx context.Context, w io.Writer, doc document) error {
	p := pageWriter{page: newPage(doc), w: w, originals: doc.originals, phones: wording.IdentifyingPhones(doc.head.Participants), numbers: map[domain.MessageID]int{}}
	p.write("top", p.page)
	parts := doc.head.Parts()
	err := doc.each(ctx, func(e *domain.Entry) error {
		p.startParts(parts.TakeUpTo(e.Number))
		if e.OmittedBefore > 0 {
			p.write("omission", p.Words.OmittedBefore(e))
		}
		p.write("message", p.bubble(e))
		if e.OmittedAfter > 0 {
			p.write("omission", p.Words.OmittedAfter(e))
		}
		return p.err
	})
	if err != nil {
		return err
	}
	p.startParts(parts.TakeRest())
	p.write("bottom", p.page)
	return p.err
}

func newPage(doc document) *page {
	p := &page{Heading: doc.head, Words: doc.words(), Style: template.CSS(pageStyle)}
	p.Summary = p.summarize("", p.Words.Notices(doc.head), p.Words.Facts(doc.head))
	if volume := p.Volume; volume != nil && volume.Number > 1 {
		p.Previous = doc.volumeLink(volume.Number - 1)
	}
	if volume := p.Volume; volume != nil && volume.Last < volume.Total {
		p.Next = doc.volumeLink(volume.Number + 1)
	}
	return p
}

// summarize makes a summary, and adds its long facts to p.Lists.
func (p *page) summarize(chat string, notices []wording.Notice, facts []wording.Fact) summary {
	const mostValues = 4
	s := summary{Page: p, Notices: notices}
	for _, fact := range facts {
		shown := pageFact{Fact: fact, Chat: chat}
		if len(fact.Values) > mostValues {
			shown.ListID = "list" + strconv.Itoa(len(p.Lists)+1)
			p.Lists = append(p.Lists, shown)
		}
		s.Facts = append(s.Facts, shown)
	}
	return s
}

func (p *pageWriter) write(piece string, data any) {
	if p.err == nil {
		p.err = pageTemplate().ExecuteTemplate(p.w, piece, data)
	}
}

func (p *pageWriter) startParts(parts domain.Parts) {
	for _, part := range parts {
		notices := []wording.Notice{p.Words.ChatCoverage(p.Of(part.Section))}
		p.write("part", pagePart{part, p.summarize(p.Words.PartName(part), notices, p.Words.PartFacts(p.Heading, part))})
		p.lastDay = ""
	}
}

func (p *pageWriter) bubble(e *domain.Entry) bubble {
	words := p.Words
	if e.ID != "" {
		p.numbers[e.ID] = e.Number
	}
	b := bubble{
		Entry: e, Page: p.page, Class: bubbleClass(e), Name: oneLine(words.Name(e.Sender)), Phone: p.phones[e.SenderID], QuotedNumber: p.numbers[e.ReplyTo],
		Stamp:       wording.Join(words.EntryMarks(e), words.Clock(e.Time), words.Ordinal(e.Number)),
		Description: oneLine(words.Describe(e.Message)), Note: words.Attachment(e.File, e.FileMissing, e.TranscriptSkipped),
		Earlier: words.Earlier(e.Message, e.Revisions),
	}
	if day := words.Day(e.Time); day != p.lastDay {
		b.Day, p.lastDay = day, day
	}
	original := p.originals[e.ID]
	b.Player, _, _ = strings.Cut(original.mime, "/")
	if original.size != (image.Point{}) { // whatever its stated type
		b.Player = "image"
	}
	b.Picture = cmp.Or(original.standIn.Path, e.File)
	b.Frame = frame(original.size)
	return b
}

func bubbleClass(e *domain.Entry) (class string) {
	switch {
	case e.Type == domain.SystemMessage:
		class = "system"
	case e.FromMe:
		class = "mine"
	}
	if e.IsContext {
		return strings.TrimSpace(class + " context")
	}
	return class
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
