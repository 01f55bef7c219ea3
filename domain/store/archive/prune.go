package archive

import (
	"cmp"
	"context"
	"time"

	"wamcp/domain"
)

// MaxPruned is how many messages one pruning may remove.
const MaxPruned = 200_000

// Pruning is a fixed set of messages to remove.
type Pruning struct {
	// Refs name the messages, for [Archive.Prune].
	Refs           []int64
	Chats, Files   int
	Oldest, Newest time.Time
	// Last is the newest of them that WhatsApp knows, if any.
	Last domain.Target

	chats map[int64]bool
}

// add must be given messages newest first.
func (p *Pruning) add(r *Reader, m *row) {
	p.Oldest = r.time(secondOf(m.key))
	if p.Refs == nil {
		p.Newest = p.Oldest
		p.chats = map[int64]bool{}
	}
	if p.Last.ID == "" && m.kind != systemType && m.kind != callType {
		p.Last = r.target(m)
	}
	if r.extraOf(m).Media != nil {
		p.Files++
	}
	p.Refs = append(p.Refs, m.ref)
	p.chats[m.chat] = true
	p.Chats = len(p.chats)
}

// PruningOf is the set of one message.
func (r *Reader) PruningOf(id domain.MessageID) (p Pruning, err error) {
	m, err := r.message(id)
	if err == nil {
		p.add(r, &m)
	}
	return p, err
}

// Pruning is the set of all the messages that f's chat, sender, period and query select now. See [exactQuery].
func (r *Reader) Pruning(f Filter) (p Pruning, err error) {
	s, selectionErr := r.selection(Filter{Chat: f.Chat, Senders: f.Senders, Period: f.Period, Limit: 5000})
	terms, literal, queryErr := exactQuery(f.Query)
	if err := cmp.Or(selectionErr, queryErr); err != nil {
		return p, err
	}
	for len(p.Refs) <= MaxPruned {
		var rows []row
		var resume Position
		switch {
		case literal != "":
			rows, resume = r.scanForLiteral(literal, s)
		case terms != "":
			rows = r.rowsMatching(terms, s)
		default:
			rows = r.scan(s)
		}
		for i := range rows {
			p.add(r, &rows[i])
		}
		switch {
		case resume.Key != 0:
			s.to = resume.Key
		case len(rows) == s.Limit:
			s.to = rows[len(rows)-1].key
		case len(p.Refs) <= MaxPruned:
			return p, nil
		}
	}
	return Pruning{}, domain.Errorf(domain.TooLarge, "more than %d messages would go", MaxPruned).WithRemedy(PruneByPeriod)
}

// Prune removes messages with all that is kept about them, for good. Their files go at the next [Archive.SweepFiles].
func (a *Archive) Prune(ctx context.Context, action domain.ActionID, refs []int64) error {
	return a.update(ctx, WriteOptions{}, func(w *writer) {
		w.markForRemoval(`SELECT key, ref - ref % ?2, chat, wa_id FROM messages WHERE ref IN (SELECT value FROM json_each(?1))
			OR key IN (SELECT key FROM retired_refs WHERE ref IN (SELECT value FROM json_each(?1)))`, w.encode(refs), bucketSize)
		// The empty row records the action, even if others have removed its messages first.
		w.exec(`INSERT OR IGNORE INTO prunings SELECT ?1, chat, min(key) >> ?2, (max(key) >> ?2) + 1 FROM to_remove GROUP BY chat
			UNION ALL VALUES (?1, 0, 0, 0)`, action, slotBits)
		w.blockMarked()
		w.removeMarked()
	})
}

// markForRemoval fills the temporary table to_remove with the messages that a query selects.
func (w *writer) markForRemoval(query string, params ...any) {
	w.exec(`CREATE TEMP TABLE IF NOT EXISTS to_remove (key INTEGER PRIMARY KEY, bucket INTEGER, chat INTEGER, wa_id TEXT)`)
	w.exec(`INSERT INTO to_remove `+query, params...)
}

// blockMarked keeps the messages of to_remove from being stored again.
func (w *writer) blockMarked() {
	w.exec(`INSERT OR IGNORE INTO pruned_messages (bucket, party, sender)
		SELECT d.bucket, d.chat, m.sender FROM to_remove d CROSS JOIN messages m ON m.key = d.key ORDER BY d.bucket`)
}

