package archive

import (
	"context"
	"slices"
	"time"

	"github.com/goccy/go-json"

	"wamcp/domain"
)

// factDismissed holds a [dismissal] as JSON, or "" once it is undone.
const factDismissed = "dismissed"

// dismissal keeps a chat out of the waiting lists.
type dismissal struct {
	// Through is the key of the chat's last message at the time.
	Through int64 `json:"through"`
	// Until is the second at which it ends, or 0.
	Until int64 `json:"until,omitempty"`
	at    int64 // milliseconds
}

// Dismiss sets a chat aside until its next message or, if until is not zero, at most until then.
func (a *Archive) Dismiss(ctx context.Context, view View, id domain.ChatID, until, now time.Time) (domain.Chat, error) {
	return a.setDismissal(ctx, view, id, now, func(w *writer, chat *party) string {
		return w.encode(dismissal{Through: chat.lastKey, Until: seconds(until)})
	})
}

// Undismiss brings a chat back.
func (a *Archive) Undismiss(ctx context.Context, view View, id domain.ChatID, now time.Time) (domain.Chat, error) {
	return a.setDismissal(ctx, view, id, now, func(*writer, *party) string { return "" })
}

func (a *Archive) setDismissal(ctx context.Context, view View, id domain.ChatID, now time.Time, value func(*writer, *party) string) (shown domain.Chat, err error) {
	var chat *party
	err = a.Read(ctx, view, func(r *Reader) (err error) {
		if chat, err = r.chat(id); err != nil {
			return err
		}
		if chat.kind != domain.DirectChat && chat.kind != domain.GroupChat {
			return domain.Errorf(domain.InvalidRequest, "nobody waits in a channel or a status").WithHint("Only direct chats and groups can be dismissed.")
		}
		shown = r.showChat(chat)
		return nil
	})
	if err != nil {
		return shown, err
	}
	return shown, a.update(ctx, WriteOptions{}, func(w *writer) {
		current := w.party(chat.id).id // it may have been merged since
		_, last := w.fact(current, factDismissed)
		w.setFact(current, factDismissed, value(w, chat), max(millis(now), last+1))
	})
}

// dismissals has those of some chats that have not run out.
func (r *Reader) dismissals(chats []int64, now time.Time) map[int64]*dismissal {
	all := map[int64]*dismissal{}
	var chat, at int64
	var value string
	r.each(`SELECT party, f.value, at FROM json_each(?) j CROSS JOIN facts f ON party = j.value AND field = ? WHERE f.value != ''`,
		args{r.encode(chats), factDismissed}, func() {
			d := &dismissal{at: at}
			r.fail(json.Unmarshal([]byte(value), d))
			if d.Until == 0 || d.Until > now.Unix() {
				all[chat] = d
			}
		}, &chat, &value, &at)
	return all
}

// holdsBack reports whether a dismissal still hides a wait. Nothing that wants an answer and is new, or newly edited, is ever hidden.
// A dismissal with no time ends at any other message too, unless the chat is a group.
func (r *Reader) holdsBack(d *dismissal, w *wait) bool {
	newest := w.newest()
	writtenSince := d.Until == 0 && !w.tail.inGroup && w.tail.rows[0].key > d.Through
	editedSince := newest.flags.has(flagEdited) &&
		slices.ContainsFunc(r.changesTo(newest), func(c change) bool { return c.kind == domain.ChangeEdit && c.at > d.at })
	return newest.key <= d.Through && !writtenSince && !editedSince
}
