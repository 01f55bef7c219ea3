package pdf

import (
	"fmt"

	"wamcp/domain"
	"wamcp/exports/wording"
)

// document flows rows over pages.
type document struct {
	canvas *canvas
	setter *typesetter
	head   domain.Heading
	words  wording.Words

	y float64 // where the next row goes
	// name and section head every page but the first.
	name    line
	section string
	// pending draws what is known only after the last message.
	pending []func()
	// partPages has the page on which each chat of a dossier starts, by its number.
	partPages map[int]int
}

func newDocument(head domain.Heading, words wording.Words, kit *Kit) *document {
	fonts := kit.fonts()
	d := &document{setter: &typesetter{fonts: fonts}, head: head, words: words, partPages: map[int]int{}}
	subject := words.Subject(head)
	d.canvas = newCanvas(wording.Join(string(label(subject).Runes), words.Title(head)), head.CapturedAt, fonts.mono, kit)
	d.setName(subject)
	return d
}

func (d *document) setName(name string) {
	d.name = d.setter.single(name, notePen.with(bold), contentWidth*0.6)
}

func (d *document) newPage() {
	d.canvas.addPage()
	d.y = contentTop
	if d.canvas.pages() > 1 {
		d.spread(d.name, d.setter.single(d.section, notePen, contentWidth)).draw(marginLeft, contentTop-28, contentWidth)
		d.canvas.rule(marginLeft, contentTop-14, contentWidth)
	}
}

func (d *document) room() float64 { return contentEnd - d.y }

// need starts a new page unless this one has room for height.
func (d *document) need(height float64) {
	if height > d.room() && d.y > contentTop {
		d.newPage()
	}
}

// needAll keeps rows on one page, if any page can hold them.
func (d *document) needAll(rows []row) {
	_, height := measure(rows)
	d.need(height)
}

// fit counts the rows that this page still holds inside a frame of some height, and gives their height with it. The first always counts.
func (d *document) fit(rows []row, frame float64) (n int, height float64) {
	for height = frame; n < len(rows) && (n == 0 || height+rows[n].height <= d.room()+0.01); n++ {
		height += rows[n].height
	}
	return n, height
}

// flow draws rows across the page, going on to the next where needed.
func (d *document) flow(rows ...row) {
	for _, r := range rows {
		if r.draw != nil {
			d.need(r.height)
			r.draw(marginLeft, d.y, contentWidth)
		}
		d.y += r.height
	}
}

// deferred reserves space for rows that can be made only after the last message.
func (d *document) deferred(height float64, rows func() []row) row {
	return row{height: height, draw: func(x, y, width float64) {
		page := d.canvas.pages()
		d.pending = append(d.pending, func() {
			d.canvas.setPage(page)
			drawRows(rows(), x, y, width)
		})
	}}
}

// finish draws what was left for later, and the footers. Each repeats the verdict, since a page may be shown without the cover.
func (d *document) finish() {
	const pageNumberWidth = 50
	for _, draw := range d.pending {
		draw()
	}
	title := d.words.Title(d.head)
	if volume := d.head.Volume; volume != nil {
		title = fmt.Sprintf("%s, vol. %d", title, volume.Number)
	}
	captured := d.words.T(wording.CapturedLabel) + " " + d.words.Moment(d.head.CapturedAt)
	standing := d.words.Standing(d.head)
	footer := d.setter.lines(label(wording.Join(title, captured, standing)), notePen, contentWidth-pageNumberWidth)
	if len(footer) > 1 {
		footer = []line{d.setter.single(wording.Join(title, captured), notePen, contentWidth), d.setter.single(standing, notePen.with(bold), contentWidth)}
	}
	total := d.canvas.pages()
	for page := 1; page <= total; page++ {
		d.canvas.setPage(page)
		d.canvas.rule(marginLeft, contentEnd+12, contentWidth)
		number := d.setter.single(fmt.Sprintf("%d / %d", page, total), notePen.in(ink), contentWidth)
		drawRows(append([]row{d.spread(footer[0], number)}, d.lineRows(footer[1:], flushLeft)...), marginLeft, contentEnd+17, contentWidth)
	}
}
