package exporting

import (
	"slices"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/domain"
	"wamcp/exports"
	"wamcp/exports/wording"
)

// totals word what an export holds, or would hold, as its document does.
type totals struct {
	exports.Totals
	format exports.Format
	words  wording.Words
}

// Count words a number of messages, each of which is a file in the format that has only those.
func (t totals) Count(n int) string {
	if t.format == exports.Files {
		return t.words.Count(n, "1 file ## to export", "%s files ## to export")
	}
	return t.words.Messages(n)
}

func (t totals) heading() domain.Heading {
	head := domain.Heading{MessageCount: t.MessageCount, Coverage: t.Coverage, Excerpt: t.Excerpt}
	for _, chat := range t.Chats {
		head.Sections = append(head.Sections, domain.Section{Chat: chat.Chat, Coverage: chat.Coverage()})
	}
	return head
}

// Selection says by what rule the messages were chosen, and how many are left out. It needs an Excerpt.
func (t totals) Selection() wording.Notice {
	notice := t.words.Notices(t.heading())[0]
	forOthers := t.words.T("Whoever made the export decided what to include. Each omission is marked where it falls, with its count.")
	notice.Lines = slices.DeleteFunc(notice.Lines, func(line string) bool { return line == forOthers })
	return notice
}

// Source says whether the archive may lack messages.
func (t totals) Source() wording.Notice { return t.words.ChatCoverage(t.heading()) }

// NamesLacking reports whether one of the chats listed may lack messages.
func (t totals) NamesLacking() bool {
	return slices.ContainsFunc(t.Chats, func(chat exports.ChatTotals) bool { return chat.Coverage().MayLack() })
}

// removal is a rule of a redaction, with what it was about. Only the owner sees that: the document has the mark alone.
type removal struct {
	domain.Removal
	Subject string
	// IsSuspect marks a person or a text that was found nowhere, and so may be misspelt.
	IsSuspect bool
}

// removalsOf pairs the counts with the request's people and texts, which come in the same order.
func (s screens) removalsOf(r *local.Request, e export) (all []removal, err error) {
	if e.Result == nil || e.Redaction == nil {
		return nil, nil
	}
	people, err := s.chats.People(r.Context(), e.Request.Redact.People)
	if err != nil {
		return nil, err
	}
	texts := e.Request.Redact.Texts
	for _, removed := range e.Redaction.Removed {
		row := removal{Removal: removed, Subject: removed.Mark, IsSuspect: removed.Count == 0}
		kind := slices.IndexFunc(hiddenKinds, func(o option[domain.RedactionKind]) bool { return string(o.Value) == removed.What })
		switch {
		case kind >= 0:
			row.Subject, row.IsSuspect = r.T(hiddenKinds[kind].Label), false
		case removed.What == domain.RemovedPerson && len(people) > 0:
			row.Subject, people = r.Name(people[0].Name), people[1:]
		case removed.What == domain.RemovedText && len(texts) > 0:
			row.Subject, texts = "“"+texts[0]+"”", texts[1:]
		}
		all = append(all, row)
	}
	return all, nil
}
