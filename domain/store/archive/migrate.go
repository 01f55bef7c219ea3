package archive

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"wamcp/domain"
	"wamcp/domain/store/sqlite"
)

// The archive's format version, kept in user_version, is the number of these applied.
// A released migration is never edited.
//
//go:embed migrations/*.sql
var migrations embed.FS

var migrationFiles, _ = fs.Glob(migrations, "migrations/*.sql") // only a malformed pattern fails

func migrate(ctx context.Context, db pool) error {
	// Two processes that switch a new file to WAL at once get "busy" without SQLite's usual wait.
	version, err := backoff.Retry(ctx, func() (version int, err error) {
		if err = db.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&version); err != nil && !sqlite.IsBusy(err) {
			err = backoff.Permanent(err)
		}
		return version, err
	}, backoff.WithMaxTries(5))
	if err != nil || version == len(migrationFiles) {
		return err
	}
	return transact(ctx, db, func(t *txn) error {
		t.one(`PRAGMA user_version`, nil, &version) // again, now that no other process can migrate
		if version > len(migrationFiles) {
			return domain.NewerFormat("the archive", version, len(migrationFiles))
		}
		for _, name := range migrationFiles[version:] {
			script, err := migrations.ReadFile(name)
			if err != nil {
				return err
			}
			t.exec(string(script))
		}
		w := newWriter(t, WriteOptions{})
		if version < redateFormat {
			w.redateFuture(time.Now())
		}
		if version > 0 && version < erasingFormat {
			w.eraseEarlierDeletions()
		}
		w.finish()
		// This is all of a small archive's index. The rest of a large one is left to [Archive.BuildIndex], so that wamcp starts in time.
		w.buildIndex()
		t.exec(fmt.Sprintf(`PRAGMA user_version = %d`, len(migrationFiles)))
		return nil
	})
}

// erasingFormat is the first format in which a deleted message leaves no copy. An upgrade removes those that earlier formats left.
const erasingFormat = 4

// metaLeftovers is in meta until [Archive.RemoveLeftovers] is done.
const metaLeftovers = "leftovers"

// eraseEarlierDeletions drops the edits of removed and view-once messages. Quotes follow as the index is built.
func (w *writer) eraseEarlierDeletions() {
	for _, id := range column[string](w.txn, `SELECT DISTINCT wa_id FROM changes WHERE kind = ? OR kind IN (SELECT value FROM json_each(?))`,
		int(changeOriginal), w.encode(contentKinds)) {
		w.dropChanges(id, w.changesAt(id), func(c change) bool { return holdsContent(c) && w.isOrphan(id, c) })
	}
	w.setMeta(metaLeftovers, "1")
}

func (t *txn) isOrphan(waID string, c change) bool {
	if strings.HasPrefix(waID, importedPrefix) {
		ref, err := strconv.ParseInt(waID[strings.LastIndex(waID, "-")+1:], 36, 64)
		_, stored := t.rowOfRef(ref)
		return err == nil && !stored
	}
	rows := t.bucket(bucketOf(waID))
	for _, m := range rows {
		if t.concerns(c, m.chat, m.sender) {
			return t.extraOf(&m).ViewOnce
		}
	}
	return !t.targetMayExist(waID, c, rows) || len(rows) == 0 && t.hasExpired(c.chat)
}

// dropEarlierQuotes takes the excerpts of deleted messages out of the replies whose keys are after one and through another.
func (w *writer) dropEarlierQuotes(after, through int64) {
	for _, m := range w.rows(`messages m WHERE key > ? AND key <= ? AND instr(extra, '"reply":')`, after, through) {
		reply := w.extraOf(&m).Reply
		if reply == nil || reply.Text == "" {
			continue
		}
		rows := w.bucket(bucketOf(reply.ID))
		if w.mustErase(reply.ID, rows) || len(rows) == 0 && w.hasExpired(m.chat) {
			w.dropExcerpts(`?`, m.key)
		}
	}
}

// RemoveLeftovers does, once, the slow part of erasing what an earlier format left. It passes each raw message through
// clean, wipes the unused parts of pages, and calls elsewhere to do the same for the rest of the profile.
func (a *Archive) RemoveLeftovers(ctx context.Context, clean func(raw []byte) []byte, elsewhere func(context.Context) error) error {
	if due, err := Inspect(ctx, a, func(b Bookkeeping) string { return b.meta(metaLeftovers) }); err != nil || due == "" {
		return err
	}
	if err := a.cleanRawForms(ctx, clean); err != nil {
		return err
	}
	if err := sqlite.WipePages(ctx, a.writes.path); err != nil {
		return err
	}
	if err := elsewhere(ctx); err != nil {
		return err
	}
	return a.update(ctx, WriteOptions{}, func(w *writer) {
		w.exec(`DELETE FROM meta WHERE name = ?`, metaLeftovers)
		w.noteErasure()
	})
}

func (a *Archive) cleanRawForms(ctx context.Context, clean func(raw []byte) []byte) error {
	var after int64
	return a.inSteps(ctx, func(w *writer) (more bool) {
		keys := column[int64](w.txn, `SELECT key FROM raw_messages WHERE key > ? ORDER BY key LIMIT ?`, after, rereadBatch)
		for _, key := range keys {
			var raw []byte
			w.one(`SELECT raw FROM raw_messages WHERE key = ?`, args{key}, &raw)
			if cleaned := clean(raw); !bytes.Equal(cleaned, raw) {
				w.exec(`UPDATE raw_messages SET raw = ifnull(?, x'') WHERE key = ?`, cleaned, key)
			}
			after = key
		}
		return len(keys) == rereadBatch
	})
}

// redateFormat is the first format in which no history is stored under a time in the future.
const redateFormat = 3

// redateFuture moves what an earlier format stored under a time in the future to the second before the last linking,
// when it came. Left where it is, such a message is its chat's last for years, and keeps new ones from being unread.
func (w *writer) redateFuture(now time.Time) {
	linkedAt := w.newestLink().linkedAt
	if linkedAt == 0 {
		return
	}
	// The record of receiving, and an hour more, guard real times against a clock that is behind.
	future := max(now.Unix(), w.syncedAt()) + 60*60
	second := linkedAt - 1
	chats := map[int64]bool{}
	for _, m := range w.rows(`messages m WHERE key >= ? AND NOT flags & ? ORDER BY key`, firstKey(future), int(flagImported)) {
		w.rekey(&m, w.freeKey(second, afterOthers))
		chats[m.chat] = true
	}
	for chat := range chats {
		w.recount(chat)
	}
	w.exec(`UPDATE facts SET at = ? WHERE at >= ? AND field != ?`, second*1000, future*1000, factImported)
	w.exec(`UPDATE OR REPLACE changes SET at = ? WHERE at >= ?`, second*1000, future*1000)
}

// rekey moves a message to a free key. The caller recounts its chat.
func (w *writer) rekey(m *row, key int64) {
	for _, table := range keyedTables {
		w.exec(`UPDATE `+table+` SET key = ? WHERE key = ?`, key, m.key)
	}
	m.key = key
	w.rewrite(m)
}
