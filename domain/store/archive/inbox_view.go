package archive

import (
	"slices"
	"time"

	"wamcp/domain"
)

// maxItemsShown keeps a chat's row within a page. Its other items show as these are closed.
const maxItemsShown = 5

// InboxChats lists up to f.Limit chats with open items from some people, longest wait first.
func (r *Reader) InboxChats(f ChatFilter, people []domain.PersonID) (list []Listed[domain.ChatSummary]) {
	from, to := keyRange(f.Period)
	matches := r.matching(f.Query, isListedChat)
	places := map[int64]int{}
	for _, it := range r.openItems() {
		chat := r.party(it.chat)
		if !r.mayRead(chat.id) || !r.isAmong(it.sender, people) || it.key < from || it.key >= to ||
			f.Kind != "" && chat.kind != f.Kind || f.Query != "" && !slices.ContainsFunc(matches, func(p *party) bool { return p.id == chat.id }) {
			continue
		}
		if _, listed := places[chat.id]; !listed {
			places[chat.id] = len(list)
			summary := domain.ChatSummary{Chat: r.showChat(chat), Waiting: &domain.Waiting{Since: r.time(secondOf(it.key))}}
			list = append(list, Listed[domain.ChatSummary]{summary, Position{Key: it.key}})
		}
		summary := &list[places[chat.id]].Item
		if summary.Waiting.Messages++; len(summary.Inbox) < maxItemsShown {
			summary.Inbox = append(summary.Inbox, domain.InboxItem{r.show(&it.row), it.skipped})
		}
	}
	list = slices.DeleteFunc(list, func(chat Listed[domain.ChatSummary]) bool { return chat.Key <= f.After.Key })
	list = r.withMarks(list, f)
	return list[:min(len(list), f.Limit)]
}

// InboxChange is an item's having been queued, or Answered.
type InboxChange struct {
	Message  domain.MessageID
	Answered bool
}

// InboxChanges lists the items that were queued or answered since a moment, as they stand, in order of change.
func (r *Reader) InboxChanges(since time.Time) (changes []InboxChange) {
	var ref int64
	var answered bool
	r.each(`SELECT ref, state = 'answered' FROM inbox WHERE state IN ('open', 'answered') AND changed_at >= ? ORDER BY changed_at, at`,
		args{millis(since)}, func() { changes = append(changes, InboxChange{messageID(ref), answered}) }, &ref, &answered)
	return changes
}
