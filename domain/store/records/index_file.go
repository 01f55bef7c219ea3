package records

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"strings"
	"time"

	"wamcp/domain/store/files"
)

// A saved index is a CRC-32 of the rest, the folder's revision, and for each entry its Unix microseconds, and its ID
// and its alias, each ended by a zero byte. It is binary because decoding 10,000 entries of JSON takes longer than a
// whole list may. It lies beside the folder, so that writing it does not change the folder's revision.
// Another layout needs another suffix. Losing the file loses nothing.
const indexSuffix = ".index"

var order = binary.LittleEndian

func saveIndex(folder string, at revision, entries []Entry) error {
	data, err := binary.Append(make([]byte, crc32.Size), order, at)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		data = order.AppendUint64(data, uint64(entry.Created.UnixMicro()))
		data = append(data, entry.ID+"\x00"+entry.Alias+"\x00"...)
	}
	order.PutUint32(data, crc32.ChecksumIEEE(data[crc32.Size:]))
	return files.WriteUnsynced(folder+indexSuffix, data)
}

// loadIndex returns nothing if the index is missing or damaged.
func loadIndex(folder string) (at revision, entries []Entry) {
	data, _ := os.ReadFile(folder + indexSuffix)
	if len(data) < crc32.Size || order.Uint32(data) != crc32.ChecksumIEEE(data[crc32.Size:]) {
		return revision{}, nil
	}
	size, err := binary.Decode(data[crc32.Size:], order, &at)
	if err != nil {
		return revision{}, nil
	}
	const dateSize, usualSize = 8, 22
	rest := string(data[crc32.Size+size:])
	entries = make([]Entry, 0, len(rest)/usualSize)
	for len(rest) > dateSize {
		entry := Entry{Created: time.UnixMicro(int64(order.Uint64([]byte(rest[:dateSize]))))}
		entry.ID, rest, _ = strings.Cut(rest[dateSize:], "\x00")
		entry.Alias, rest, _ = strings.Cut(rest, "\x00")
		entries = append(entries, entry)
	}
	return at, entries
}
