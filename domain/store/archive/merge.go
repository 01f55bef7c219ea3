package archive

// merge folds the party absorbed into the party kept. Every opaque ID of either keeps working.
func (w *writer) merge(kept, absorbed int64) {
	w.flush()
	w.exec(`UPDATE parties SET phone = (SELECT max(phone) FROM parties WHERE id IN (?1, ?2)) WHERE id = ?1 AND phone = ''`, kept, absorbed)
	w.exec(`UPDATE parties SET merged_into = ?1, phone = '', folded = '', last_key = 0, last_mine = 0, messages = 0
		WHERE id = ?2 OR merged_into = ?2`, kept, absorbed)
	w.exec(`INSERT INTO facts SELECT ?, field, value, at FROM facts WHERE party = ?`+laterFact, kept, absorbed)
	w.exec(`INSERT INTO members SELECT chat, ?, admin, gone, at FROM members WHERE person = ?`+laterMember, kept, absorbed)
	w.exec(`DELETE FROM facts WHERE party = ?`, absorbed)
	w.exec(`DELETE FROM members WHERE person = ?`, absorbed)
	w.exec(`UPDATE addresses SET party = ? WHERE party = ?`, kept, absorbed)
	w.exec(`UPDATE spans SET chat = ? WHERE chat = ?`, kept, absorbed)
	w.exec(`UPDATE OR REPLACE named_chats SET chat = ? WHERE chat = ?`, kept, absorbed)
	w.exec(`UPDATE OR REPLACE imports SET chat = ? WHERE chat = ?`, kept, absorbed)
	clear(w.addresses)
	w.rename(kept)

	touched := map[int64]bool{kept: true}
	for _, key := range w.keysNaming(absorbed) {
		if m, ok := w.rowAt(key); ok && w.move(&m) {
			touched[m.chat] = true
		}
	}
	for chat := range touched {
		w.recount(chat)
	}
	w.pruneAgain(kept)
	w.dropFalseStarts(idIs("chat", kept))
	w.rightsChanged = true
}

// move points a message at merged parties, and reports whether it proved to be a second copy.
func (w *writer) move(m *row) (redundant bool) {
	m.chat, m.sender = w.party(m.chat).id, w.party(m.sender).id
	var twin *row
	for _, other := range w.bucket(bucketOf(m.waID)) {
		if other.key != m.key && other.waID == m.waID && other.chat == m.chat && other.sender == m.sender {
			twin = &other
		}
	}
	switch {
	case twin == nil:
	case twin.flags.has(flagReplaceable) && !m.flags.has(flagReplaceable), twin.isFromBundle() && m.flags.has(flagMissing):
		w.retire(twin, m)
	default:
		w.retire(m, twin)
		m = twin
	}
	w.rewrite(m)
	w.applyChanges(m)
	return twin != nil
}

// retire removes a second copy of a message, whose opaque ID then names the first.
func (w *writer) retire(copied, kept *row) {
	if kept.flags.has(flagEdited) && !copied.flags.has(flagEdited|flagReplaceable|flagDeleted|flagImported) {
		w.recordOwnChange(kept, changeOriginal, copied.text)
	}
	w.exec(`UPDATE retired_refs SET key = ? WHERE key = ?`, kept.key, copied.key)
	w.exec(`INSERT OR REPLACE INTO retired_refs (ref, key) VALUES (?, ?)`, copied.ref, kept.key)
	for _, table := range []string{"messages", "files", "raw_messages"} {
		w.exec(`DELETE FROM `+table+` WHERE key = ?`, copied.key)
	}
}

// recount derives a chat's counters from its messages.
func (w *writer) recount(chat int64) {
	w.exec(`UPDATE parties SET (last_key, last_mine, messages) = (
			SELECT ifnull(max(key), 0), ifnull(max(key) FILTER (WHERE sender = ?2 AND type != ?3 AND NOT flags & ?4), 0), count(*)
			FROM messages WHERE chat = ?1
		) WHERE id = ?1`, chat, owner, systemType, int(flagAutomatic))
	clear(w.parties)
}
