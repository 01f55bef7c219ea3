package archive

import (
	"cmp"
	"context"
	"slices"
	"time"

	"wamcp/domain"
)

// InboxRules decides what opens and closes items of the inbox, within the transaction that stores a message.
type InboxRules interface {
	// Admit judges a live message. sentBy reports whether its sender is one of some people.
	// A request within cooldown of the same sender's item is only counted in that item.
	Admit(in *domain.Incoming, sentBy func([]domain.PersonID) bool) (isRequest bool, cooldown time.Duration)
	// Answered picks, among the open items of its chat, those that a message sent at a time closes.
	Answered(out *domain.Outgoing, at time.Time, open []OpenItem) []OpenItem
}

// OpenItem is an item of the inbox that has been neither answered nor cleared.
type OpenItem struct {
	WhatsAppID string
	Time       time.Time

	row
	// itemRef is the ref under which the item was queued, which a merge may have retired.
	itemRef int64
	skipped int
}

func (w *writer) offerToInbox(m *row, in *domain.Incoming) {
	if w.Inbox == nil {
		return
	}
	isRequest, cooldown := w.Inbox.Admit(in, func(people []domain.PersonID) bool { return w.isAmong(m.sender, people) })
	if !isRequest {
		return
	}
	skipped := w.exec(`UPDATE inbox SET skipped = skipped + 1 WHERE ref = (
		SELECT ref FROM inbox WHERE person = ?1 AND at > ?2 - ?3 AND at < ?2 + ?3 ORDER BY at DESC)`, m.sender, millis(in.Time), cooldown.Milliseconds())
	if !skipped {
		w.exec(`INSERT OR IGNORE INTO inbox (ref, person, at, changed_at) VALUES (?, ?, ?, ?)`, m.ref, m.sender, millis(in.Time), millis(time.Now()))
	}
}

func (w *writer) answerInbox(out *domain.Outgoing, at time.Time) {
	if w.Inbox == nil {
		return
	}
	chat := w.partyAt(out.To)
	open := slices.DeleteFunc(w.openItems(), func(it OpenItem) bool { return it.chat != chat })
	for _, it := range w.Inbox.Answered(out, at, open) {
		w.exec(`UPDATE inbox SET state = 'answered', changed_at = ? WHERE ref = ?`, millis(time.Now()), it.itemRef)
	}
}

// openItems lists the open items whose messages are still there, oldest first.
func (t *txn) openItems() (items []OpenItem) {
	var ref int64
	var skipped int
	t.each(`SELECT ref, skipped FROM inbox WHERE state = 'open'`, nil, func() {
		if m, found := t.rowOfRef(ref); found && !m.flags.has(flagDeleted) {
			items = append(items, OpenItem{m.waID, time.Unix(secondOf(m.key), 0), m, ref, skipped})
		}
	}, &ref, &skipped)
	slices.SortFunc(items, func(a, b OpenItem) int { return cmp.Compare(a.key, b.key) })
	return items
}

// InboxChats lists up to f.Limit chats with open items from some senders, longest wait first, each with its oldest perChat items.
func (r *Reader) InboxChats(f ChatFilter, senders []domain.PersonID, perChat int) (list []Listed[domain.ChatSummary]) {
	from, to := keyRange(f.Period)
	var kinds []domain.ChatKind
	if f.Kind != "" {
		kinds = append(kinds, f.Kind)
	}
	isSelected := `SELECT 1 FROM parties WHERE id = ? AND ` + r.chatCondition(f, kinds)
	var chats []int64
	byChat := map[int64][]OpenItem{}
	for _, it := range r.openItems() {
		if it.key < from || it.key >= to || !r.isAmong(it.sender, senders) {
			continue
		}
		if byChat[it.chat] == nil && it.key > f.After.Key && len(chats) < f.Limit && r.exists(isSelected, it.chat) {
			chats = append(chats, it.chat)
		}
		byChat[it.chat] = append(byChat[it.chat], it)
	}
	for _, chat := range chats {
		items := byChat[chat]
		waiting := &domain.Waiting{Since: r.time(secondOf(items[0].key)), Messages: len(items)}
		summary := domain.ChatSummary{Chat: r.showChat(r.party(chat)), Waiting: waiting}
		for _, it := range items[:min(len(items), perChat)] {
			summary.Inbox = append(summary.Inbox, domain.InboxItem{Message: r.show(&it.row), Skipped: it.skipped})
		}
		list = append(list, Listed[domain.ChatSummary]{summary, Position{Key: items[0].key}})
	}
	r.addChatMarks(list, chats)
	return list
}

// InboxChange says that an item was queued or, if Answered, answered.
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

// ClearInbox closes one item or, without an ID, all that view shows, and counts them. Their messages stay.
func (a *Archive) ClearInbox(ctx context.Context, view View, id domain.MessageID) (cleared int, err error) {
	var items []OpenItem
	err = a.Read(ctx, view, func(r *Reader) (err error) {
		var only row
		if id != "" {
			only, err = r.message(id)
		}
		items = slices.DeleteFunc(r.openItems(), func(it OpenItem) bool { return !r.mayRead(it.chat) || id != "" && it.key != only.key })
		return err
	})
	if err != nil {
		return 0, err
	}
	err = a.update(ctx, WriteOptions{}, func(w *writer) {
		for _, it := range items {
			if w.exec(`UPDATE inbox SET state = 'cleared' WHERE ref = ? AND state = 'open'`, it.itemRef) {
				cleared++
			}
		}
	})
	return cleared, err
}
