package pdf

import (
	"bytes"
	"cmp"
	"image/jpeg"

	"wamcp/domain"
	"wamcp/exports/wording"
)

const insetWidth = textWidth - 2*insetPadding

// content is what a bubble holds below its header.
func (c *conversation) content(m *domain.Entry, preview []byte) (rows []row) {
	parts := [][]row{
		c.quote(m), c.picture(preview), c.details(m), c.body(m), c.earlier(m),
		c.transcript(m), c.poll(m.Poll), c.attempts(m.Attempts), c.reactions(m.Reactions),
	}
	for _, part := range parts {
		if len(part) > 0 {
			rows = append(append(rows, space(1.5)), part...)
			rows[len(rows)-1].height++ // not a row of its own, which could end up alone on a page
		}
	}
	return rows
}

func (c *conversation) body(m *domain.Entry) []row {
	switch {
	case m.Text == "":
		return nil
	case m.Type == domain.SystemMessage:
		return c.lineRows(c.setter.lines(verbatim(m.Text), detailPen, textWidth), centred)
	case m.IsContext:
		return c.textRows(formatted(m.Text), bodyPen.in(muted), textWidth)
	}
	return c.textRows(formatted(m.Text), bodyPen, textWidth)
}

// earlier shows the wordings that edits replaced, each in an inset of its own, so that none can pose as two.
func (c *conversation) earlier(m *domain.Entry) (rows []row) {
	for _, earlier := range c.words.Earlier(m.Message, m.Revisions) {
		if len(rows) > 0 {
			rows = append(rows, space(3))
		}
		inner := c.labelRows(earlier.Label, notePen.with(bold), insetWidth)
		if earlier.Text != "" {
			inner = append(inner, c.textRows(formatted(earlier.Text), detailPen.in(muted), insetWidth)...)
		}
		rows = append(rows, c.inset(inner, border, shade)...)
	}
	return rows
}

func (c *conversation) quote(m *domain.Entry) []row {
	if m.QuoteOmitted {
		return c.inset(c.labelRows(c.words.QuoteOmitted(), notePen.with(bold), insetWidth), border, shade)
	}
	if m.Quote == nil && m.ReplyTo == "" {
		return nil
	}
	quote := *cmp.Or(m.Quote, &domain.Quote{})
	rows := c.labelRows(c.words.ReplyTo(quote, c.positions[m.ReplyTo]), notePen.with(bold), insetWidth)
	if quote.Text != "" {
		rows = append(rows, c.textRows(formatted(quote.Text), detailPen.in(muted), insetWidth)...)
	}
	if quote.Unverified {
		rows = append(rows, c.labelRows(c.words.Unverified(), pen{notePen.size, warning, italic}, insetWidth)...)
	}
	return c.inset(rows, border, shade)
}

// details is the labelled line for an attachment, or for content that is gone.
func (c *conversation) details(m *domain.Entry) []row {
	description := c.words.Describe(m.Message)
	switch {
	case description == "":
		return nil
	case m.Missing || m.Deleted:
		return c.inset(c.labelRows(description, detailPen.with(italic), insetWidth), warning, warnFill)
	}
	t := label(description)
	for i := 0; i < len(t.Runes) && t.Runes[i] != '·'; i++ { // the first part names the kind
		t.Styles[i] = bold
	}
	rows := c.textRows(t, detailPen, insetWidth)
	if note := c.words.Attachment(m.File, m.FileMissing, m.TranscriptSkipped); note != "" {
		rows = append(rows, c.labelRows(note, notePen, insetWidth)...)
	}
	return c.inset(rows, accent, shade)
}

func (c *conversation) picture(encoded []byte) []row {
	const mostWidth, mostHeight = 260.0, 200.0
	if encoded == nil {
		return nil
	}
	size, err := jpeg.DecodeConfig(bytes.NewReader(encoded))
	if err != nil {
		return nil
	}
	scale := min(mostWidth/float64(size.Width), mostHeight/float64(size.Height), 0.75)
	width, height := scale*float64(size.Width), scale*float64(size.Height)
	return []row{{width, height + 1, func(x, y, _ float64) { c.canvas.picture(encoded, box{x, y, width, height}) }}}
}

func (c *conversation) transcript(m *domain.Entry) []row {
	if m.Transcript == "" {
		return nil
	}
	rows := c.labelRows(c.words.Transcript(), notePen.with(bold), insetWidth)
	return c.inset(append(rows, c.textRows(verbatim(m.Transcript), detailPen.with(italic), insetWidth)...), border, shade)
}

func (c *conversation) poll(poll *domain.Poll) (rows []row) {
	if poll == nil {
		return nil
	}
	most := 1
	for _, option := range poll.Options {
		most = max(most, option.Votes)
	}
	for _, option := range poll.Options {
		votes := c.setter.single(c.words.Votes(option.Votes), detailPen.with(bold), textWidth)
		name := c.setter.lines(label(option.Name), detailPen, textWidth-votes.width-14)
		rows = append(rows, space(3), c.spread(name[0], votes))
		rows = append(rows, c.lineRows(name[1:], flushLeft)...)
		rows = append(rows, c.bar(float64(option.Votes)/float64(most)))
		if len(option.Voters) > 0 {
			rows = append(rows, c.labelRows(wording.Voters(option), notePen, textWidth)...)
		}
	}
	return rows
}

// bar is a track, filled to a share of its width.
func (c *conversation) bar(share float64) row {
	return row{200, 7, func(x, y, width float64) {
		c.canvas.box(box{x, y + 1, width, 4}, paint{fill: white, stroke: border, line: hairline, radius: 2})
		if share > 0 {
			c.canvas.box(box{x, y + 1, width * share, 4}, paint{fill: accent, radius: 2})
		}
	}}
}

func (c *conversation) reactions(reactions []domain.Reaction) []row {
	if len(reactions) == 0 {
		return nil
	}
	rule := row{height: 4, draw: func(x, y, width float64) { c.canvas.rule(x, y+0.5, width) }}
	return append([]row{rule}, c.labelRows(c.words.Reactions(reactions), notePen, textWidth)...)
}

func (c *conversation) attempts(attempts []domain.Attempt) (rows []row) {
	for _, attempt := range attempts {
		rows = append(rows, c.inset(c.labelRows(c.words.Attempt(attempt), detailPen.with(italic), insetWidth), warning, warnFill)...)
	}
	return rows
}
