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

// swap puts a set of files in a folder, all or none. They are first written whole in a hidden folder
// on the same disk, so that a full disk shows before any file that is there has been touched.
type swap struct {
	target  folder
	replace bool
	// work is the hidden folder. It holds staging, and the files that have been set aside.
	work    string
	staging folder
	// undo reverses, from last to first, what commit has done so far.
	undo []func() error
	// stuck is set if undoing failed, so that work may hold the only copy of a file.
	stuck bool
}

// newSwap returns a swap whose staging folder is ready for files. The caller closes it.
func newSwap(target folder, replace bool) (*swap, error) {
	if err := os.MkdirAll(string(target), 0o700); err != nil {
		return nil, err
	}
	work, err := os.MkdirTemp(string(target), ".wamcp-")
	if err != nil {
		return nil, err
	}
	return &swap{target: target, replace: replace, work: work, staging: folder(filepath.Join(work, "new"))}, nil
}

func (s *swap) close() {
	if !s.stuck {
		_ = os.RemoveAll(s.work) // the outcome is settled, and this only frees room
	}
}

// commit moves the staged files into place, and takes away those named in stale.
func (s *swap) commit(staged []File, stale []string) error {
	err := s.move(staged, stale)
	if err == nil {
		return nil
	}
	for _, undo := range slices.Backward(s.undo) {
		if failure := undo(); failure != nil {
			s.stuck = true
			err = errors.Join(err, failure)
		}
	}
	if s.stuck {
		return fmt.Errorf("%w; the files that were not put back are in %s", err, s.work)
	}
	return err
}

func (s *swap) move(staged []File, stale []string) error {
	for _, file := range staged {
		if s.target.sharesAttachment(file) { // another export of the chat has put it there meanwhile
			continue
		}
		if s.replace {
			if err := s.setAside(file.Path); err != nil {
				return err
			}
		}
		if err := s.place(file.Path); err != nil {
			return err
		}
	}
	for _, name := range stale {
		if err := s.setAside(name); err != nil {
			return err
		}
	}
	_ = files.SyncFolder(string(s.target)) // some network disks cannot, and the profile has the export too
	return nil
}

// setAside moves a file out of the way, if there is one. It never moves a folder.
func (s *swap) setAside(name string) error {
	path := s.target.path(name)
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.IsDir():
		return domain.Errorf(domain.InvalidRequest, "%s is a folder, and nothing was replaced", path).WithHint("Choose another name.")
	}
	aside := filepath.Join(s.work, strconv.Itoa(len(s.undo))+"_"+filepath.Base(path))
	if err := files.Rename(path, aside); err != nil {
		return err
	}
	s.undo = append(s.undo, func() error { return files.Rename(aside, path) })
	return nil
}

// place claims a name by creating it, which fails if anybody else has, and then moves the staged file there.
// Unlike a hard link, that also works on the FAT of a memory stick.
func (s *swap) place(name string) error {
	path := s.target.path(name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	claim, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return errExists(path)
	}
	if err != nil {
		return err
	}
	s.undo = append(s.undo, func() error { return os.Remove(path) })
	if err := claim.Close(); err != nil {
		return err
	}
	return files.Rename(s.staging.path(name), path)
}
