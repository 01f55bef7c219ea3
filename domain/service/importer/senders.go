package importer

import (
	"fmt"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/dedup"
	"wamcp/domain/phone"
	"wamcp/domain/service/importer/chatfile"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

// findSender returns the file's spelling of a name or number that a person typed after a flag. "" stays "".
func findSender(flag, typed string, senders []chatfile.Sender) (string, error) {
	if typed == "" || slices.ContainsFunc(senders, func(s chatfile.Sender) bool { return s.Name == typed }) {
		return typed, nil
	}
	bare := func(name string) string {
		if digits := phone.Digits(name); digits != "" {
			return digits
		}
		return text.Fold(strings.TrimPrefix(name, "~"))
	}
	matches := slices.DeleteFunc(slices.Clone(senders), func(s chatfile.Sender) bool { return bare(s.Name) != bare(typed) })
	switch len(matches) {
	case 0:
		return "", refuse("%s %q names nobody in the file, whose senders are: %s", flag, typed, listSenders(senders)).
			WithHint("Give the name as the file has it, or leave %s out if that person wrote nothing in this chat.", flag)
	case 1:
		return matches[0].Name, nil
	}
	return "", domain.Errorf(domain.Ambiguous, "%s %q may be any of: %s", flag, typed, listSenders(matches)).WithHint("Give the name exactly as the file has it.")
}

// listSenders names those who wrote most.
func listSenders(senders []chatfile.Sender) string {
	const most = 30
	var names []string
	for _, sender := range slices.SortedStableFunc(slices.Values(senders), func(a, b chatfile.Sender) int { return b.Messages - a.Messages }) {
		if len(names) == most {
			names = append(names, fmt.Sprintf("and %d more", len(senders)-most))
			break
		}
		names = append(names, fmt.Sprintf("%q", sender.Name))
	}
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}

// lookUp identifies senders by what WhatsApp has told of people.
func (j *job) lookUp(book contacts, c *cast) {
	other := j.destination.Party
	for sender := range c.senders {
		switch label := c.sender(sender); {
		case label.Identified:
		case j.destination.Kind == domain.GroupChat:
			c.identify(sender, book.inGroup(j.destination.Party, label.Name))
		case book.isCalled(other, label.Name) == book.isCalled(dedup.Owner, label.Name):
		case book.isCalled(other, label.Name):
			c.identify(sender, other)
		default:
			c.identify(sender, dedup.Owner)
		}
	}
}

// pairSides uses that a direct chat on WhatsApp has two sides: who is not the one is the other.
func (j *job) pairSides(c *cast) {
	if !j.isIntoDirectChat() {
		return
	}
	unknown := func(l *archive.Label) bool { return !l.Identified }
	other := j.destination.Party
	if c.playing(dedup.Owner) < 0 {
		// The phone names a direct chat as it names the other person.
		c.identify(c.named(j.file.ChatName), other)
	}
	if c.playing(dedup.Owner) >= 0 {
		c.identify(c.find(unknown), other)
	}
	if c.playing(other) >= 0 || other == dedup.Owner {
		c.identify(c.find(unknown), dedup.Owner)
	}
}
