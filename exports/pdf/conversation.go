package pdf

import (
	"cmp"
	"time"

	"wamcp/domain"
	"wamcp/exports/wording"
)

// conversation draws the messages, under a heading for each day.
type conversation struct {
	*document
	activity  activity
	positions map[domain.MessageID]int
	phones    map[domain.PersonID]string
}

func (c *conversation) add(m Message) {
	position := c.head.FirstNumber() + c.activity.total
	b := c.bubble(m, position)
	if last := c.activity.last; c.activity.total == 0 || last.Year() != m.Time.Year() || last.YearDay() != m.Time.YearDay() {
		c.startDay(m.Time, b.startHeight())
	}
	c.place(b)
	c.activity.add(m.Time)
	if m.ID != "" {
		c.positions[m.ID] = position
	}
}

// startDay draws a day's heading, on a page that has room for what follows it.
func (c *conversation) startDay(day time.Time, following float64) {
	c.section = c.words.Day(day)
	divider := c.divider(c.section)
	isFirst := c.activity.total == 0
	previous := c.activity.last
	if isFirst {
		c.newPage()
	}
	c.need(divider.height + following)
	if isFirst || previous.Month() != day.Month() || previous.Year() != day.Year() {
		c.canvas.bookmark(c.words.Month(day), 0, c.y)
	}
	c.canvas.bookmark(c.section, 1, c.y)
	c.flow(divider)
}

func (c *conversation) end() {
	if total := c.activity.total; total > 0 {
		c.flow(c.divider(c.words.Closing(c.head.Volume, total)))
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
func (c *conversation) header(m domain.Message, position int, marks string) row {
	stamp := c.setter.single(wording.Join(marks, c.words.Clock(m.Time), c.words.Ordinal(position)), notePen, textWidth)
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
