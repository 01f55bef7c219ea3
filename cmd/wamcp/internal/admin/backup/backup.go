// Package backup copies a profile that is in use.
//
// It copies only what it names. Keys and access tokens stay behind: old keys would make a second
// device with the first one's identity, and old tokens would undo a revocation.
package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"wamcp/cmd/wamcp/internal/admin/launch"
	"wamcp/domain"
	"wamcp/domain/store/files"
	"wamcp/domain/store/profile"
	"wamcp/domain/store/records"
)

// Store can write a consistent copy of itself at a path.
type Store interface {
	CopyTo(ctx context.Context, path string) error
}

// Source is an open profile.
type Source struct {
	Profile         profile.Profile
	Ledger, Archive Store
	// Report, if set, is told how many files have been begun, once the messages are copied.
	Report func(files int)
}

// Check refuses a folder that cannot take a backup, as [Source.Take] would.
func (s Source) Check(parent string) error {
	draft, err := s.begin(parent)
	if err == nil {
		draft.discard()
	}
	return err
}

// begin makes the draft of a backup inside parent.
func (s Source) begin(parent string) (draft, error) {
	parent, err := filepath.Abs(parent)
	if err != nil {
		return draft{}, err
	}
	for dir := parent; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if launch.SameFile(dir, string(s.Profile)) {
			return draft{}, domain.Errorf(domain.InvalidRequest, "%s is inside the profile", parent).WithHint("Name a folder elsewhere, best on another disk.")
		}
	}
	// The folder is not made, since a missing one is often a disk that is not plugged in.
	d, err := newDraft(parent)
	if err != nil {
		return draft{}, domain.Errorf(domain.InvalidRequest, "%s cannot take a backup: %v", parent, err).WithHint("Name a folder that exists and that you can write to.")
	}
	return d, nil
}

// Take makes a new data folder inside parent, which holds a copy of the profile, and returns the copy.
// The folder's name ends in .partial until it is whole. Unless withFiles is set, attachments and exports are left out.
func (s Source) Take(ctx context.Context, parent string, withFiles bool) (profile.Profile, error) {
	discardAbandoned(parent)
	draft, err := s.begin(parent)
	if err != nil {
		return "", err
	}
	parent = filepath.Dir(draft.dir)
	defer draft.discard()
	copied, err := profile.Open(draft.dir, s.Profile.Name())
	if err == nil {
		err = s.copyInto(ctx, copied, withFiles)
	}
	if err != nil {
		return "", fmt.Errorf("no backup was made: %w", err)
	}
	stem := filepath.Join(parent, "wamcp-"+s.Profile.Name()+time.Now().Format("-20060102-150405"))
	final := stem
	for n := 2; ; n++ {
		switch err := files.Rename(draft.dir, final); {
		case err == nil:
			copied, err = profile.Locate(final, s.Profile.Name())
			return copied, errors.Join(err, files.SyncFolder(parent))
		case !errors.Is(err, fs.ErrExist):
			return "", err
		}
		final = fmt.Sprintf("%s-%d", stem, n)
	}
}

// copyInto copies records before the data that they refer to, so that the copy has all that its records name.
func (s Source) copyInto(ctx context.Context, to profile.Profile, withFiles bool) error {
	if err := to.MarkAsBackup(s.Profile); err != nil {
		return err
	}
	if err := s.Profile.CopySettingsTo(to); err != nil {
		return err
	}
	if err := s.Ledger.CopyTo(ctx, to.Actions()); err != nil {
		return err
	}
	if err := s.Archive.CopyTo(ctx, to.Archive()); err != nil || !withFiles {
		return err
	}
	begun := 0
	count := func() {
		begun++
		if s.Report != nil {
			s.Report(begun)
		}
	}
	for _, folder := range []func(profile.Profile) string{profile.Profile.Jobs, profile.Profile.Exports, profile.Profile.Media} {
		if err := copyFolder(ctx, folder(s.Profile), folder(to), count); err != nil {
			return err
		}
	}
	return nil
}

// copyFolder skips work in progress, which is a top-level file or any folder whose name starts with a dot,
// and files that are removed meanwhile. It calls count for each file.
func copyFolder(ctx context.Context, from, to string, count func()) error {
	unlessGone := func(name string, err error) error {
		if err == nil {
			return nil
		}
		if _, gone := os.Stat(filepath.Join(from, name)); errors.Is(gone, fs.ErrNotExist) {
			return nil
		}
		return err
	}
	copying, ctx := errgroup.WithContext(ctx)
	copying.SetLimit(files.CopiesAtOnce)
	err := fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
		case strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case strings.HasPrefix(name, "."):
		case path.Dir(name) == "." && path.Ext(name) == records.LockSuffix: // Windows refuses to read one that is held
			if domain.IsID(domain.JobID(strings.TrimSuffix(name, records.LockSuffix))) { // it marks a job as unfinished
				err = os.WriteFile(filepath.Join(to, name), nil, 0o600)
			}
		case entry.IsDir():
			err = os.Mkdir(filepath.Join(to, name), 0o700)
		default:
			count()
			copying.Go(func() error {
				return unlessGone(name, files.CopyFile(filepath.Join(from, name), filepath.Join(to, name)))
			})
		}
		return cmp.Or(unlessGone(name, err), ctx.Err())
	})
	return cmp.Or(copying.Wait(), err)
}
