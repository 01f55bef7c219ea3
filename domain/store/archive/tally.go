package archive

import (
	"encoding/binary"
	"hash/crc32"
	"time"
)

// Tally is a checksum of messages, by which the last page of a list tells whether the earlier ones still hold.
// Before is of those older than the second in which the first page was read, and Since of the others.
type Tally struct{ Before, Since int64 }

// Add counts the message at a place. A placeholder counts differently from the message that replaces it.
func (t *Tally) Add(place Position, placeholder bool, start time.Time) {
	sum := &t.Before
	if secondOf(place.Key) >= seconds(start) {
		sum = &t.Since
	}
	mark := place.Key << 1
	if placeholder {
		mark++
	}
	*sum = int64(uint32(*sum + checksum(mark)))
}

func checksum(n int64) int64 {
	return int64(crc32.ChecksumIEEE(binary.BigEndian.AppendUint64(nil, uint64(n))))
}

// tallyChunk is how many messages are in memory while they are counted.
const tallyChunk = 5000

// TallyPassed counts the messages of f that lie behind f.After, which are those that its earlier pages would give now.
func (r *Reader) TallyPassed(f Filter, start time.Time) (tally Tally, err error) {
	passed := f.After.Key
	f.After = Position{}
	f.Limit = tallyChunk
	s, err := r.selection(f)
	if err != nil {
		return tally, err
	}
	if s.OldestFirst {
		s.to = min(s.to, passed+1)
	} else {
		s.from = max(s.from, passed)
	}
	s.OldestFirst = true
	for {
		rows, resume, err := r.pick(s)
		for _, m := range rows {
			tally.Add(Position{Key: m.key}, m.flags.has(flagMissing), start)
		}
		if len(rows) == s.Limit {
			resume.Key = rows[len(rows)-1].key
		}
		if err != nil || resume.Key == 0 {
			return tally, err
		}
		s.from = resume.Key + 1
	}
}

// TallyArrivals counts all that has reached the archive, for answers that sum messages up and do not list them.
// snapshot is a [Position.Snapshot], or 0. Whatever does not come after it counts as Before, since it can reorder the list.
func (r *Reader) TallyArrivals(snapshot int64, start time.Time) Tally {
	since := r.number(`SELECT count(*) FROM messages WHERE key >= ?`, max(firstKey(seconds(start)), snapshot+1))
	// A piece of history can bring chats and unread counts with no message.
	before := r.number(`SELECT number FROM arrivals`) - since + int64(r.Sync().Done)
	return Tally{Before: checksum(before), Since: checksum(since)}
}
