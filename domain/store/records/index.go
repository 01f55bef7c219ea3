package records

import (
	"cmp"
	"slices"
	"sync"
	"time"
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

// settled reports whether any change after now would give the folder another revision. File systems round their times:
// to a tick of the kernel or, if the time is a multiple of 10 ms, perhaps to as much as two seconds.
func (r revision) settled(now time.Time) bool {
	rounding := 25 * time.Millisecond
	if r.Changed%int64(10*time.Millisecond) == 0 {
		rounding = 3 * time.Second
	}
	return r != revision{} && now.Sub(time.Unix(0, r.Changed)) > rounding
}

// source is a [Dir] as its index uses it.
type source interface {
	path() string
	mayWrite() bool
	// recordID gives the ID in a file's name, if the file is a record.
	recordID(name string) (id string, isRecord bool)
	readEntry(id string) (entry Entry, exists bool)
}

func (x *index) current(dir source) ([]Entry, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	folder := dir.path()
	now := time.Now()
	found := revisionOf(folder)
	if x.applyEvents(dir, found) {
		return x.entries, nil
	}
	switch {
	case !x.loaded:
		// A command that lists once is spared the watcher, which takes milliseconds to close.
		x.revision, x.entries = loadIndex(folder)
		x.loaded = true
	case len(x.entries) >= largeFolder:
		x.watcher = watch(folder, found.Inode)
		found = revisionOf(folder) // the watcher reports only what comes after this
	}
	if found == x.revision && found.settled(now) {
		x.reread(dir, map[string]bool{})
		return x.entries, nil
	}
	added, err := x.scan(dir)
	if err != nil {
		x.stopWatching()
		return nil, err
	}
	x.revision = revision{}
	if found.settled(now) {
		x.revision = found
	}
	worthSaving := len(x.entries) >= largeFolder && (added || found.settled(now))
	if worthSaving && dir.mayWrite() {
		_ = saveIndex(folder, x.revision, x.entries) // without it, the next process reads the records
	}
	return x.entries, nil
}

// applyEvents brings the entries up to date from the watcher, and reports whether it could.
func (x *index) applyEvents(dir source, found revision) bool {
	if x.watcher == nil {
		return false
	}
	names, complete := x.watcher.changes(found.Inode)
	if !complete {
		x.stopWatching()
		return false
	}
	changed := map[string]bool{}
	for _, name := range names {
		if id, isRecord := dir.recordID(name); isRecord {
			changed[id] = true
		}
	}
	x.reread(dir, changed)
	return true
}

func (x *index) stopWatching() {
	if x.watcher != nil {
		x.watcher.close()
	}
	x.watcher, x.revision = nil, revision{}
}

// scan brings the entries up to date from the folder's names, and reports whether any record was new.
func (x *index) scan(dir source) (added bool, err error) {
	names, err := readNames(dir.path())
	if err != nil {
		return false, err
	}
	changed := make(map[string]bool, len(x.entries))
	for _, name := range names {
		if id, isRecord := dir.recordID(name); isRecord {
			changed[id] = true
		}
	}
	var missing []string
	for _, entry := range x.entries {
		if !changed[entry.ID] {
			missing = append(missing, entry.ID)
		}
		delete(changed, entry.ID)
	}
	added = len(changed) > 0
	// A scan can miss a name that is being replaced, so these are looked for before they are dropped.
	for _, id := range missing {
		changed[id] = true
	}
	x.reread(dir, changed)
	return added, nil
}

// reread adds, replaces or drops the entries of the changed IDs. It also reads again the records with
// no date: one may have been mended in place, or been seen while it was being copied in.
func (x *index) reread(dir source, changed map[string]bool) {
	for i := len(x.entries) - 1; i >= 0 && x.entries[i].Created.IsZero(); i-- {
		changed[x.entries[i].ID] = true
	}
	if len(changed) == 0 {
		return
	}
	var fresh []Entry
	for id := range changed {
		if entry, exists := dir.readEntry(id); exists {
			fresh = append(fresh, entry)
		}
	}
	slices.SortFunc(fresh, newestFirst)
	merged := make([]Entry, 0, len(x.entries)+len(fresh))
	for _, entry := range x.entries {
		for len(fresh) > 0 && newestFirst(fresh[0], entry) < 0 {
			merged = append(merged, fresh[0])
			fresh = fresh[1:]
		}
		if !changed[entry.ID] {
			merged = append(merged, entry)
		}
	}
	x.entries = append(merged, fresh...)
}

func newestFirst(a, b Entry) int {
	return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(a.ID, b.ID))
}
