package pdf

import (
	"cmp"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/exports/wording"
)

// conversation draws the messages, under a heading for each day.
type conversation struct {
	*document
	activity activity
	// parts are the chats of a dossier that have not started yet.
	parts domain.Parts
	// isStarted is set once the present chat has a message, and previous is the time of its latest.
	isStarted bool
	previous  time.Time
	positions map[domain.MessageID]int
	phones    map[domain.PersonID]string
}

// add draws a message. The marks of the omissions around it stay on its page.
func (c *conversation) add(e *domain.Entry, preview []byte) {
	c.startParts(c.parts.TakeUpTo(e.Number))
	b := c.bubble(e, preview)
	// An omission may span days, so its mark stands above a day's heading.
	omitted := c.omission(c.words.OmittedBefore(e))
	if !c.isStarted || c.previous.Year() != e.Time.Year() || c.previous.YearDay() != e.Time.YearDay() {
		c.startDay(e.Time, omitted, b.startHeight())
	} else if omitted != nil {
		c.needAll(append(omitted, space(b.startHeight())))
		c.flow(omitted...)
	}
	c.place(b)
	c.isStarted, c.previous = true, e.Time
	c.activity.add(e.Time)
	if e.ID != "" {
		c.positions[e.ID] = e.Number
	}
}

// startDay draws some rows and a day's heading, on a page that has room for what follows them.
func (c *conversation) startDay(day time.Time, above []row, following float64) {
	c.section = c.words.Day(day)
	rows := slices.Concat(above, []row{c.divider(c.section)})
	level := 0
	if c.head.IsDossier() {
		level = 1 // under the chat's
	} else if !c.isStarted {
		c.newPage()
	}
	c.needAll(append(rows, space(following)))
	if !c.isStarted || c.previous.Month() != day.Month() || c.previous.Year() != day.Year() {
		c.canvas.bookmark(c.words.Month(day), level, c.y)
	}
	c.canvas.bookmark(c.section, level+1, c.y)
	c.flow(rows...)
}

// omission is a band across the page, which no bubble can look like. It is nil if there is no mark.
func (c *conversation) omission(mark string) []row {
	if mark == "" {
		return nil
	}
	l := c.setter.single(mark, omissionPen, contentWidth)
	return []row{{height: 26, draw: func(x, y, width float64) {
		c.canvas.box(box{x, y + 2, width, 18}, paint{fill: warnFill, stroke: warning, line: hairline})
		c.canvas.line(l, x+(width-l.width)/2, y+5)
	}}}
}

func (c *conversation) end() {
	c.startParts(c.parts.TakeRest())
	if drawn := c.head; c.activity.total > 0 || drawn.IsDossier() {
		drawn.MessageCount = c.activity.total
		c.flow(c.divider(c.words.Closing(drawn)))
	}
	if len(c.setter.missing) > 0 {
		note := c.words.T("Some characters show as boxes, for lack of a font that draws them.")
		c.flow(space(6), c.lineRow(c.setter.single(note, notePen, contentWidth), centred))
	}
}

// divider is a title between two rules.
func (c *conversation) divider(title string) row {
	l := c.setter.single(title, detailPen.with(bold), contentWidth)
	return row{height: 26, draw: func(x, y, width float64) {
		side := (width - l.width) / 2
		c.canvas.rule(x, y+12, side-10)
		c.canvas.line(l, x+side, y+6)
		c.canvas.rule(x+width-side+10, y+12, side-10)
	}}
}

// header says who sent a message and when. The name is set on its own, so that it cannot pose as a time or a mark.
func (c *conversation) header(m *domain.Entry, marks string) row {
	stamp := c.setter.single(wording.Join(marks, c.words.Clock(m.Time), c.words.Ordinal(m.Number)), notePen, textWidth)
	name := c.words.Name(m.Sender)
	if m.Type == domain.SystemMessage {
		name = cmp.Or(m.Sender, "WhatsApp")
	}
	phone := c.phones[m.SenderID]
	if phone == "" {
		return c.spread(c.setter.single(name, senderPen, max(40, textWidth-stamp.width-14)), stamp)
	}
	number := c.setter.single(phone, pen{senderPen.size, muted, 0}, textWidth/3)
	sender := c.setter.single(name, senderPen, max(40, textWidth-stamp.width-number.width-19))
	return c.beside(sender, sender.width+5, []row{c.spread(number, stamp)})[0]
}
