package pdf

import (
	"fmt"
	"slices"

	"wamcp/domain"
	"wamcp/domain/text"
	"wamcp/exports/wording"
)

const (
	factIndent = 104.0

	summaryTitle text.Message = "Summary and coverage"
)

// cover draws the first page. The notices come before anything long, so that they are on that page.
func (d *document) cover(drawn *activity, hasAttachment bool) {
	d.section = d.words.T(summaryTitle)
	d.newPage()
	d.canvas.bookmark(d.section, 0, 0)
	d.y -= 12
	d.flow(d.labelRows(d.words.Title(d.head), headingPen, contentWidth)...)
	d.flow(d.lineRows(d.setter.truncated(d.words.Subject(d.head), titlePen, contentWidth, 3), flushLeft)...)
	d.flow(space(10))
	for _, notice := range d.words.Notices(d.head) {
		d.notice(notice, d.head.Coverage)
	}
	d.flow(space(4))
	d.facts(drawn)
	d.flow(space(6))
	d.flow(d.labelRows(d.words.Origin(d.head.Coverage)+" "+d.words.Legend(d.head), detailPen, contentWidth)...)
	if hasAttachment {
		d.flow(d.labelRows(d.words.T("This PDF has the same messages attached, as JSON."), detailPen, contentWidth)...)
	}
	if d.head.IsDossier() {
		d.tableOfContents()
		return
	}
	if d.head.Excerpt == nil { // a chart of chosen messages would pass for the chat's activity
		d.flow(space(sectionGap), d.deferred(chartHeight, func() []row { return d.chart(drawn) }))
	}
	d.lists(d.head)
}

// lists draws the gaps, imports and people of one chat.
func (d *document) lists(head domain.Heading) {
	list(d, d.words.T(wording.GapsLabel), head.Coverage.Gaps, d.gap)
	list(d, d.words.T(wording.ImportsLabel), head.Coverage.Imports, d.importedSpan)
	list(d, d.words.T(wording.ParticipantsLabel), head.Participants, d.participant)
}

const panelPadding = 12

// notice draws a notice in a panel. A warning has the heavier frame.
func (d *document) notice(notice wording.Notice, coverage domain.Coverage) {
	const width = contentWidth - 2*panelPadding
	frame := paint{fill: ownFill, stroke: accent, line: 0.75, radius: 4}
	switch {
	case notice.IsWarning:
		frame = paint{fill: warnFill, stroke: warning, line: 2, radius: 4}
	case d.head.Excerpt != nil: // must not look like the verdict on a complete copy
		frame = paint{fill: shade, stroke: muted, line: 0.75, radius: 4}
	}
	rows := d.labelRows(notice.Title, pen{14, frame.stroke, bold}, width)
	for _, line := range notice.Lines {
		rows = append(append(rows, space(2)), d.labelRows(line, bodyPen, width)...)
	}
	if notice.IsCoverage {
		condition := fmt.Sprintf("%s: %s", d.words.T(wording.StopLabel), coverage.StopReason)
		rows = slices.Concat(rows, []row{space(6)}, d.labelRows(condition, detailPen.with(bold), width), d.labelRows(d.words.Ending(coverage), detailPen, width))
	}
	d.panel(rows, frame)
}

// panel draws rows in a frame, which goes on in another if the page ends first.
func (d *document) panel(rows []row, frame paint) {
	for len(rows) > 0 {
		d.need(minFirstPart)
		n, height := d.fit(rows, 2*panelPadding-4)
		d.canvas.box(box{marginLeft, d.y, contentWidth, height}, frame)
		drawRows(rows[:n], marginLeft+panelPadding, d.y+panelPadding-3, contentWidth-2*panelPadding)
		d.y += height + 8
		rows = rows[n:]
	}
}

// showFacts draws those of some facts that have the labels, in the labels' order.
func (d *document) showFacts(facts []wording.Fact, labels ...text.Message) {
	for _, label := range labels {
		if i := slices.IndexFunc(facts, func(fact wording.Fact) bool { return fact.Label == label }); i >= 0 {
			d.flow(d.fact(label, facts[i].Values...)...)
		}
	}
}

func (d *document) facts(drawn *activity) {
	facts := d.words.Facts(d.head)
	d.showFacts(facts, wording.ChatLabel, wording.PeriodLabel, wording.AccountLabel, wording.MembersLabel, wording.CoveredLabel)
	_, oneFact := measure(d.fact(wording.MessagesLabel, ""))
	d.flow(d.deferred(oneFact, func() []row {
		contents := d.words.Messages(drawn.total)
		if drawn.total > 0 {
			contents = wording.Join(contents, d.words.Span(drawn.first, drawn.last))
		}
		return d.fact(wording.MessagesLabel, contents)
	}))
	d.showFacts(facts, wording.VolumeLabel, wording.OriginalsLabel, wording.TranscriptsLabel)
	d.showFacts(facts, wording.TimezoneLabel, wording.CapturedLabel, wording.SyncedLabel)
}

// fact is a label beside its values.
func (d *document) fact(label text.Message, values ...string) (rows []row) {
	for _, value := range values {
		rows = append(rows, d.labelRows(value, detailPen, contentWidth-factIndent)...)
	}
	return append(d.beside(d.setter.single(d.words.T(label), detailPen.in(muted), factIndent), factIndent, rows), space(3.5))
}

const sectionGap = 16

func (d *document) heading(title, aside string) []row {
	return []row{
		d.spread(d.setter.single(title, headingPen, contentWidth), d.setter.single(aside, notePen, contentWidth)),
		{height: 6, draw: func(x, y, width float64) { d.canvas.rule(x, y+1, width) }},
	}
}

// list draws a section of items, if there are any, over as many pages as they take.
func list[T any](d *document, title string, items []T, rowsOf func(T) []row) {
	for i, item := range items {
		rows := append(rowsOf(item), space(3))
		if i == 0 {
			d.flow(space(sectionGap - 3))
			rows = append(d.heading(fmt.Sprintf("%s (%s)", title, d.words.Number(len(items))), ""), rows...)
		}
		d.needAll(rows) // a new page is better than a split item
		d.flow(rows...)
	}
}

func (d *document) gap(gap domain.Gap) []row {
	const indent = 244
	cause := fmt.Sprintf("%s (%s)", d.words.GapCause(gap.Cause), gap.Cause)
	span := d.setter.single(d.words.Span(gap.From, gap.To), detailPen, indent)
	return d.beside(span, indent, d.labelRows(cause, detailPen, contentWidth-indent))
}

func (d *document) importedSpan(span domain.ImportedSpan) []row {
	rows := d.labelRows(d.words.Import(span), detailPen, contentWidth)
	return append(rows, d.labelRows("SHA-256 "+span.SHA256, notePen.with(mono), contentWidth)...)
}

func (d *document) participant(p domain.Participant) []row {
	const nameWidth, phoneWidth, gutter = 190.0, 104.0, 8.0
	phone := d.setter.single(d.words.Phone(p), detailPen, phoneWidth)
	role := d.labelRows(d.words.Role(p), detailPen.in(muted), contentWidth-nameWidth-phoneWidth)
	names := d.labelRows(d.words.Name(p.Name), detailPen, nameWidth-gutter)
	rest := d.beside(phone, phoneWidth, role)
	_, namesHeight := measure(names)
	_, restHeight := measure(rest)
	first := names[0]
	names[0].draw = func(x, y, width float64) {
		first.draw(x, y, nameWidth)
		drawRows(rest, x+nameWidth, y, width-nameWidth)
	}
	return append(names, space(max(0, restHeight-namesHeight)))
}
