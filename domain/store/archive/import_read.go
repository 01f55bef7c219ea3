package archive

import (
	"iter"

	"wamcp/domain"
	"wamcp/domain/dedup"
)

// Destination is a chat that a file may be imported into.
type Destination struct {
	domain.Chat
	// Party is also the other person, in a direct chat on WhatsApp.
	Party    dedup.Party
	PersonID domain.PersonID
	// Received marks a chat made of files that somebody sent.
	Received bool
	// Extent runs from the oldest message to the newest. It is empty if there is none.
	Extent Span
}

// Destination describes a chat.
func (r *Reader) Destination(id domain.ChatID) (Destination, error) {
	chat, err := r.chat(id)
	if err != nil {
		return Destination{}, err
	}
	return r.destination(chat), nil
}

func (r *Reader) destination(chat *party) Destination {
	d := Destination{Chat: r.showChat(chat), Party: dedup.Party(chat.id), PersonID: r.showPerson(chat).ID}
	from, _ := r.fact(chat.id, factReceivedFrom)
	d.Received = from != ""
	if chat.messages > 0 {
		d.Extent = Span{secondOf(r.number(`SELECT min(key) FROM messages WHERE chat = ?`, chat.id)), secondOf(chat.lastKey) + 1}
	}
	return d
}

// ImportedChats lists the chats that exist only as files, most recently active first:
// those made of files that a person sent or, given no ID, those that the owner imported.
func (r *Reader) ImportedChats(receivedFrom domain.PersonID) (all []Destination) {
	for _, chat := range r.loadParties(`origin = ?`, int(importedChat)) {
		if from, _ := r.fact(chat.id, factReceivedFrom); from == string(receivedFrom) {
			all = append(all, r.destination(chat))
		}
	}
	return all
}

// PastImport is a finished import of a file.
type PastImport struct {
	Destination
	SHA256, Timezone string
	Span             Span
}

// ImportsOf lists the imports of the file with a hash.
func (r *Reader) ImportsOf(sha256 string) []PastImport { return r.pastImports(`sha256 = ?`, sha256) }

// ImportsInto lists the imports into a chat.
func (r *Reader) ImportsInto(chat dedup.Party) []PastImport {
	return r.pastImports(`chat = ?`, int64(chat))
}

func (r *Reader) pastImports(condition string, param any) []PastImport {
	var past PastImport
	all := collect(r.txn, `SELECT chat, sha256, timezone, start, stop FROM imports WHERE `+condition, args{param},
		&past, &past.Party, &past.SHA256, &past.Timezone, &past.Span.Start, &past.Span.Stop)
	for i := range all {
		all[i].Destination = r.destination(r.party(int64(all[i].Party)))
	}
	return all
}

// Sample returns the fingerprints of up to n messages of a chat: the first from a second on or, if n is negative, the last before it.
func (r *Reader) Sample(chat dedup.Party, second int64, n int) []dedup.Fingerprint {
	if n < 0 {
		return r.fingerprints(r.rows(`messages m WHERE chat = ? AND key < ? ORDER BY key DESC LIMIT ?`, int64(chat), firstKey(second), -n))
	}
	return r.fingerprints(r.rows(`messages m WHERE chat = ? AND key >= ? ORDER BY key LIMIT ?`, int64(chat), firstKey(second), n))
}

func (t *txn) fingerprints(rows []row) (all []dedup.Fingerprint) {
	for i := range rows {
		if fingerprint, ok := t.fingerprint(&rows[i]); ok {
			all = append(all, fingerprint)
		}
	}
	return all
}

// Fingerprints yields the fingerprints of a chat's messages in a span, oldest first, in constant memory.
func (r *Reader) Fingerprints(chat dedup.Party, span Span) iter.Seq[dedup.Fingerprint] {
	return func(yield func(dedup.Fingerprint) bool) {
		for from := firstKey(span.Start); ; {
			rows := r.rows(`messages m WHERE chat = ? AND key >= ? AND key < ? ORDER BY key LIMIT 200`, int64(chat), from, firstKey(span.Stop))
			if len(rows) == 0 {
				return
			}
			for _, fingerprint := range r.fingerprints(rows) {
				if !yield(fingerprint) {
					return
				}
			}
			from = rows[len(rows)-1].key + 1
		}
	}
}

// Baseline has a chat's counts of messages at the time that a file was compared with it.
type Baseline struct{ messages, fromWhatsApp int64 }

// Baseline lets an import notice that WhatsApp has since added to a span of a chat.
func (r *Reader) Baseline(chat dedup.Party, span Span) Baseline {
	return Baseline{r.party(int64(chat)).messages, r.countFromWhatsApp(int64(chat), span)}
}

func (t *txn) countFromWhatsApp(chat int64, span Span) int64 {
	if t.party(chat).origin != onWhatsApp {
		return 0
	}
	return t.number(`SELECT count(*) FROM messages WHERE chat = ? AND key >= ? AND key < ? AND NOT flags & ?`,
		chat, firstKey(span.Start), firstKey(span.Stop), int(flagImported|flagMissing))
}

// fingerprint reports false for a message that no export has: a placeholder, or the heading of an album.
func (t *txn) fingerprint(m *row) (dedup.Fingerprint, bool) {
	e := t.extraOf(m)
	in := domain.Incoming{
		Type: domain.MessageTypes[m.kind], Details: e.Details, Edited: m.flags.has(flagEdited), Deleted: m.flags.has(flagDeleted),
		Text: domain.ReplaceMentions(m.text, func(a domain.Address) string { return "@" + t.party(t.partyAt(a)).name }),
	}
	if e.Media != nil && !e.Media.Omitted {
		in.File = &domain.File{}
		t.one(`SELECT sha256 FROM files WHERE key = ?`, args{m.key}, &in.File.SHA256)
	}
	fingerprint := dedup.FingerprintOf(&in)
	fingerprint.Position, fingerprint.Second = m.key, secondOf(m.key)
	fingerprint.Sender = dedup.Party(t.party(m.sender).id)
	fingerprint.Imported, fingerprint.Label = m.flags.has(flagImported), labelOf(m)
	return fingerprint, !m.flags.has(flagMissing) && (e.Notice == nil || e.Notice.Kind != domain.NoticeAlbum)
}
