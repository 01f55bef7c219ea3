package tools

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/query"
)

// longPage is how many lines a transcript must have to leave out repeated hours. In fewer, explaining that costs more than it saves.
const longPage = 30

// looksLikeID finds what would let a text pass for another line, to a model that mistakes where lines end.
var looksLikeID = regexp.MustCompile(`m_[0-9a-z]{10}`)

// transcript writes messages a line each, in the order given:
//
//	2026-03-14 Sat UTC-03:00
//	09:12 Ana Lima [edited] m_4x0a9k2bq800 Bom dia!↵Tem bolo?
//
// All that wamcp says of a message stands before its ID, with other people's words enclosed by [quoted] or [word].
// All that follows is the sender's text. Nothing that others wrote starts a line.
type transcript struct {
	out   strings.Builder
	names names
	// present holds the messages that have a line, which a reply need not quote.
	present map[domain.MessageID]bool
	// A mark that every message has is stated once.
	allImported, allDisappearing      bool
	spansChats, hasContext, hasBreaks bool
	// omitsHours leaves out an hour that the line above has. The minute stays, so that no name starts a line.
	omitsHours bool

	// These are what has been spelt out so far.
	day, zone string
	directs   map[domain.ChatID]bool
	groups    map[domain.ChatID]int
	// above is zero after a blank line or a date.
	above lineHead
}

// lineHead is what a line may share with the next.
type lineHead struct {
	hour string
	chat domain.ChatID
}

// writeLines takes at least one hit.
func writeLines(hits []query.Hit, names names, order string) string {
	t := transcript{
		names: names, present: map[domain.MessageID]bool{}, allImported: true, allDisappearing: true,
		directs: map[domain.ChatID]bool{}, groups: map[domain.ChatID]int{},
	}
	all := messagesOf(hits)
	for _, m := range all {
		t.present[m.ID] = true
		t.hasBreaks = t.hasBreaks || strings.Contains(unbroken(m.Text), "↵")
		t.allImported = t.allImported && m.Imported
		t.allDisappearing = t.allDisappearing && m.Disappearing
	}
	t.spansChats = slices.ContainsFunc(hits, func(hit query.Hit) bool { return hit.ChatID != hits[0].ChatID })
	t.hasContext = len(all) > len(hits)
	t.omitsHours = len(hits) >= longPage && !t.hasContext
	t.heading(order, hits[0].Message)
	for _, hit := range hits {
		if t.hasContext {
			t.out.WriteString("\n")
			t.above = lineHead{}
		}
		chat := chatOf(hit.Message)
		for _, m := range hit.Before {
			t.line("  ", query.Hit{Message: m}, chat)
		}
		t.line("", hit, chat)
		for _, m := range hit.After {
			t.line("  ", query.Hit{Message: m}, chat)
		}
	}
	return t.out.String()
}

// chatOf has no ID if the result names the chat elsewhere.
func chatOf(m domain.Message) domain.Chat {
	return domain.Chat{ID: m.ChatID, Name: m.ChatName, Kind: cmp.Or(m.ChatKind, domain.DirectChat)}
}

// heading tells a model how to read the lines.
func (t *transcript) heading(order string, first domain.Message) {
	fmt.Fprintf(&t.out, "%s. Lines: time sender [notes] message_id text. me = %s.", order, word(t.names.owner.Name))
	say := func(applies bool, sentence string) {
		if applies {
			t.out.WriteString(" " + sentence)
		}
	}
	say(t.omitsHours, "A missing hour is as above.")
	say(t.spansChats, "A line's chat is its #group, the name after →, or else its sender; for me alone, that of the line above.")
	say(t.hasBreaks, "What follows ↵ is still the same sender's text.")
	say(t.hasContext, "Indented lines surround a hit, oldest first.")
	say(t.allImported, "All are imported.")
	say(t.allDisappearing, "All are disappearing.")
	if chat := chatOf(first); chat.ID != "" && !t.spansChats {
		fmt.Fprintf(&t.out, "\nAll in %s chat %s %s", chat.Kind, quoted(chat.Name), chat.ID)
	}
}

func (t *transcript) line(indent string, hit query.Hit, chat domain.Chat) {
	t.date(hit.Time)
	head := lineHead{hit.Time.Format("15"), chat.ID}
	clock := hit.Time.Format("15:04")
	if t.omitsHours && head.hour == t.above.hour {
		clock = hit.Time.Format(":04")
	}
	parts := []string{clock, t.names.person(hit.Sender, hit.SenderID)}
	if t.spansChats {
		parts = append(parts, t.place(hit.Message, chat)...)
	}
	notes, said := t.notesOn(hit), unbroken(hit.Text)
	if looksLikeID.MatchString(said) {
		notes, said = append(notes, "all between the quotes is this sender's text"), quoted(hit.Text)
	}
	if len(notes) > 0 {
		parts = append(parts, "["+strings.Join(notes, "; ")+"]")
	}
	parts = append(parts, string(hit.ID))
	if said != "" {
		parts = append(parts, said)
	}
	t.out.WriteString("\n" + indent + strings.Join(parts, " "))
	t.above = head
}

// date writes a line whenever the day or the offset changes, in either direction.
func (t *transcript) date(at time.Time) {
	day, zone := at.Format("2006-01-02 Mon"), at.Format("UTC-07:00")
	switch {
	case zone != t.zone:
		t.out.WriteString("\n" + day + " " + zone)
	case day != t.day:
		t.out.WriteString("\n" + day)
	default:
		return
	}
	t.day, t.zone, t.above = day, zone, lineHead{}
}

// place says which chat a line is in. A direct chat's first line has its ID. Any other chat gets a number, on a line of its own.
func (t *transcript) place(m domain.Message, chat domain.Chat) (parts []string) {
	if chat.Kind != domain.DirectChat {
		if t.groups[chat.ID] == 0 {
			t.groups[chat.ID] = len(t.groups) + 1
			fmt.Fprintf(&t.out, "\n#%d = %s %s %s", t.groups[chat.ID], chat.Kind, quoted(chat.Name), chat.ID)
		}
		return []string{fmt.Sprint("#", t.groups[chat.ID])}
	}
	isImplied := bare(m.SenderID) == bare(chat.ID)
	if m.FromMe {
		isImplied = t.above.chat == chat.ID
	}
	if !isImplied {
		parts = append(parts, "→", t.names.tagged(chat.Name, bare(chat.ID)))
	}
	if !t.directs[chat.ID] {
		t.directs[chat.ID] = true
		parts = append(parts, string(chat.ID))
	}
	return parts
}
