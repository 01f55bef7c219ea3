package archive

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"wamcp/domain"
	"wamcp/domain/text"
)

// InboxRule says which live messages become items of the inbox.
type InboxRule struct {
	From   []domain.PersonID
	Prefix string
	// Cooldown is the least time between one person's items.
	Cooldown time.Duration
}

// offerToInbox queues m if the rule takes it. A forwarded message is not its sender's own request.
func (w *writer) offerToInbox(m *row, in *domain.Incoming) {
	if len(w.Inbox.From) == 0 || in.Details.Forwarded || !opensWith(in.Text, w.Inbox.Prefix) || !w.isAmong(m.sender, w.Inbox.From) {
		return
	}
	at, cooldown := millis(in.Time), w.Inbox.Cooldown.Milliseconds()
	if !w.exec(`UPDATE inbox SET skipped = skipped + 1 WHERE ref = (SELECT ref FROM inbox WHERE person = ? AND at > ? AND at < ? ORDER BY at DESC)`,
		m.sender, at-cooldown, at+cooldown) {
		w.exec(`INSERT OR IGNORE INTO inbox (ref, person, at, changed_at) VALUES (?, ?, ?, ?)`, m.ref, m.sender, at, millis(time.Now()))
	}
}

// opensWith is blind to case and accents, and does not take "!iate" for "!ia".
func opensWith(message, prefix string) bool {
	prefix = text.Fold(prefix)
	rest, found := strings.CutPrefix(text.Fold(message), prefix)
	last, _ := utf8.DecodeLastRuneInString(prefix)
	next, _ := utf8.DecodeRuneInString(rest)
	return found && (!unicode.In(last, unicode.L, unicode.Nd) || !unicode.In(next, unicode.L, unicode.Nd))
}

// item is an open item of the inbox.
type item struct {
	row
	// id is the item's own ref, which a merge may have retired.
	id      int64
	skipped int
}

// openItems lists the open items whose messages are still there, oldest first.
func (t *txn) openItems() (items []item) {
	var it item
	t.each(`SELECT ref, skipped FROM inbox WHERE state = 'open'`, nil, func() {
		var found bool
		if it.row, found = t.rowOfRef(it.id); found && !it.flags.has(flagDeleted) {
			items = append(items, it)
		}
	}, &it.id, &it.skipped)
	slices.SortFunc(items, func(a, b item) int { return int(a.key - b.key) })
	return items
}

// answerInbox closes the item that a message which went out answers: the one that it
// quotes or, if it quotes nothing, the only one of a direct chat.
func (w *writer) answerInbox(out *domain.Outgoing, at time.Time) {
	chat := w.party(w.partyAt(out.To))
	if out.Automatic || out.Reply == nil && chat.kind != domain.DirectChat {
		return
	}
	answered := slices.DeleteFunc(w.openItems(), func(it item) bool {
		if out.Reply != nil {
			return it.chat != chat.id || it.waID != out.Reply.ID
		}
		return it.chat != chat.id || secondOf(it.key) > seconds(at)
	})
	if len(answered) == 1 {
		w.exec(`UPDATE inbox SET state = 'answered', changed_at = ? WHERE ref = ?`, millis(time.Now()), answered[0].id)
	}
}

// ClearInbox closes one item or, without an ID, all that view shows, and counts them. Their messages stay.
func (a *Archive) ClearInbox(ctx context.Context, view View, id domain.MessageID) (cleared int, err error) {
	var items []item
	err = a.Read(ctx, view, func(r *Reader) (err error) {
		var only row
		if id != "" {
			only, err = r.message(id)
		}
		items = slices.DeleteFunc(r.openItems(), func(it item) bool { return !r.mayRead(it.chat) || id != "" && it.key != only.key })
		return err
	})
	if err != nil {
		return 0, err
	}
	err = a.write(ctx, WriteOptions{}, func(w *writer) error {
		for _, it := range items {
			if w.exec(`UPDATE inbox SET state = 'cleared' WHERE ref = ? AND state = 'open'`, it.id) {
				cleared++
			}
		}
		return nil
	})
	return cleared, err
}
