package domain

import "math"

// Part is a chat of a dossier as one volume has it.
type Part struct {
	Section
	// Number counts the chats from 1. It tells them apart where names repeat or IDs are redacted.
	Number int
	// From and To are the numbers of its first and last message in this volume. They are 0 if it has none here.
	From, To int
	// IsHere is set if its heading stands in this volume. That of a chat with no messages stands in one volume only.
	IsHere bool
	// start is the number of its first message or, if it has none, of the message that follows it.
	start int
}

// Last is the number of a section's last message, if it has any.
func (s Section) Last() int { return s.First + s.MessageCount - 1 }

// IsContinued reports whether p goes on from the volume before.
func (p Part) IsContinued() bool { return p.From > p.First }

// Parts are chats of a dossier, in their order.
type Parts []Part

// IsDossier reports whether h is that of several chats.
func (h Heading) IsDossier() bool { return len(h.Sections) > 0 }

// TotalMessages counts the messages of all volumes.
func (h Heading) TotalMessages() int {
	if h.Volume == nil {
		return h.MessageCount
	}
	return h.Volume.Total
}

// Parts places every chat of a dossier in h's volume. It is empty for an export of one chat.
func (h Heading) Parts() (parts Parts) {
	first := h.FirstNumber()
	last := first + h.MessageCount - 1
	start := 1
	for i, section := range h.Sections {
		part := Part{Section: section, Number: i + 1, start: start}
		from, to := max(first, section.First), min(last, section.Last())
		switch {
		case section.MessageCount == 0:
			part.IsHere = start >= first && (start <= last || last == h.TotalMessages())
		case from <= to:
			part.From, part.To, part.IsHere = from, to, true
		}
		parts = append(parts, part)
		start += section.MessageCount
	}
	return parts
}

// TakeUpTo removes and returns the parts whose headings stand in this volume before the message with a number.
func (p *Parts) TakeUpTo(number int) (due Parts) {
	for len(*p) > 0 && (*p)[0].start <= number {
		if part := (*p)[0]; part.IsHere {
			due = append(due, part)
		}
		*p = (*p)[1:]
	}
	return due
}

// TakeRest removes and returns the parts whose headings stand after this volume's last message.
func (p *Parts) TakeRest() Parts { return p.TakeUpTo(math.MaxInt) }
