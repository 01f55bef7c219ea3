package chatfile

import (
	"cmp"
	"slices"

	"wamcp/domain"
)

// census gathers what the entries say about the chat and its people.
type census struct {
	senders   []Sender
	positions map[string]int // in senders
	// webOwner is the "You" of an export from the web.
	webOwner string
	// deleters holds up to two senders of "You deleted this message".
	deleters  []string
	groupName string

	knownNotice, groupNotice bool
	portuguese, namesFiles   bool
	twelveHour, minutesOnly  bool
}

func (c *census) add(s shape, found *finding) {
	c.portuguese = c.portuguese || found.portuguese
	c.namesFiles = c.namesFiles || found.Attachment != ""
	c.twelveHour = c.twelveHour || s.twelveHour
	c.minutesOnly = c.minutesOnly || !s.seconds
	if found.Type == domain.SystemMessage {
		c.knownNotice = c.knownNotice || found.notice.words != ""
		c.groupNotice = c.groupNotice || found.notice.group
		if found.notice.naming {
			c.groupName = cmp.Or(lastQuoted(found.Text), c.groupName)
		}
		return
	}
	name := found.Sender
	position, met := c.positions[name]
	if found.senderMet = met; !met {
		position = len(c.senders)
		c.positions[name] = position
		c.senders = append(c.senders, Sender{Name: name})
		if s.frame == bracketFrame && (name == "Você" || name == "You" || name == "Tú") {
			c.webOwner = name
		}
	}
	c.senders[position].Messages++
	if found.byOwner && len(c.deleters) < 2 && !slices.Contains(c.deleters, name) {
		c.deleters = append(c.deleters, name)
	}
}

// owner is empty where two senders claim to be it, since anybody can type a marker.
func (c *census) owner() string {
	if c.webOwner == "" && len(c.deleters) == 1 {
		return c.deleters[0]
	}
	return c.webOwner
}

// portuguesePhone leaves out the web, and phones set to the United States, which write the month
// first in any language. Both use a 12-hour clock.
func (c *census) portuguesePhone() bool { return c.portuguese && !c.twelveHour && c.webOwner == "" }

// dropGroupLabel reports whether the chat's label is a group's name: it typed nothing, and two others
// wrote. What was counted as its messages is then notices in words that are not known here.
func (c *census) dropGroupLabel(chat *label) bool {
	others := slices.DeleteFunc(slices.Clone(c.senders), func(s Sender) bool { return s.Name == chat.name })
	if chat.typed || len(others) < 2 {
		return false
	}
	c.senders = others
	return true
}
