package archive

import (
	"time"

	"wamcp/domain"
)

// longVoiceNote is the length, in seconds, from which a voice note would keep many others waiting.
const longVoiceNote = 300

// AwaitingTranscript lists the voice notes since a time, of at most some size, that have no reading.
// The newest come first, and the long ones last.
func (r *Reader) AwaitingTranscript(since time.Time, maxBytes int64) []domain.MessageID {
	refs := column[int64](r.txn, `SELECT m.ref FROM files f CROSS JOIN messages m ON m.key = f.key
		WHERE f.key >= ? AND length(f.sha256) = 32 AND NOT EXISTS (SELECT 1 FROM readings WHERE sha256 = f.sha256) AND `+r.allowed("m.chat")+`
			AND m.type = ? AND m.extra ->> '$.media.voice' AND ifnull(m.extra ->> '$.media.bytes', 0) <= ?
		ORDER BY ifnull(m.extra ->> '$.media.seconds', 0) >= ?, f.key DESC`,
		firstKey(since.Unix()), typeNumbers[domain.AudioMessage], maxBytes, longVoiceNote)
	return mapped(refs, messageID)
}
