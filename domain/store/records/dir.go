package records

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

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

	mu sync.Mutex
	// entries is the index, which mu guards along with watcher. It is replaced and never changed, since callers keep it.
	entries []Entry
	watcher *watcher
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

// IDs lists, in no order, the IDs that have a file with a suffix. It reads no record.
func (d *Dir[ID, T]) IDs(suffix string) ([]ID, error) {
	folder, err := os.Open(d.Folder)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	names, err := folder.Readdirnames(0) // os.ReadDir sorts, which takes longer than the reading
	return idsIn[ID](names, suffix), err
}

func idsIn[ID domain.ID](names []string, suffix string) (ids []ID) {
	for _, name := range names {
		if id, matches := strings.CutSuffix(name, suffix); matches && domain.IsID(ID(id)) {
			ids = append(ids, ID(id))
		}
	}
	return ids
}
