package archive

import (
	"time"

	"wamcp/domain"
)

// Placeholders names the newest messages since a time that could not be decrypted, at most limit of them.
func (r *Reader) Placeholders(since time.Time, limit int) (keys []domain.Key) {
	for _, m := range r.rows(`messages m INDEXED BY messages_missing WHERE flags & 1 AND key >= ? ORDER BY key DESC LIMIT ?`,
		firstKey(seconds(since)), limit) {
		keys = append(keys, r.keyOf(&m))
	}
	return keys
}