// removeMarked removes the messages of to_remove with all that is kept about them, and with their quotes and later edits.
func (w *writer) removeMarked() {
	w.flush()
	w.unjournalMarked()
	w.exec(`INSERT OR IGNORE INTO dropped_files SELECT sha256 FROM files WHERE key IN (SELECT key FROM to_remove) AND sha256 NOT NULL`)
	// The bucket does not find the changes of an imported message, nor tell apart those of two messages that share it.
	for _, m := range w.rows(`to_remove d CROSS JOIN messages m ON m.key = d.key WHERE m.flags & ?1
		AND (m.flags & ?2 OR EXISTS (SELECT 1 FROM messages WHERE ref >= d.bucket AND ref < d.bucket + ?3 AND ref != m.ref))`,
		int(flagChanged), int(flagImported), bucketSize) {
		w.dropChanges(m.waID, w.changesTo(&m), func(c change) bool { return c.author != nobody || holdsContent(c) && w.party(c.actor).id == m.sender })
	}
	w.exec(`INSERT OR IGNORE INTO dropped_messages SELECT bucket FROM to_remove d
		WHERE NOT EXISTS (SELECT 1 FROM pruned_messages WHERE bucket = d.bucket) ORDER BY bucket`)
	for _, table := range keyedTables {
		w.exec(`DELETE FROM ` + table + ` WHERE key IN (SELECT key FROM to_remove)`)
	}
	for _, table := range []string{"changes", "sealed"} {
		w.exec(`DELETE FROM `+table+` WHERE bucket IN (SELECT bucket FROM to_remove d
			WHERE NOT EXISTS (SELECT 1 FROM messages WHERE ref >= d.bucket AND ref < d.bucket + ?))`, bucketSize)
	}
	w.eraseCopies(column[string](w.txn, `SELECT wa_id FROM to_remove`)...)
	// Counting a large chat again would take longer than all the rest.
	w.exec(`UPDATE parties SET messages = messages - d.count,
			last_key = (SELECT ifnull(max(key), 0) FROM messages WHERE chat = id),
			last_mine = iif(last_mine NOT IN (SELECT key FROM to_remove), last_mine,
				(SELECT ifnull(max(key), 0) FROM messages WHERE chat = id AND sender = ? AND type != ? AND NOT flags & ?))
		FROM (SELECT chat AS party, count(*) AS count FROM to_remove GROUP BY chat) d WHERE id = d.party`, owner, systemType, int(flagAutomatic))
	clear(w.parties)
	w.exec(`DELETE FROM to_remove`)
}

// pruneAgain removes the messages that a merge into party shows to have been pruned under another address.
func (w *writer) pruneAgain(party int64) {
	w.markForRemoval(`SELECT DISTINCT m.key, x.bucket, m.chat, m.wa_id FROM pruned_messages x
		CROSS JOIN parties c ON c.id = x.party CROSS JOIN parties s ON s.id = x.sender
		CROSS JOIN messages m ON m.ref >= x.bucket AND m.ref < x.bucket + ?2
		WHERE ?1 IN (ifnull(c.merged_into, c.id), ifnull(s.merged_into, s.id))
			AND m.chat = ifnull(c.merged_into, c.id) AND m.sender = ifnull(s.merged_into, s.id)`, party, bucketSize)
	if w.exists(`SELECT 1 FROM to_remove`) {
		w.removeMarked()
	}
}

// Pruned reports whether an action's pruning has been carried out.
func (r *Reader) Pruned(action domain.ActionID) bool {
	return r.exists(`SELECT 1 FROM prunings WHERE action = ?`, action)
}

// wasPruned reports whether a message of a chat was removed on purpose, and is sender's unless that is nobody.
// Earlier formats did not record the sender, so what they removed may be anybody's.
func (t *txn) wasPruned(bucket, chat, sender int64) bool {
	return t.exists(`SELECT 1 FROM pruned_messages x JOIN parties c ON c.id = x.party LEFT JOIN parties s ON s.id = x.sender
		WHERE bucket = ?1 AND ifnull(c.merged_into, c.id) = ?2 AND (?3 = 0 OR x.sender = 0 OR ifnull(s.merged_into, s.id) = ?3)`, bucket, chat, sender)
}

// pruningWhere is the set of the messages m of s for which a condition holds, however many they are.
func (r *Reader) pruningWhere(s selection, condition string) (p Pruning) {
	const page = 5000
	for {
		rows := r.rows(`messages m WHERE `+r.where(s)+` AND `+condition+` ORDER BY m.key DESC LIMIT ?`, s.from, s.to, page)
		for i := range rows {
			p.add(r, &rows[i])
		}
		if len(rows) < page {
			return p
		}
		s.to = rows[page-1].key
	}
}
