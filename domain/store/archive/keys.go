package archive

import (
	"crypto/sha256"
	"encoding/binary"
	"strings"
	"time"

	"wamcp/domain"
)

// A message's key is its time in seconds followed by a slot that orders it within that second.
// Order by key is order by time, in the table and in the search index alike.
const (
	slotBits   = 16
	middleSlot = 1 << (slotBits - 1) // taken first, leaving room on both sides

	// Times are clamped to this range. Its ends stand for the open ends of a period.
	minTime int64 = 0
	maxTime int64 = 253402128000 // in the year 9999
)

func seconds(t time.Time) int64   { return min(max(t.Unix(), minTime), maxTime) }
func firstKey(second int64) int64 { return second << slotBits }
func secondOf(key int64) int64    { return key >> slotBits }

func millis(t time.Time) int64 { return max(t.UnixMilli(), 0) }

// keyRange is the half-open range of keys that p holds.
func keyRange(p domain.Period) (from, to int64) {
	if p.To.IsZero() {
		return firstKey(seconds(p.From)), firstKey(maxTime + 1)
	}
	return firstKey(seconds(p.From)), firstKey(seconds(p.To))
}

// A message's ref is its opaque ID. The upper bits, its bucket, are a hash of WhatsApp's ID, so one
// index finds a message by either. The lower bits tell apart messages that share WhatsApp's ID.
// Imported messages have no such ID, and share random buckets.
const (
	serialBits = 12
	bucketSize = 1 << serialBits
	refLength  = 12 // characters of five bits
)

func bucketOf(waID string) int64 {
	sum := sha256.Sum256([]byte(waID))
	return int64(binary.BigEndian.Uint64(sum[:])>>(64-5*refLength)) &^ (bucketSize - 1)
}

func messageID(ref int64) domain.MessageID {
	var body [refLength]byte
	for i := refLength - 1; i >= 0; i-- {
		body[i] = domain.IDAlphabet[ref&31]
		ref >>= 5
	}
	return domain.MessageID("m_" + string(body[:]))
}

// refOf reverses messageID. It returns -1, which names no message, for any other text.
func refOf(id domain.MessageID) (ref int64) {
	body := strings.TrimPrefix(string(id), id.Prefix())
	for _, r := range body {
		digit := strings.IndexRune(domain.IDAlphabet, r)
		if digit < 0 || len(body) != refLength {
			return -1
		}
		ref = ref<<5 | int64(digit)
	}
	return ref
}
