package records

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"wamcp/domain"
)

// The suffixes of a record and of its lock. A record may have other files beside it, named by its ID too.
const (
	Suffix     = ".json"
	LockSuffix = ".lock"
)

// Dir is a folder of records, each in the file ID.json. Set its fields before the first use, and do not copy it.
// It is safe for concurrent use.
type Dir[ID domain.ID, T any] struct {
	Format
	Folder string
	// Check is an optional [File.Check] that is also told which ID was asked for.
	Check func(id ID, record *T, err error) error
	// Alias, if set, gives a second name of a record, which must never change, for its [Entry].
	Alias func(record *T) string
	// ReadOnly, if set, reports whether listing must write nothing, as in a backup.
	ReadOnly func() bool

	index
	// lastIDs is the last answer of IDs, which holds until the folder changes.
	lastIDs atomic.Pointer[idList[ID]]
}

type idList[ID any] struct {
	suffix   string
	revision revision
	ids      []ID
}

// Entry is a record's place in the list of a [Dir].
type Entry struct {
	ID string
	// Created is the record's "created_at" member to the microsecond, or zero if that cannot be read.
	Created time.Time
	// Alias lets a record be found by a second name without reading the others.
	Alias string
}

// Path names the file of a well-formed ID that has a suffix.
func (d *Dir[ID, T]) Path(id ID, suffix string) string {
	return filepath.Join(d.Folder, string(id)+suffix)
}

func (d *Dir[ID, T]) file(id ID) File[T] {
	file := File[T]{Format: d.Format, Path: d.Path(id, Suffix), Lock: d.Path(id, LockSuffix)}
	if d.Check != nil {
		file.Check = func(record *T, err error) error { return d.Check(id, record, err) }
	}
	return file
}

// Get reads a record as [File.Get] does. Like Put and Update, it refuses a malformed ID.
func (d *Dir[ID, T]) Get(id ID) (*T, error) {
	if err := domain.CheckID(id); err != nil {
		return nil, err
	}
	return d.file(id).Get()
}

// Put writes a record durably. It takes no lock.
func (d *Dir[ID, T]) Put(id ID, record *T) error {
	if err := domain.CheckID(id); err != nil {
		return err
	}
	return d.file(id).Put(record)
}

// Update changes a record as [File.Update] does, under the lock ID.lock.
func (d *Dir[ID, T]) Update(ctx context.Context, id ID, change func(*T) error) error {
	if err := domain.CheckID(id); err != nil {
		return err
	}
	return d.file(id).Update(ctx, change)
}

// IDs lists, in no order, the IDs that have a file with a suffix. It reads no record, and is cheap enough to poll.
func (d *Dir[ID, T]) IDs(suffix string) (ids []ID, err error) {
	found := settledRevision(d.Folder)
	if last := d.lastIDs.Load(); last != nil && last.suffix == suffix && last.revision == found {
		return slices.Clone(last.ids), nil
	}
	names, err := readNames(d.Folder)
	for _, name := range names {
		if id, matches := idOf[ID](name, suffix); matches {
			ids = append(ids, id)
		}
	}
	if err == nil && found != (revision{}) {
		d.lastIDs.Store(&idList[ID]{suffix, found, slices.Clone(ids)})
	}
	return ids, err
}

func idOf[ID domain.ID](name, suffix string) (ID, bool) {
	id, matches := strings.CutSuffix(name, suffix)
	return ID(id), matches && domain.IsID(ID(id))
}

// readNames is [os.ReadDir] without the sorting, which would take longer than the reading.
func readNames(folder string) ([]string, error) {
	dir, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdirnames(0)
}
