package archive

import (
	"strings"

	"wamcp/domain"
	"wamcp/domain/dedup"
)

// correct gives an imported message what a better reading of its line shows. Its ID and its place stay.
func (im *Import) correct(w *writer, m *row, e *Imported) {
	w.watch(m)
	former, label := labelOf(m), im.labels[e.Label]
	before := m.waID
	m.sender, m.waID = w.party(im.people[label]).id, importedID(label, m.ref)
	if e.Correction == dedup.CorrectAll {
		read := w.rowOf(&e.Incoming, m.chat, m.sender)
		m.kind, m.text, m.extra = read.kind, read.text, read.extra
		m.flags = read.flags.with(flagDeleted, e.Deleted) | flagImported
		w.storeFileAndRaw(m.key, &e.Incoming)
		w.exec(`DELETE FROM changes WHERE bucket = ? AND wa_id = ?`, bucketOf(before), before)
	} else {
		m.text = recut(m.text, im.names[former], e.Label)
		for _, c := range w.changesAt(before) {
			w.exec(`DELETE FROM changes WHERE `+isChange, c.key(before)...)
			if c.author, c.actor = m.sender, m.sender; c.kind != domain.ChangeRevoke {
				c.value = recut(c.value, im.names[former], e.Label)
			}
			w.insertChange(m.waID, c)
		}
	}
	w.rewrite(m)
	w.exec(`UPDATE messages SET wa_id = ? WHERE key = ?`, m.waID, m.key)
	if former != label && former != 0 {
		im.vacated[former] = true
	}
	im.corrected = true
}

// recut moves words between a text and its sender's name, of which one version continues the other after a colon.
func recut(text, former, name string) string {
	if tail, longer := strings.CutPrefix(name, former+": "); longer {
		return strings.TrimSpace(strings.TrimPrefix(text, tail+":"))
	}
	if tail, shorter := strings.CutPrefix(former, name+": "); shorter && text != "" {
		return tail + ": " + text
	}
	return text
}

// dropVacatedLabels removes the names that corrections have left without a message, so that they are not listed as people.
func (im *Import) dropVacatedLabels(w *writer) {
	for label := range im.vacated {
		prefix := strings.TrimSuffix(importedID(label, 0), "0")
		if w.exists(`SELECT 1 FROM messages WHERE chat = ? AND substr(wa_id, 1, ?) = ?`, im.chat, len(prefix), prefix) {
			continue
		}
		person := w.party(im.people[label]).id
		w.exec(`DELETE FROM labels WHERE id = ?`, label)
		if !w.exists(`SELECT 1 FROM labels WHERE person = ?`, person) && w.party(person).origin == importedSender {
			w.exec(`DELETE FROM members WHERE chat = ? AND person = ?`, im.chat, person)
			w.exec(`UPDATE parties SET phone = '', folded = '' WHERE id = ?`, person)
		}
	}
	clear(w.parties)
}

// correctKind makes a direct chat of one that was taken for a group. A group's file may look like a direct chat's,
// so this one must hold all the chat's messages, or have corrected some and be named after one of its two people.
func (im *Import) correctKind(w *writer) {
	chat, plan := w.party(im.chat), &im.plan
	if chat.origin != importedChat || chat.kind != domain.GroupChat || plan.Group {
		return
	}
	isPair := w.number(`SELECT count(DISTINCT person) FROM labels WHERE chat = ?`, im.chat) <= 2
	if isPair && im.corrected && (plan.NamedAfterSender || chat.messages <= int64(plan.Entries)) {
		w.exec(`UPDATE parties SET kind = ? WHERE id = ?`, domain.DirectChat, im.chat)
		clear(w.parties)
	}
}

// LongNames lists the names that hold ": ", of people and chats and in imported files.
func (r *Reader) LongNames() []string {
	return column[string](r.txn, `SELECT name FROM labels WHERE instr(name, ': ') UNION SELECT name FROM parties WHERE instr(name, ': ') AND origin = ?`,
		int(onWhatsApp))
}
