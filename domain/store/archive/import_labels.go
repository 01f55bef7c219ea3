package archive

import (
	"context"
	"strconv"
	"strings"

	"wamcp/domain"
	"wamcp/domain/dedup"
	"wamcp/domain/phone"
)

// Label is a name under which somebody wrote in a chat's imported files.
type Label struct {
	// ID is 0 until the label is stored.
	ID   int64
	Name string
	// Person is negative for somebody new. Labels with the same number share that person.
	Person dedup.Party
	// Identified is set when Person is the owner or somebody on WhatsApp.
	Identified bool
	// Current marks the name that a person known only from files is to be shown under.
	Current bool
}

// importedPrefix starts the wa_id of an imported message, which continues with its label and its ref.
const importedPrefix = domain.SyntheticPrefix + "f"

func importedID(label, ref int64) string {
	return importedPrefix + strconv.FormatInt(label, 36) + "-" + strconv.FormatInt(ref, 36)
}

// labelOf is 0 for a notice, and for a message from WhatsApp.
func labelOf(m *row) int64 {
	if !m.flags.has(flagImported) {
		return 0
	}
	digits, _, _ := strings.Cut(strings.TrimPrefix(m.waID, importedPrefix), "-")
	label, _ := strconv.ParseInt(digits, 36, 64)
	return label
}

// Labels lists a chat's labels, oldest first.
func (r *Reader) Labels(chat dedup.Party) []Label { return r.labels(int64(chat)) }

func (t *txn) labels(chat int64) []Label {
	var l Label
	all := collect(t, `SELECT id, name, person FROM labels WHERE chat IN (SELECT id FROM parties WHERE id = ?1 OR merged_into = ?1) ORDER BY id`,
		args{chat}, &l, &l.ID, &l.Name, &l.Person)
	for i := range all {
		person := t.party(int64(all[i].Person))
		all[i].Person, all[i].Identified = dedup.Party(person.id), person.origin == onWhatsApp
	}
	return all
}

// saveLabels stores a chat's labels, and fills in their IDs and new people.
func (w *writer) saveLabels(chat int64, labels []Label, at int64) {
	before := map[int64]dedup.Party{}
	for _, l := range w.labels(chat) {
		before[l.ID] = l.Person
	}
	created := map[dedup.Party]dedup.Party{}
	for i := range labels {
		l := &labels[i]
		if l.Person < dedup.Nobody {
			if created[l.Person] == dedup.Nobody {
				created[l.Person] = dedup.Party(w.newParty(domain.DirectChat, importedSender))
				l.Current = true
			}
			l.Person = created[l.Person]
		}
		if l.ID == 0 {
			l.ID = w.number(`INSERT INTO labels (chat, name, person) VALUES (?, ?, ?) RETURNING id`, chat, l.Name, int64(l.Person))
		} else if former := before[l.ID]; former != l.Person {
			w.exec(`UPDATE labels SET person = ? WHERE id = ?`, int64(l.Person), l.ID)
			w.exec(`UPDATE parties SET merged_into = ?, phone = '', folded = '' WHERE id = ? AND origin = ?`, int64(l.Person), int64(former), int(importedSender))
		}
		if l.Current && !l.Identified {
			w.setName(int64(l.Person), string(domain.FileName), l.Name, at)
			if digits := phone.Digits(l.Name); digits != "" && strings.HasPrefix(l.Name, "+") {
				w.exec(`UPDATE parties SET phone = ? WHERE id = ?`, "+"+digits, int64(l.Person))
			}
		}
	}
	clear(w.parties)
	if w.party(chat).origin == importedChat {
		w.exec(`DELETE FROM members WHERE chat = ?`, chat)
		w.exec(`INSERT OR IGNORE INTO members (chat, person, admin, gone, at) SELECT chat, person, 0, 0, 0 FROM labels WHERE chat = ?`, chat)
	}
}

// Reattribute gives the chat's imported messages to the people whom their labels now name, and counts
// those whose sender changed. It looks at all of them, and so also finishes what an interruption left.
func (im *Import) Reattribute(ctx context.Context) (moved int, err error) {
	const step = 1000
	for from := int64(0); !im.isNew && err == nil; {
		var keys []int64
		keys, err = Inspect(ctx, im.archive, func(b Bookkeeping) []int64 { return im.misattributed(b.txn, from, step) })
		if err != nil || len(keys) == 0 {
			break
		}
		err = im.write(ctx, func(w *writer) { im.reattribute(w, keys) })
		moved += len(keys)
		from = keys[len(keys)-1] + 1
	}
	return moved, err
}

func (im *Import) misattributed(t *txn, from int64, limit int) (keys []int64) {
	for len(keys) < limit {
		m, seen := row{flags: flagImported}, 0
		t.each(`SELECT key, sender, wa_id FROM messages WHERE chat = ? AND key >= ? AND flags & ? ORDER BY key LIMIT ?`,
			args{im.chat, from, int(flagImported), limit}, func() {
				if person, labelled := im.people[labelOf(&m)]; labelled && t.party(person).id != m.sender {
					keys = append(keys, m.key)
				}
				from = m.key + 1
				seen++
			}, &m.key, &m.sender, &m.waID)
		if seen < limit {
			break
		}
	}
	return keys
}

func (im *Import) reattribute(w *writer, keys []int64) {
	for _, key := range keys {
		m, found := w.rowAt(key)
		if !found {
			continue
		}
		m.sender = w.party(im.people[labelOf(&m)]).id
		w.exec(`UPDATE messages SET sender = ? WHERE key = ?`, m.sender, key)
		if m.flags.has(flagChanged) {
			w.exec(`UPDATE changes SET author = ?1, actor = ?1 WHERE bucket = ?2 AND wa_id = ?3`, m.sender, bucketOf(m.waID), m.waID)
		}
	}
}
