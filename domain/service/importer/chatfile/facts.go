package chatfile

import (
	"cmp"
	"slices"

	"wamcp/domain"
	"wamcp/domain/service/importer/source"
)

// chatFacts gathers what the entries say about the chat and its people.
type chatFacts struct {
	senders   []source.Sender
	positions map[string]int // in senders
	// webOwner is the "You" of an export from the web.
	webOwner string
	// deleters holds up to two senders of "You deleted this message".
	deleters  []string
	groupName string

	knownNotice, groupNotice   bool
	portuguese, hasAttachments bool
	twelveHour, minutesOnly    bool
}

func (c *chatFacts) add(l layout, found *parsedEntry) {
	c.portuguese = c.portuguese || found.portuguese
	c.hasAttachments = c.hasAttachments || found.Attachment != ""
	c.twelveHour = c.twelveHour || l.twelveHour
	c.minutesOnly = c.minutesOnly || !l.seconds
	if found.Type == domain.SystemMessage {
		c.knownNotice = c.knownNotice || found.notice.words != ""
		c.groupNotice = c.groupNotice || found.notice.group
		if found.notice.namesGroup {
			c.groupName = cmp.Or(lastQuoted(found.Text), c.groupName)
		}
		return
	}
	name := found.SenderName
	position, seen := c.positions[name]
	found.senderSeen = seen
	if !seen {
		position = len(c.senders)
		c.positions[name] = position
		c.senders = append(c.senders, source.Sender{Name: name})
		if l.frame == bracketFrame && (name == "Você" || name == "You" || name == "Tú") {
			c.webOwner = name
		}
	}
	c.senders[position].Messages++
	if found.byOwner && len(c.deleters) < 2 && !slices.Contains(c.deleters, name) {
		c.deleters = append(c.deleters, name)
	}
}

// owner is the sender who made the export. It is empty where markers point to two senders, since anybody can type a marker.
func (c *chatFacts) owner() string {
	if c.webOwner == "" && len(c.deleters) == 1 {
		return c.deleters[0]
	}
	return c.webOwner
}

// portuguesePhone reports whether the export came from a phone set to Portuguese. That excludes the web and phones
// set to the United States, which write the month first in any language. Both use a 12-hour clock.
func (c *chatFacts) portuguesePhone() bool { return c.portuguese && !c.twelveHour && c.webOwner == "" }

// dropGroupLabel reports whether the chat's label is a group's name: it typed nothing, and two others
// wrote. What was counted as its messages is then notices in words that are not known here.
func (c *chatFacts) dropGroupLabel(chat *label) bool {
	others := slices.DeleteFunc(slices.Clone(c.senders), func(s source.Sender) bool { return s.Name == chat.name })
	if chat.typed || len(others) < 2 {
		return false
	}
	c.senders = others
	return true
}
