package records

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/files"
)

// largeFolder is the number of records from which a folder's index is saved, and the folder is watched.
const largeFolder = 200

// index keeps the sorted entries of a folder. It reads a record's date once, since that never changes.
//
// Writers do not tell it anything, because an older release, a restore or a person would not. It learns which records
// there are in the cheapest way that is certain: from a watcher's events, from the folder's revision being
// unchanged, or by reading the folder's names.
type index struct {
	mu     sync.Mutex
	loaded bool
	// entries is replaced and never changed, since callers keep it.
	entries []Entry
	// revision is that of the folder when it had exactly these entries, or zero if that is not known.
	revision revision
	watcher  *watcher
}

// revision tells apart the states of a folder. No copy can have the same one.
type revision struct {
	Inode uint64
	// Modified and Changed are the folder's mtime and ctime in Unix nanoseconds.
	Modified, Changed int64
}

// settledRevision is the folder's revision if any later change is certain to give it another, and otherwise zero.
func settledRevision(folder string) revision {
	now := time.Now()
	if found := revisionOf(folder); found.settled(now) {
		return found
	}
	return revision{}
}

// settled reports whether any change after now would give the folder another revision. File systems round their times:
// to a tick of the kernel or, if the time is a multiple of 10 ms, perhaps to as much as two seconds.
func (r revision) settled(now time.Time) bool {
	rounding := 25 * time.Millisecond
	if r.Changed%int64(10*time.Millisecond) == 0 {
		rounding = 3 * time.Second
	}
	return now.Sub(time.Unix(0, r.Changed)) > rounding
}

// Entries lists the records without loading them: newest first, then by ID, and those with no date last.
// The slice is shared, and must not be changed. [Newest] pages through it.
func (d *Dir[ID, T]) Entries() ([]Entry, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.loaded {
		d.revision, d.entries = loadIndex(d.Folder)
		d.loaded = true
	}
	if d.watcher != nil {
		if names, complete := d.watcher.changes(); complete {
			d.reread(recordIDs[ID](names))
			return d.entries, nil
		}
		d.stopWatching()
	}
	if len(d.entries) >= largeFolder {
		d.watcher = watch(d.Folder) // before the folder is looked at, so that no change falls in between
	}
	if err := d.refresh(); err != nil {
		d.stopWatching()
		return nil, err
	}
	return d.entries, nil
}

func (x *index) stopWatching() {
	if x.watcher != nil {
		x.watcher.close()
	}
	x.watcher, x.revision = nil, revision{}
}

// refresh brings the entries up to date from the folder's names, unless its revision is unchanged.
func (d *Dir[ID, T]) refresh() error {
	found := settledRevision(d.Folder)
	isSettled := found != revision{}
	if isSettled && found == d.revision {
		d.reread(map[string]bool{})
		return nil
	}
	names, err := readNames(d.Folder)
	if err != nil {
		return err
	}
	// What stays in changed is new or missing. A scan can miss a name that is being replaced, so reread checks.
	changed := recordIDs[ID](names)
	for _, entry := range d.entries {
		if changed[entry.ID] {
			delete(changed, entry.ID)
		} else {
			changed[entry.ID] = true
		}
	}
	worthSaving := isSettled || len(changed) > 0
	d.reread(changed)
	d.revision = found
	if worthSaving && len(d.entries) >= largeFolder && (d.ReadOnly == nil || !d.ReadOnly()) {
		_ = saveIndex(d.Folder, d.revision, d.entries) // without it, the next process reads the records
	}
	return nil
}

// recordIDs is the set of the IDs of the records among some names.
func recordIDs[ID domain.ID](names []string) map[string]bool {
	ids := make(map[string]bool, len(names)/2)
	for _, name := range names {
		if id, isRecord := idOf[ID](name, Suffix); isRecord {
			ids[string(id)] = true
		}
	}
	return ids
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
	var fresh []Entry
	for id := range changed {
		if entry, exists := d.readEntry(id); exists {
			fresh = append(fresh, entry)
		}
	}
	slices.SortFunc(fresh, newestFirst)
	merged := make([]Entry, 0, len(d.entries)+len(fresh))
	for _, entry := range d.entries {
		for len(fresh) > 0 && newestFirst(fresh[0], entry) < 0 {
			merged = append(merged, fresh[0])
			fresh = fresh[1:]
		}
		if !changed[entry.ID] {
			merged = append(merged, entry)
		}
	}
	d.entries = append(merged, fresh...)
}

func newestFirst(a, b Entry) int {
	return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(a.ID, b.ID))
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
