package archive

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"wamcp/domain"
)

// Attachment returns a message and how to get its file. The file is nil if there is none.
func (r *Reader) Attachment(id domain.MessageID) (domain.Message, *domain.File, error) {
	m, err := r.message(id)
	if err != nil {
		return domain.Message{}, nil, err
	}
	var file domain.File
	if !r.one(`SELECT sha256, ticket FROM files WHERE key = ?`, args{m.key}, &file.SHA256, &file.Ticket) {
		return r.show(&m), nil, nil
	}
	return r.show(&m), &file, nil
}

// IsFromBackup reports whether a message is known only from a phone's backup.
func (r *Reader) IsFromBackup(id domain.MessageID) bool {
	m, err := r.message(id)
	return err == nil && m.flags.has(flagFromBackup)
}

// PhoneKeys lists the ways in which the phone may know a message, the likeliest first.
func (r *Reader) PhoneKeys(id domain.MessageID) (keys []domain.PhoneKey, err error) {
	m, err := r.message(id)
	if err != nil {
		return nil, err
	}
	waID := m.waID
	if better, found := r.betterFile(&m, r.changesTo(&m)); found {
		waID = better.ID // the phone keeps that file under the message that brought it
	}
	senders := []domain.Address{""}
	if r.party(m.chat).kind != domain.DirectChat {
		senders = r.addressesOf(m.sender)
	}
	for _, chat := range r.addressesOf(m.chat) {
		for _, sender := range senders {
			keys = append(keys, domain.PhoneKey{Key: domain.Key{Chat: chat, Sender: sender, ID: waID}, FromMe: m.sender == owner})
		}
	}
	return keys, nil
}

// dropFile detaches a message's file. The cached copy is removed at the next [Archive.SweepFiles].
func (w *writer) dropFile(key int64) {
	w.exec(`INSERT OR IGNORE INTO dropped_files SELECT sha256 FROM files WHERE key = ? AND sha256 NOT NULL`, key)
	w.exec(`DELETE FROM files WHERE key = ?`, key)
}

// RenewTicket records where a file is now.
func (a *Archive) RenewTicket(ctx context.Context, file domain.File, ticket []byte) error {
	return a.writes.run(ctx, `UPDATE files SET ticket = ? WHERE sha256 = ? AND ticket = ?`, ticket, file.SHA256, file.Ticket)
}

// FileUses counts the messages that have a file, and those of them that got it from an import.
func (r *Reader) FileUses(sha256 []byte) (all, imported int) {
	r.one(`SELECT count(*), count(*) - count(ticket) FROM files WHERE sha256 = ?`, args{sha256}, &all, &imported)
	return all, imported
}

// AwaitingPrefetch lists the voice notes and documents since a time, of at most some size, that were not yet
// fetched on arrival, newest first.
func (r *Reader) AwaitingPrefetch(since time.Time, maxBytes int64, limit int) []domain.MessageID {
	rows := r.rows(`files f CROSS JOIN messages m ON m.key = f.key
		WHERE f.key >= ? AND NOT f.sought AND f.ticket NOT NULL AND `+r.allowed("m.chat")+`
			AND (m.type = ? OR m.type = ? AND m.extra ->> '$.media.voice') AND ifnull(m.extra ->> '$.media.bytes', 0) <= ?
		ORDER BY f.key DESC LIMIT ?`,
		firstKey(since.Unix()), typeNumbers[domain.DocumentMessage], typeNumbers[domain.AudioMessage], maxBytes, limit)
	return mapped(rows, func(m row) domain.MessageID { return messageID(m.ref) })
}

// MarkPrefetched takes a message off the list of [Reader.AwaitingPrefetch].
func (a *Archive) MarkPrefetched(ctx context.Context, id domain.MessageID) error {
	return a.writes.run(ctx, `UPDATE files SET sought = 1 WHERE key = (SELECT key FROM messages WHERE ref = ?)`, refOf(id))
}

// SweepFiles calls remove with the hash of each file that only deleted messages had.
func (a *Archive) SweepFiles(ctx context.Context, remove func(sha256 []byte) error) error {
	var orphans [][]byte
	dropped, err := Inspect(ctx, a, func(b Bookkeeping) [][]byte {
		all := column[[]byte](b.txn, `SELECT sha256 FROM dropped_files`)
		if len(all) > 0 {
			orphans = column[[]byte](b.txn, `SELECT sha256 FROM dropped_files d
				WHERE NOT EXISTS (SELECT 1 FROM files f WHERE f.sha256 = d.sha256)`)
		}
		return all
	})
	if err != nil || len(dropped) == 0 {
		return err
	}
	for _, sum := range orphans { // one that cannot be removed does not keep the others
		err = cmp.Or(remove(sum), err)
	}
	if err != nil {
		return err
	}
	return a.update(ctx, WriteOptions{}, func(w *writer) {
		for _, sum := range dropped {
			w.exec(`DELETE FROM dropped_files WHERE sha256 = ?`, sum)
		}
	})
}

// listedTranscript is how many characters of a reading come with its message.
const listedTranscript = 1500

// Reading returns what was made of the file with a hash.
func (r *Reader) Reading(sha256 []byte) (reading domain.Reading, found bool) {
	var details string
	if found = r.one(`SELECT text, details FROM readings WHERE sha256 = ?`, args{sha256}, &reading.Text, &details); found {
		r.fail(json.Unmarshal([]byte(details), &reading))
	}
	return reading, found
}

// KeepReading stores what was made of a file, and has every message with that file found by it.
// It stores nothing if no message has the file any more.
func (a *Archive) KeepReading(ctx context.Context, sha256 []byte, reading domain.Reading) error {
	return a.update(ctx, WriteOptions{}, func(w *writer) {
		w.exec(`INSERT OR REPLACE INTO readings (sha256, text, details) SELECT ?1, ?2, ?3 WHERE EXISTS (SELECT 1 FROM files WHERE sha256 = ?1)`,
			sha256, reading.Text, w.encode(reading))
	})
}

// transcript is the reading of the file of the message with a key, or "".
func (t *txn) transcript(key int64) (text string) {
	t.one(`SELECT r.text FROM files f CROSS JOIN readings r ON r.sha256 = f.sha256 WHERE f.key = ?`, args{key}, &text)
	return text
}

// addTranscript cuts a long one, except for speech in a stream, and returns all of it.
func (r *Reader) addTranscript(shown *domain.Message, key int64) (whole string) {
	if shown.Media == nil || r.streaming != nil && !slices.Contains(r.streaming.read, key) {
		return ""
	}
	whole = r.transcript(key)
	shown.Transcript = whole
	if r.streaming == nil || !shown.HasSpeech() {
		shown.Transcript = r.cut(whole, listedTranscript)
	}
	shown.TranscriptTruncated = shown.Transcript != whole
	return whole
}
