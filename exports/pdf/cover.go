package pdf

import (
	"cmp"
	"fmt"
	"slices"

	"wamcp/domain"
	"wamcp/exports/wording"
)

const factIndent = 104.0

// cover draws the first page. What comes before the lists has a bounded height, so the coverage is always on that page.
func (d *document) cover(drawn *activity, hasAttachment bool) {
	d.section = d.labels.Summary
	d.newPage()
	d.canvas.bookmark(d.labels.Summary, 0, 0)
	d.y -= 12
	d.flow(d.labelRows(d.labels.Title, headingPen, contentWidth)...)
	d.flow(d.lineRows(d.setter.truncated(d.head.Chat.Name, titlePen, contentWidth, 3), flushLeft)...)
	d.flow(space(10), d.verdict(), space(12))
	d.facts(drawn)
	d.flow(space(6))
	d.flow(d.labelRows(d.labels.Origin+" "+d.words.Legend(d.head), detailPen, contentWidth)...)
	if hasAttachment {
		d.flow(d.labelRows(d.labels.AttachedJSON, detailPen, contentWidth)...)
	}
	d.flow(space(sectionGap), d.deferred(chartHeight, func() []row { return d.chart(drawn) }))
	list(d, d.labels.Gaps, d.head.Coverage.Gaps, d.gap)
	list(d, d.labels.Imports, d.head.Coverage.Imports, d.importedSpan)
	list(d, d.labels.Participants, d.head.Participants, d.participant)
}

// verdict is the panel that states coverage. A partial one has the heavier frame.
func (d *document) verdict() row {
	const padding = 12
	const width = contentWidth - 2*padding
	coverage := d.head.Coverage
	frame := paint{fill: warnFill, stroke: warning, line: 2, radius: 4}
	if coverage.Complete {
		frame = paint{fill: ownFill, stroke: accent, line: 0.75, radius: 4}
	}
	condition := fmt.Sprintf("%s: %s", d.labels.StopReason, coverage.StopReason)
	rows := slices.Concat(
		d.labelRows(d.words.Verdict(coverage), pen{14, frame.stroke, bold}, width),
		[]row{space(2)},
		d.labelRows(d.words.Coverage(coverage), bodyPen, width),
		[]row{space(6)},
		d.labelRows(condition, detailPen.with(bold), width),
		d.labelRows(d.words.StopReason(coverage.StopReason), detailPen, width),
	)
	_, height := measure(rows)
	height += 2*padding - 4
	return row{height: height, draw: func(x, y, _ float64) {
		d.canvas.box(box{x, y, contentWidth, height}, frame)
		drawRows(rows, x+padding, y+padding-3, width)
	}}
}

func (d *document) facts(drawn *activity) {
	head := d.head
	coverage := head.Coverage
	period := []string{d.words.Period(head.Period)}
	if head.Period.To.After(head.CapturedAt) {
		period = append(period, d.labels.EndsAfterCapture)
	}
	d.flow(d.fact(d.labels.Chat, d.words.Chat(head.Chat))...)
	d.flow(d.fact(d.labels.Period, period...)...)
	if head.OwnerPhone != "" {
		d.flow(d.fact(d.labels.Account, head.OwnerPhone)...)
	}
	if members := d.words.Members(head); members != "" {
		d.flow(d.fact(d.labels.Members, members)...)
	}
	if covered := (domain.Period{From: coverage.From, To: coverage.To}); !covered.IsZero() {
		d.flow(d.fact(d.labels.Covered, d.words.Period(covered))...)
	}
	_, oneFact := measure(d.fact("", ""))
	d.flow(d.deferred(oneFact, func() []row {
		contents := d.words.Messages(drawn.total)
		if drawn.total > 0 {
			contents = wording.Join(contents, d.words.Span(drawn.first, drawn.last))
		}
		return d.fact(d.labels.Messages, contents)
	}))
	if head.Volume != nil {
		d.flow(d.fact(d.labels.Volume, d.words.Volume(*head.Volume))...)
	}
	if head.Originals != nil {
		d.flow(d.fact(d.labels.Originals, d.words.Originals(*head.Originals))...)
	}
	if head.Transcripts != nil {
		d.flow(d.fact(d.labels.Transcripts, d.words.Transcripts(*head.Transcripts))...)
	}
	d.flow(d.fact(d.labels.Timezone, head.Timezone)...)
	d.flow(d.fact(d.labels.CapturedAt, d.words.Stamp(head.CapturedAt))...)
	d.flow(d.fact(d.labels.SyncedAt, d.words.SyncedAt(coverage))...)
}

// fact is a name with a line for each of its values.
func (d *document) fact(name string, values ...string) []row {
	var rows []row
	for _, value := range values {
		rows = append(rows, d.lineRow(d.setter.single(value, detailPen, contentWidth-factIndent), flushLeft))
	}
	return append(d.beside(d.setter.single(name, detailPen.in(muted), factIndent), factIndent, rows), space(3.5))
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
		d.flowTogether(rows...)
	}
}

func (d *document) gap(gap domain.Gap) []row {
	const indent = 244
	cause := fmt.Sprintf("%s (%s)", d.words.GapCause(gap.Cause), gap.Cause)
	span := d.setter.single(d.words.Span(gap.From, gap.To), detailPen, indent)
	return d.beside(span, indent, d.labelRows(cause, detailPen, contentWidth-indent))
}

func (d *document) importedSpan(span domain.ImportedSpan) []row {
	return slices.Concat(
		d.labelRows(d.words.Import(span), detailPen, contentWidth),
		d.labelRows("SHA-256 "+span.SHA256, notePen.with(mono), contentWidth),
	)
}

func (d *document) participant(p domain.Participant) []row {
	const nameWidth, phoneWidth, gutter = 190.0, 104.0, 8.0
	phone := d.setter.single(cmp.Or(p.Phone, d.labels.NoNumber), detailPen, phoneWidth)
	role := d.labelRows(d.words.Role(p), detailPen.in(muted), contentWidth-nameWidth-phoneWidth)
	names := d.labelRows(cmp.Or(p.Name, d.labels.Unnamed), detailPen, nameWidth-gutter)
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
