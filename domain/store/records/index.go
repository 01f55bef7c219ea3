package records

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"wamcp/domain/store/files"
)

// largeFolder is the number of records from which a folder's index is saved, and the folder is watched.
const largeFolder = 200

// Entry is a record's place in the list of a [Dir].
type Entry struct {
	ID string
	// Created is the record's "created_at" member to the microsecond, or zero if that cannot be read.
	Created time.Time
	// Alias lets a record be found by a second name without reading the others.
	Alias string
}

// Entries lists the records without loading them: newest first, then by ID, and those with no date last.
// The slice is shared, and must not be changed. [Newest] pages through it.
//
// It reads a record's date once, since that never changes. Writers do not update the index, because an older release,
// a restore or a person would not. A watcher's events tell which records there are or, failing that, the folder's names.
func (d *Dir[ID, T]) Entries() ([]Entry, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if names, complete := d.watcher.changes(); complete {
		d.reread(setOf(idsIn[ID](names, Suffix)))
		return d.entries, nil
	}
	d.watcher = nil
	if d.entries == nil {
		d.entries = loadIndex(d.Folder)
	}
	var next *watcher
	if len(d.entries) >= largeFolder {
		next = watch(d.Folder) // before the names are read, so that no change falls in between
	}
	ids, err := d.IDs(Suffix)
	if err != nil {
		return nil, err
	}
	// What stays in changed is new or missing. A scan can miss a name that is being replaced, so reread checks.
	changed := setOf(ids)
	for _, entry := range d.entries {
		if changed[entry.ID] {
			delete(changed, entry.ID)
		} else {
			changed[entry.ID] = true
		}
	}
	worthSaving := len(changed) > 0
	d.reread(changed)
	d.watcher = next
	if worthSaving && len(d.entries) >= largeFolder && (d.ReadOnly == nil || !d.ReadOnly()) {
		_ = saveIndex(d.Folder, d.entries) // without it, the next process reads the records
	}
	return d.entries, nil
}

func setOf[ID ~string](ids []ID) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[string(id)] = true
	}
	return set
}

// reread adds, replaces or drops the entries of the changed IDs. It also reads again the records with
// no date: one may have been mended in place, or been seen while it was being copied in.
func (d *Dir[ID, T]) reread(changed map[string]bool) {
	for i := len(d.entries) - 1; i >= 0 && d.entries[i].Created.IsZero(); i-- {
		changed[d.entries[i].ID] = true
	}
	if len(changed) == 0 {
		return
	}
	fresh := make([]Entry, 0, len(changed)+len(d.entries))
	for id := range changed {
		if entry, exists := d.readEntry(id); exists {
			fresh = append(fresh, entry)
		}
	}
	// The changed ones go first: they are usually the newest, which leaves the sort little to do.
	kept := slices.DeleteFunc(slices.Clone(d.entries), func(entry Entry) bool { return changed[entry.ID] })
	fresh = append(fresh, kept...)
	slices.SortFunc(fresh, func(a, b Entry) int { return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(a.ID, b.ID)) })
	d.entries = fresh
}

func (d *Dir[ID, T]) readEntry(id string) (entry Entry, exists bool) {
	entry.ID = id
	var header struct {
		CreatedAt time.Time `json:"created_at"`
	}
	data, err := files.ReadText(d.Path(ID(id), Suffix))
	if err != nil || json.Unmarshal(data, &header) != nil {
		return entry, !errors.Is(err, fs.ErrNotExist) // whoever loads the record reports the failure
	}
	entry.Created = header.CreatedAt.Truncate(time.Microsecond)
	var record T
	if d.Alias != nil && json.Unmarshal(data, &record) == nil {
		entry.Alias = d.Alias(&record)
	}
	return entry, true
}

// A saved index lies beside its folder. It is a CRC-32 of the rest, and for each entry its Unix microseconds, and its ID
// and its alias, each ended by a zero byte. It is binary because decoding 10,000 entries of JSON takes longer than a
// whole list may. Another layout needs another suffix. Losing the file loses nothing.
const indexSuffix = ".index"

func saveIndex(folder string, entries []Entry) error {
	data := make([]byte, crc32.Size)
	for _, entry := range entries {
		data = binary.LittleEndian.AppendUint64(data, uint64(entry.Created.UnixMicro()))
		data = append(data, entry.ID+"\x00"+entry.Alias+"\x00"...)
	}
	binary.LittleEndian.PutUint32(data, crc32.ChecksumIEEE(data[crc32.Size:]))
	return files.WriteUnsynced(folder+indexSuffix, data)
}

// loadIndex returns nothing if the index is missing or damaged.
func loadIndex(folder string) []Entry {
	data, _ := os.ReadFile(folder + indexSuffix)
	if len(data) < crc32.Size || binary.LittleEndian.Uint32(data) != crc32.ChecksumIEEE(data[crc32.Size:]) {
		return nil
	}
	const dateSize, usualSize = 8, 22
	entries := make([]Entry, 0, len(data)/usualSize)
	for rest := string(data[crc32.Size:]); len(rest) > dateSize; {
		entry := Entry{Created: time.UnixMicro(int64(binary.LittleEndian.Uint64([]byte(rest[:dateSize]))))}
		entry.ID, rest, _ = strings.Cut(rest[dateSize:], "\x00")
		entry.Alias, rest, _ = strings.Cut(rest, "\x00")
		entries = append(entries, entry)
	}
	return entries
}
