package backup

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gofrs/flock"

	"wamcp/domain/store/locks"
)

const lockSuffix = ".lock"

var draftName = regexp.MustCompile(`^wamcp-\d+\.partial$`)

// draft is the folder of a backup that is not whole yet. Its lock is held from before the folder exists until it
// is gone, and lies beside it because Windows cannot rename a folder with an open file.
type draft struct {
	dir  string
	lock *flock.Flock
}

func newDraft(parent string) (draft, error) {
	file, err := os.CreateTemp(parent, "wamcp-*.partial"+lockSuffix)
	if err != nil {
		return draft{}, err
	}
	d := draft{dir: strings.TrimSuffix(file.Name(), lockSuffix), lock: locks.New(file.Name())}
	err = file.Close()
	_ = d.lock.Lock() // on a disk without locks, no draft is ever taken for abandoned
	err = errors.Join(err, os.Mkdir(d.dir, 0o700))
	if err != nil {
		d.discard()
	}
	return d, err
}

// discard removes what is left of d. The next backup tries again if it fails.
func (d draft) discard() {
	os.RemoveAll(d.dir)
	d.lock.Close()
	os.Remove(d.lock.Path())
}

// discardAbandoned removes the drafts of backups that were killed.
func discardAbandoned(parent string) {
	entries, _ := os.ReadDir(parent) // making the new draft reports what is wrong with the folder
	for _, entry := range entries {
		if !entry.IsDir() || !draftName.MatchString(entry.Name()) {
			continue
		}
		dir := filepath.Join(parent, entry.Name())
		d := draft{dir: dir, lock: locks.New(dir + lockSuffix)}
		if abandoned, _ := d.lock.TryLock(); abandoned {
			d.discard()
		}
	}
}
