package view

import (
	"slices"

	"wamcp/cmd/wamcp/internal/cli/table"
	"wamcp/domain"
	"wamcp/domain/text"
	"wamcp/exports/wording"
)

// Read shows a chat's messages whole, under their days. They must be oldest first.
func (s Screen) Read(chat domain.Chat, list List[domain.Message]) {
	words := s.words()
	title := chat.Name
	if chat.Phone != chat.Name {
		title = wording.Join(chat.Name, chat.Phone)
	}
	if chat.Imported {
		title = wording.Join(title, s.t("imported from a file"))
	}
	s.print(text.OneLine(title))
	var rows [][]string
	var lastDay string
	for _, m := range list.Rows {
		if day := words.Day(m.Time); day != lastDay {
			rows = append(rows, []string{day})
			lastDay = day
		}
		m.Imported = m.Imported && !chat.Imported // the title says it of all
		rows = append(rows, []string{words.Clock(m.Time), s.sender(m.Sender, m.FromMe), s.content(m)})
	}
	if len(rows) == 0 {
		s.print(s.t("No messages were found. ## in a table"))
	}
	s.printTable(table.Table{Rows: rows})
	// The notes come last, where the eye is after a long chat has scrolled by.
	s.printNotes(slices.Concat(readings(s, list), limits(s, list))...)
}
