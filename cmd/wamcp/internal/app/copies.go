package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
	"wamcp/domain/store/stamp"
)

// markEarlierBackup brings a backup from before markers to this release's format,
// if nothing else would keep it from passing for a live profile.
func markEarlierBackup(ctx context.Context, p profile.Profile, mayLink bool) error {
	var needsMarker bool
	if p.IsUnmarkedBackup() {
		needsMarker = mayLink // linking leaves the files of a live profile, even if it is given up
	} else {
		needsMarker = p.MayBeUnmarkedBackup() && archive.HasLostQueue(ctx, p.Archive()) // its folder was renamed
	}
	if !needsMarker || !p.IsWritable() {
		return nil
	}
	return p.MarkAsBackup("")
}

// openArchive leaves a backup's archive as it is, unless it is about to be linked.
func (a *App) openArchive(ctx context.Context, opts Options) (err error) {
	if opts.Archive != "" {
		a.isBackup = true
		a.Archive, err = archive.OpenWithoutUpgrade(ctx, opts.Archive)
		return err
	}
	a.isBackup = a.Profile.IsBackup()
	open := archive.Open
	if a.isBackup && !opts.MayLink {
		open = archive.OpenWithoutUpgrade
	}
	if a.Archive, err = open(ctx, a.Profile.Archive()); err != nil {
		return err
	}
	a.Archive.UseStamps(a.Profile.Stamps(), a.distrustCopy)
	return nil
}

// noteRestore records that the profile has turned out to be a restored backup, or an older copy.
func (a *App) noteRestore(ctx context.Context) {
	if a.isBackup {
		return
	}
	// A restored backup stays a live profile if it is moved again. Neither failure keeps the archive
	// from being read, and every write looks at the stamp again.
	if err := errors.Join(a.Profile.ClearBackupMarker(), a.Archive.DetectRestore(ctx)); err != nil && ctx.Err() == nil {
		a.Log.Warn("whether the profile is an older copy could not be recorded", "error", err)
	}
}

// distrustCopy withdraws what an older copy cannot know: that its open actions are
// still unsent, and which chats the assistant has been shown. Its unfinished jobs go on.
func (a *App) distrustCopy() error {
	a.Log.Warn("the profile or its archive is a copy: open actions will not be sent, and the time since the copy is a gap")
	if err := a.Jobs.MarkUnfinished(); err != nil {
		a.Log.Warn("the copy's schedules and unfinished jobs may not run", "error", err)
	}
	entries, err := os.ReadDir(a.Profile.Actions())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), profile.ActionStamp) {
			err = errors.Join(err, stamp.Destroy(filepath.Join(a.Profile.Actions(), entry.Name())))
		}
	}
	return errors.Join(err, a.Profile.NoteEverythingRead(a.Now()))
}
