package view

import (
	"slices"
	"strings"

	"wamcp/cmd/wamcp/internal/cli/table"
	"wamcp/domain"
	"wamcp/domain/service/query"
	"wamcp/domain/text"
)

// A hit's text is cut to hitLength characters, from leadWords before the first word that was found.
const hitLength, leadWords = 300, 8

// Search shows the messages that were found for the typed words. found is the search's first page, which says how they were read.
func (s Screen) Search(typed string, list List[query.Hit], found query.Found) {
	hits := table.Table{Titles: []string{s.t("WHEN"), s.t("CHAT"), s.t("MESSAGE")}}
	sought := soughtWords(typed, found.Match)
	for _, hit := range list.Rows {
		m := hit.Message
		shorten(&m.Text, &m.Truncated, sought)
		shorten(&m.Transcript, &m.TranscriptTruncated, sought)
		m.Quote = nil
		content := s.content(m)
		if m.Type != domain.SystemMessage {
			content = s.sender(m.Sender, m.FromMe) + ": " + content
		}
		hits.Rows = append(hits.Rows, []string{s.moment(m.Time), m.ChatName, content})
	}
	if len(hits.Rows) == 0 {
		s.print(s.t("No messages were found. ## in a table"))
	} else {
		s.printTable(hits)
	}
	s.printNotes(slices.Concat(readings(s, list), s.namesFound(found), s.matching(found), limits(s, list))...)
}

func soughtWords(typed string, match *query.Match) (folded []string) {
	words := strings.Fields(typed)
	if match != nil {
		words = append(words, match.Spellings...)
	}
	for _, word := range words {
		if word != "OR" && !strings.HasPrefix(word, "-") {
			folded = append(folded, text.Fold(strings.Trim(word, `"*`)))
		}
	}
	// Short words, such as "de", are everywhere. So the longest is looked for first.
	slices.SortStableFunc(folded, func(a, b string) int { return len(b) - len(a) })
	return withoutEmpty(folded)
}

// shorten cuts a long text to the part that was found, and notes that it did.
func shorten(long *string, isCut *bool, sought []string) {
	if text.Excerpt(*long, hitLength) == *long {
		return
	}
	words := strings.Fields(*long)
	*long = strings.Join(words, " ")
	for _, wanted := range sought {
		at := slices.IndexFunc(words, func(word string) bool { return strings.Contains(text.Fold(word), wanted) })
		if at > leadWords {
			*long = "…" + strings.Join(words[at-leadWords:], " ")
		}
		if at >= 0 {
			break
		}
	}
	*long = text.Excerpt(*long, hitLength)
	*isCut = true
}

func (s Screen) namesFound(found query.Found) []string {
	var all []string
	for _, chat := range found.Chats {
		all = append(all, chat.Item.Name)
	}
	for _, person := range found.People {
		if !slices.Contains(all, person.Item.Name) {
			all = append(all, person.Item.Name)
		}
	}
	if len(all) == 0 {
		return nil
	}
	return []string{s.t("Chats and contacts with that name: %s.", names(s, all))}
}

// matching says where the words were not searched as typed, and what was not searched.
func (s Screen) matching(found query.Found) (notes []string) {
	if match := found.Match; match != nil {
		for _, fix := range match.Corrections {
			notes = append(notes, s.t("No message has %q, so this was searched: %s.", fix.Typed, names(s, fix.ReadAs)))
		}
		if match.Some {
			notes = append(notes, s.t("No message has every word. These have only some, and the best come first."))
		}
		if match.SkippedNames {
			notes = append(notes, s.t("Words run together in the names of files were searched only in the newest. For older ones, choose a --period."))
		}
	}
	if unread := found.Unread; unread != nil && (unread.Count > 0 || unread.AtLeast) {
		count := s.words().Number(unread.Count)
		if unread.AtLeast {
			count += "+"
		}
		notes = append(notes, s.t("Attachments that were searched only by name and caption, since they have not been read: %s.", count))
	}
	return notes
}
