package archive

import "time"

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
