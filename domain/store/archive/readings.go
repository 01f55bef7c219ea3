package archive

import (
	"context"
	"encoding/json"

	"wamcp/domain"
	"wamcp/domain/text"
)

// listedTranscript is how many characters of a reading come with its message.
const listedTranscript = 1500

// Reading returns what was made of the file with a hash.
func (r *Reader) Reading(sha256 []byte) (reading domain.Reading, found bool) {
	var details string
	found = r.one(`SELECT text, details FROM readings WHERE sha256 = ?`, args{sha256}, &reading.Text, &details)
	if found {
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

// addTranscript cuts a long one, except for speech in a stream.
func (r *Reader) addTranscript(shown *domain.Message, key int64) {
	if shown.Media == nil || !r.streaming.mayHaveReading(key) {
		return
	}
	whole := r.transcript(key)
	shown.Transcript = whole
	if r.streaming == nil || !shown.HasSpeech() {
		shown.Transcript = text.Excerpt(whole, listedTranscript)
	}
	shown.TranscriptTruncated = shown.Transcript != whole
}
