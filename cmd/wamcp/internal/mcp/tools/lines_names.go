package tools

import (
	"slices"
	"strings"
	"unicode"

	"wamcp/domain"
	"wamcp/domain/service/query"
	"wamcp/domain/text"
)

// me is the owner in a transcript, as in a request's sender.
const me = "me"

// tagLength is how much of an ID tells namesakes apart.
const tagLength = 3

// names writes people and direct chats so that no two read alike.
type names struct {
	owner domain.Person
	// holders has the IDs that go by each folded name. They have no prefix, so a person and the chat with them are one.
	holders map[string][]string
}

// namesOf takes in members who are not among the hits, so that a namesake is known as one on every page.
func namesOf(members query.Members, hits []query.Hit) names {
	n := names{owner: members.Owner, holders: map[string][]string{}}
	for _, member := range members.Others {
		n.add(member.Name, bare(member.ID))
	}
	for _, m := range messagesOf(hits) {
		if !m.FromMe {
			n.add(m.Sender, bare(m.SenderID))
		}
		if m.ChatKind == "" {
			n.add(m.ChatName, bare(m.ChatID))
		}
	}
	return n
}

func bare[T domain.ID](id T) string { return strings.TrimPrefix(string(id), id.Prefix()) }

func (n names) add(name, id string) {
	if key := text.Fold(name); id != "" && !slices.Contains(n.holders[key], id) {
		n.holders[key] = append(n.holders[key], id)
	}
}

func (n names) person(name string, id domain.PersonID) string {
	if id != "" && id == n.owner.ID {
		return me
	}
	return n.tagged(name, bare(id))
}

// tagged follows a name that somebody else has too with the start of its holder's ID.
func (n names) tagged(name, id string) string {
	tag, isShared := id[:min(len(id), tagLength)], false
	for _, other := range n.holders[text.Fold(name)] {
		if other != id && strings.HasPrefix(other, tag) {
			tag = id
		}
		isShared = isShared || other != id
	}
	if !isShared || id == "" {
		return word(name)
	}
	return word(name) + "/" + tag
}

// word leaves a name bare only if nothing in it could be taken for another part of a line, or for the owner.
func word(untrusted string) string {
	name := strings.TrimPrefix(untrusted, domain.ChosenMark)
	isSpecial := func(r rune) bool { return !isOrdinary(r) }
	if name == "" || name != strings.TrimSpace(name) || strings.EqualFold(untrusted, me) || strings.ContainsFunc(name, isSpecial) {
		return quoted(untrusted)
	}
	return untrusted
}

func isOrdinary(r rune) bool {
	const joiner = '\u200d'
	isEmoji := r >= '☀' && r <= '❧' || r >= '🌀' && r <= '🫿' || r == joiner // arrows are outside both ranges
	return isEmoji || unicode.In(r, unicode.L, unicode.M, unicode.Nd) || strings.ContainsRune(" .'’-+&", r)
}

var innerQuotes = strings.NewReplacer("«", "‹", "»", "›")

// quoted encloses what somebody else wrote. The marks are not JSON's, which would be escaped.
func quoted(untrusted string) string { return "«" + innerQuotes.Replace(unbroken(untrusted)) + "»" }

// unbroken keeps text on its line, and shows where it had breaks.
func unbroken(untrusted string) string { return strings.ReplaceAll(text.Clean(untrusted), "\n", "↵") }
