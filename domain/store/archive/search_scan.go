package archive

import (
	"slices"
	"strings"
)

// scanLimit bounds how many messages one call reads in search of text that has no words.
const scanLimit = 200_000

// scanForLiteral finds literal text by reading at most scanLimit messages.
func (r *Reader) scanForLiteral(literal string, s selection) (rows []row, resume Position) {
	order := ` ORDER BY m.key` + s.direction()
	// Messages of other chats, senders and types are read too, so they count.
	done := r.interruptibly()
	resume.Key = r.number(`SELECT key FROM messages m WHERE `+r.where(selection{chat: s.chat})+order+` LIMIT 1 OFFSET ?`, s.from, s.to, scanLimit)
	done()
	switch {
	case resume.Key == 0:
	case s.OldestFirst:
		s.to = resume.Key + 1
	default:
		s.from = resume.Key
	}
	// The addresses inside stored mentions hold punctuation of their own.
	found := r.rowsByKeys(`SELECT key FROM messages m WHERE `+r.where(s)+` AND instr(m.text, ?)`+order+` LIMIT ?`, s.direction(), s.from, s.to, literal, s.Limit)
	for _, m := range found {
		if strings.Contains(r.ShowText(m.text), literal) && s.isShared(&m) && r.hasTraits(&m, s.Has) {
			rows = append(rows, m)
		}
	}
	if len(found) == s.Limit {
		resume.Key = found[len(found)-1].key
	}
	return rows, resume
}

// isShared applies the filters that otherwise only the index does.
func (s selection) isShared(m *row) bool {
	isFile := slices.ContainsFunc(fileTypes, m.is)
	return hasLink(m.text) || !s.Links && (isFile || !s.Shared)
}
