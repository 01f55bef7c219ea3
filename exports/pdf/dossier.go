package pdf

import (
	"strconv"

	"wamcp/domain"
	"wamcp/exports/wording"
)

// tableOfContents lists every chat of a dossier. Those of this volume have their page, and link to it.
func (d *document) tableOfContents() {
	title := d.words.TableOfContents()
	for i, part := range d.head.Parts() {
		rows := d.contentsRows(part)
		if i == 0 {
			d.flow(space(sectionGap))
			rows = append(d.heading(title, d.words.T("page ## of a table of contents")), rows...)
		}
		d.needAll(rows)
		if i == 0 {
			d.canvas.bookmark(title, 0, d.y)
			d.section = title
		}
		d.flow(rows...)
	}
}

func (d *document) contentsRows(part domain.Part) []row {
	const width = contentWidth - 40
	name := d.setter.single(d.words.PartName(part), bodyPen.with(bold), width)
	summary := d.labelRows(d.words.PartSummary(d.head, part), notePen, width)
	_, below := measure(summary)
	height := name.pen.lineHeight()
	first := d.deferred(height, func() []row {
		page, isHere := d.partPages[part.Number]
		if !isHere {
			return []row{d.lineRow(name, flushLeft)}
		}
		number := d.setter.single(strconv.Itoa(page), bodyPen, contentWidth)
		leader := row{draw: func(x, y, width float64) {
			d.canvas.rule(x+name.width+6, y+bodyPen.baseline(), width-name.width-number.width-12)
			d.canvas.link(box{x, y, width, height + below}, page)
		}}
		return []row{leader, d.spread(name, number)}
	})
	return append(append([]row{first}, summary...), space(5))
}

// startParts gives each chat a new page, with its heading, coverage and people.
func (c *conversation) startParts(parts domain.Parts) {
	for _, part := range parts {
		head := c.head.Of(part.Section)
		c.setName(c.words.PartName(part))
		c.section = c.words.T(summaryTitle)
		c.newPage()
		c.partPages[part.Number] = c.canvas.pages()
		c.canvas.bookmark(bookmarkTitle(c.words.PartName(part)), 0, 0)
		c.flow(c.labelRows(c.words.PartPlace(c.head, part), headingPen, contentWidth)...)
		c.flow(c.lineRows(c.setter.truncated(c.words.ChatName(part.Chat), chatPen, contentWidth, 3), flushLeft)...)
		c.flow(space(8))
		c.notice(c.words.ChatCoverage(head), head.Coverage)
		c.flow(space(4))
		c.showFacts(c.words.PartFacts(c.head, part), wording.ChatLabel, wording.MembersLabel, wording.CoveredLabel, wording.MessagesLabel, wording.SyncedLabel)
		c.lists(head)
		c.flow(space(8))
		c.flow(c.omission(c.words.EmptyPart(part))...)
		c.isStarted = false
	}
}
