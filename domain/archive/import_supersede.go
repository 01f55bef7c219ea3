package archive

import (
	"slices"
)

// factImported is the fact whose time is the end of all that files have brought to a chat, finished or not.
const factImported = "imported"

// noteArrival remembers a message from WhatsApp that falls where a file may have been before it.
func (w *writer) noteArrival(m *row) {
	until, cached := w.importedUntil[m.chat]
	if !cached {
		_, at := w.fact(m.chat, factImported)
		until = at / 1000
		w.importedUntil[m.chat] = until
	}
	if secondOf(m.key)/60*60 < until {
		w.arrivals = append(w.arrivals, m.key)
	}
}

// supersedeImported puts the arrivals in the place of their imported copies. It waits for
// the end of the transaction, so that all the messages of a minute are paired at once.
func (w *writer) supersedeImported() {
	type stretch struct{ chat, minute int64 }
	arrived := map[stretch][]Trace{}
	slices.Sort(w.arrivals)
	for _, key := range slices.Compact(w.arrivals) {
		if m, found := w.rowAt(key); found {
			if trace, ok := w.trace(&m); ok {
				at := stretch{m.chat, trace.Minute()}
				arrived[at] = append(arrived[at], trace)
			}
		}
	}
	for at, fresh := range arrived {
		imported := w.importedIn(at.chat, at.minute)
		for _, match := range Pair(fresh, imported) {
			if !match.Guessed {
				w.supersede(imported[match.Stored].Place, fresh[match.Fresh].Place)
			}
		}
	}
	w.arrivals = nil
}

func (w *writer) importedIn(chat, minute int64) (traces []Trace) {
	rows := w.rows(`messages m WHERE chat = ? AND key >= ? AND key < ? AND flags & ? ORDER BY key`,
		chat, firstKey(minute*60), firstKey(minute*60+60), int(flagImported))
	for i := range rows {
		trace, _ := w.trace(&rows[i])
		if w.party(int64(trace.Sender)).origin == importedSender {
			trace.Doubt = AnybodyAtAll
			if w.number(`SELECT 1 FROM labels WHERE chat = ? AND person = ?`, chat, owner) == 1 {
				trace.Doubt = AnybodyElse
			}
		}
		traces = append(traces, trace)
	}
	return traces
}

func (w *writer) supersede(importedKey, keptKey int64) {
	w.flush()
	imported, _ := w.rowAt(importedKey)
	kept, _ := w.rowAt(keptKey)
	deleted := kept.flags.has(flagDeleted)
	lacksFile := w.extraOf(&kept).Media != nil && !w.extraOf(&kept).ViewOnce && !w.hasFile(keptKey)
	if deleted && w.KeepDeleted && kept.flags.has(flagHollow) {
		kept.kind, kept.text, kept.extra, kept.flags = imported.kind, imported.text, imported.extra, kept.flags&^flagHollow
		w.exec(`UPDATE OR IGNORE files SET key = ? WHERE key = ?`, keptKey, importedKey)
		w.rewrite(&kept)
	} else if !deleted && lacksFile && w.exec(`UPDATE files SET key = ? WHERE key = ?`, keptKey, importedKey) {
		e := w.extraOf(&kept)
		e.Media = w.extraOf(&imported).Media
		kept.extra = w.encode(e)
		w.rewrite(&kept)
	}
	w.erase(&imported, nil)
	w.exec(`DELETE FROM changes WHERE bucket = ? AND wa_id = ?`, bucketOf(imported.waID), imported.waID)
	w.retire(&imported, &kept)
	w.exec(`UPDATE parties SET messages = messages - 1,
			last_key = iif(last_key = ?2, (SELECT max(key) FROM messages WHERE chat = ?1), last_key),
			last_mine = iif(last_mine = ?2, ?3, last_mine)
		WHERE id = ?1`, kept.chat, importedKey, keptKey)
}

func (t *txn) hasFile(key int64) bool { return t.number(`SELECT 1 FROM files WHERE key = ?`, key) == 1 }
