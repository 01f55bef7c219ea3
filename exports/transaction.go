package exports

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"wamcp/domain"
	"wamcp/domain/store/files"
)

// transaction puts a set of files in a folder, all or none. They are first written whole in a hidden folder
// on the same disk, so that a full disk shows before any file that is there has been touched.
type transaction struct {
	target  folder
	replace bool
	// work is the hidden folder. It holds the staged files, and those that have been set aside.
	work string
	// undo reverses, from last to first, what commit has done so far.
	undo []func() error
	// undoFailed means that work may hold the only copy of a file.
	undoFailed bool
}

// transfer is a file to be copied from source. Its Path is its name in the target.
type transfer struct {
	File
	source string
	// staged is where its copy waits. It stays empty for a file that the target already has.
	staged string
}

// stagers is how many files are copied at a time. Each mostly waits for the disk to sync it.
const stagers = 8

// newTransaction returns a transaction that the caller must close.
func newTransaction(target folder, replace bool) (*transaction, error) {
	if err := os.MkdirAll(string(target), 0o700); err != nil {
		return nil, err
	}
	work, err := os.MkdirTemp(string(target), ".wamcp-")
	if err != nil {
		return nil, err
	}
	return &transaction{target: target, replace: replace, work: work}, nil
}

func (tx *transaction) close() {
	if !tx.undoFailed {
		_ = os.RemoveAll(tx.work) // this only frees space
	}
}

// commit copies files into place, where they appear in order, and removes those named in stale.
func (tx *transaction) commit(ctx context.Context, transfers []transfer, stale []string) error {
	staging, ctx := errgroup.WithContext(ctx)
	staging.SetLimit(stagers)
	for i := range transfers {
		staging.Go(func() error { return tx.stage(ctx, &transfers[i], i) })
	}
	if err := staging.Wait(); err != nil {
		return err
	}
	err := tx.move(transfers, stale)
	if err == nil {
		tx.removeEmptied(stale)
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

// shares reports whether the target already has a nested file, as it does after another export of the same chat.
func (tx *transaction) shares(file File) bool { return isNested(file) && tx.target.holds(file) }

// stage writes the nth copy in the hidden folder, and fails unless it has the right hash.
func (tx *transaction) stage(ctx context.Context, file *transfer, n int) error {
	if err := ctx.Err(); err != nil || tx.shares(file.File) {
		return err
	}
	path := tx.target.path(file.Path)
	if _, err := os.Lstat(path); err == nil && !tx.replace && !tx.shares(file.File) { // refused before gigabytes are copied
		return errExists(path)
	}
	file.staged = filepath.Join(tx.work, "new"+strconv.Itoa(n))
	staged, err := os.OpenFile(file.staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return cmp.Or(copyChecked(contextWriter{ctx, staged}, file.source, file.SHA256), staged.Sync(), staged.Close())
}

func (tx *transaction) move(transfers []transfer, stale []string) error {
	for _, file := range transfers {
		if file.staged == "" || tx.shares(file.File) { // another export of the chat may have put it there meanwhile
			continue
		}
		if tx.replace {
			if err := tx.setAside(file.Path); err != nil {
				return err
			}
		}
		if err := tx.place(file); err != nil {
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
func (tx *transaction) place(file transfer) error {
	path := tx.target.path(file.Path)
	if err := tx.makeFolder(filepath.Dir(path)); err != nil {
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
	return files.Rename(file.staged, path)
}

// makeFolder makes a folder of the target, and those that lead to it.
func (tx *transaction) makeFolder(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == string(tx.target) {
		return err
	}
	if err := tx.makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	tx.undo = append(tx.undo, func() error {
		_ = os.Remove(dir) // it stays if another export has put files there
		return nil
	})
	return os.MkdirAll(dir, 0o700)
}

// removeEmptied removes the folders that had nothing but the files named.
func (tx *transaction) removeEmptied(names []string) {
	for _, name := range names {
		for dir := filepath.Dir(name); dir != "."; dir = filepath.Dir(dir) {
			path := tx.target.path(dir)
			if info, err := os.Lstat(path); err != nil || !info.IsDir() || os.Remove(path) != nil {
				break
			}
		}
	}
}

// contextWriter fails once ctx has ended, so that a long copy can be interrupted.
type contextWriter struct {
	ctx    context.Context
	writer io.Writer
}

func (c contextWriter) Write(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.writer.Write(p)
}
