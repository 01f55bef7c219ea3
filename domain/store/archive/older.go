package archive

import "time"

// Older counts what [Archive.Expire] would remove.
type Older struct {
	Messages, Chats int
	// Oldest and Newest are zero if there is no such message.
	Oldest, Newest time.Time
}

// OlderThan counts the messages before a time, in all chats.
func (r *Reader) OlderThan(before time.Time) (older Older) {
	var first, last int64
	r.one(`SELECT count(*), count(DISTINCT chat), ifnull(min(key), 0), ifnull(max(key), 0) FROM messages WHERE key < ?`,
		args{firstKey(seconds(before))}, &older.Messages, &older.Chats, &first, &last)
	if older.Messages > 0 {
		older.Oldest = r.time(secondOf(first))
		older.Newest = r.time(secondOf(last))
	}
	return older
}
