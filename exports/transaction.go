package exports

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"wamcp/domain"
	"wamcp/domain/store/files"
)

// transaction puts a set of files in a folder, all or none. They are first written whole in a hidden folder
// on the same disk, so that a full disk shows before any file that is there has been touched.
type transaction struct {
	target  folder
	replace bool
	// work is the hidden folder. It holds staging, and the files that have been set aside.
	work    string
	staging folder
	// undo reverses, from last to first, what commit has done so far.
	undo []func() error
	// undoFailed means that work may hold the only copy of a file.
	undoFailed bool
}

// newTransaction returns a transaction whose staging folder is ready for files. The caller closes it.
func newTransaction(target folder, replace bool) (*transaction, error) {
	if err := os.MkdirAll(string(target), 0o700); err != nil {
		return nil, err
	}
	work, err := os.MkdirTemp(string(target), ".wamcp-")
	if err != nil {
		return nil, err
	}
	return &transaction{target: target, replace: replace, work: work, staging: folder(filepath.Join(work, "new"))}, nil
}

func (tx *transaction) close() {
	if !tx.undoFailed {
		_ = os.RemoveAll(tx.work) // this only frees space
	}
}

// commit moves the staged files into place, and removes those named in stale.
func (tx *transaction) commit(staged []File, stale []string) error {
	err := tx.move(staged, stale)
	if err == nil {
		return nil
	}
	for _, undo := range slices.Backward(tx.undo) {
		if failure := undo(); failure != nil {
			tx.undoFailed = true
			err = errors.Join(err, failure)
		}
	}
	if tx.undoFailed {
		return fmt.Errorf("%w; the files that were not put back are in %s", err, tx.work)
	}
	return err
}

func (tx *transaction) move(staged []File, stale []string) error {
	for _, file := range staged {
		if tx.target.sharesAttachment(file) { // another export of the chat has put it there meanwhile
			continue
		}
		if tx.replace {
			if err := tx.setAside(file.Path); err != nil {
				return err
			}
		}
		if err := tx.place(file.Path); err != nil {
			return err
		}
	}
	for _, name := range stale {
		if err := tx.setAside(name); err != nil {
			return err
		}
	}
	_ = files.SyncFolder(string(tx.target)) // some network disks cannot, and the profile has the export too
	return nil
}

// setAside moves a file out of the way, if there is one. It never moves a folder.
func (tx *transaction) setAside(name string) error {
	path := tx.target.path(name)
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.IsDir():
		return domain.Errorf(domain.InvalidRequest, "%s is a folder, and nothing was replaced", path).WithHint("Choose another name.")
	}
	aside := filepath.Join(tx.work, strconv.Itoa(len(tx.undo))+"_"+filepath.Base(path))
	if err := files.Rename(path, aside); err != nil {
		return err
	}
	tx.undo = append(tx.undo, func() error { return files.Rename(aside, path) })
	return nil
}

// place reserves a name by creating it, which fails if it exists, and then moves the staged file there.
// Unlike a hard link, that also works on the FAT of a memory stick.
func (tx *transaction) place(name string) error {
	path := tx.target.path(name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	reserved, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return errExists(path)
	}
	if err != nil {
		return err
	}
	tx.undo = append(tx.undo, func() error { return os.Remove(path) })
	if err := reserved.Close(); err != nil {
		return err
	}
	return files.Rename(tx.staging.path(name), path)
}
