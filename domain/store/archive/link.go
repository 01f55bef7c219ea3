package archive

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"wamcp/domain"
)

// queueLife is how long we trust WhatsApp to queue messages for a device that is away.
// whatsmeow's source puts it at 14 days.
const queueLife = 13 * 24 * 60 * 60

// Link records that the account is linked as the given device. For a new device, it starts
// a new link at now: what happened since the last one is a gap until history fills it.
func (a *Archive) Link(ctx context.Context, account domain.AddressPair, device string, now time.Time) error {
	return a.write(ctx, WriteOptions{}, func(w *writer) error {
		if w.meta("device") == device {
			return nil
		}
		for _, address := range []domain.Address{account.Hidden, account.Phone} {
			switch holder := w.partyAt(address); {
			case address == "" || holder == owner:
			case holder == nobody:
				w.attach(address, owner)
			default:
				w.merge(owner, holder)
			}
		}
		// The keys that could fetch the last link's history are gone.
		w.exec(`UPDATE history_blobs SET state = 'lost', ticket = NULL WHERE state IN ('pending', 'lost')`)
		w.exec(`INSERT INTO links (linked_at, queued_at) VALUES (?1, ?1)`, now.Unix())
		w.setMeta("device", device)
		w.setMeta(metaLinkUndated, "true")
		w.setMeta("state", "")
		return nil
	})
}

// metaLinkUndated is set while the time of the last link is by the computer's clock.
const metaLinkUndated = "link_undated"

// DateLink adds to the time of a new link how far WhatsApp's clock is ahead of the computer's. Only the first call counts.
func (a *Archive) DateLink(ctx context.Context, offset time.Duration) error {
	return a.write(ctx, WriteOptions{}, func(w *writer) error {
		if w.meta(metaLinkUndated) != "" {
			w.exec(`UPDATE links SET linked_at = linked_at + ?1, queued_at = queued_at + ?1 WHERE id = `+presentLink, int64(offset/time.Second))
			w.setMeta(metaLinkUndated, "")
		}
		return nil
	})
}

// CaughtUp records that every message up to a moment of WhatsApp's clock has been stored.
func (a *Archive) CaughtUp(ctx context.Context, at time.Time) error {
	return a.write(ctx, WriteOptions{}, func(w *writer) error {
		var link int64
		var queuedAt sql.NullInt64
		if !w.one(`SELECT id, queued_at FROM links ORDER BY id DESC LIMIT 1`, nil, &link, &queuedAt) {
			return nil
		}
		// Two logins may not agree on the second, and the first has to leave a span all the same.
		span := Span{max(queuedAt.Int64, at.Unix()-queueLife), max(queuedAt.Int64, at.Unix())}
		if !queuedAt.Valid { // the other login may have taken messages in this very second
			next := max(at.Unix(), time.Now().Unix()) + 1
			span = Span{next, next}
		}
		w.addSpan(nobody, sourceLive, link, span)
		w.exec(`UPDATE links SET queued_at = ? WHERE id = ?`, span.Stop, link)
		return nil
	})
}

// forgetQueue stops trusting WhatsApp to have queued what came since the last catch-up, which becomes a gap.
func (w *writer) forgetQueue() { w.exec(`UPDATE links SET queued_at = NULL`) }

// SetState keeps the reason why the connection ended, for processes that come later.
// The zero State clears it.
func (a *Archive) SetState(ctx context.Context, state domain.State) error {
	return a.write(ctx, WriteOptions{}, func(w *writer) error {
		if state.Connection == domain.Replaced {
			w.forgetQueue()
		}
		w.setMeta("state", w.encode(state))
		return nil
	})
}

// State returns what [Archive.SetState] kept.
func (r *Reader) State() (state domain.State) {
	if encoded := r.meta("state"); encoded != "" {
		r.fail(json.Unmarshal([]byte(encoded), &state))
	}
	return state
}

func (t *txn) meta(name string) (value string) {
	t.one(`SELECT value FROM meta WHERE name = ?`, args{name}, &value)
	return value
}

func (w *writer) setMeta(name, value string) {
	w.exec(`INSERT OR REPLACE INTO meta (name, value) VALUES (?, ?)`, name, value)
}

// LinkedAt is when the account was last linked, or zero.
func (r *Reader) LinkedAt() time.Time {
	if second := r.number(`SELECT linked_at FROM links ORDER BY id DESC LIMIT 1`); second != 0 {
		return r.time(second)
	}
	return time.Time{}
}

// metaGroupsListed holds the device for which the list of joined groups was last stored.
const metaGroupsListed = "groups_listed"

// GroupsListed reports whether the owner's groups have been listed since the account was last linked.
func (r *Reader) GroupsListed() bool {
	return r.number(`SELECT 1 FROM meta WHERE name = ? AND value = (SELECT value FROM meta WHERE name = 'device')`, metaGroupsListed) == 1
}

// StatusesKeptFrom is the time before which some statuses may have been dropped. It is zero unless
// the archive was filled in format 1 or 2.
func (r *Reader) StatusesKeptFrom() time.Time {
	if second := r.number(`SELECT CAST(value AS INTEGER) FROM meta WHERE name = 'statuses_kept_from'`); second != 0 {
		return r.time(second)
	}
	return time.Time{}
}
