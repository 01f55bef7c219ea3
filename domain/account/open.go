package account

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"wamcp/domain"
	"wamcp/domain/archive"
	"wamcp/domain/profile"
	"wamcp/domain/stamp"
)

// markEarlierBackup gives a marker to a backup from before markers, if nothing else would keep it from passing for a live profile.
func (a *Account) markEarlierBackup(ctx context.Context) error {
	p := a.Profile
	var needsMarker bool
	if p.IsUnmarkedBackup() {
		needsMarker = a.opts.MayLink // linking leaves the files of a live profile, even if it is given up
	} else {
		needsMarker = p.MayBeUnmarkedBackup() && archive.HasLostQueue(ctx, p.Archive()) // its folder was renamed
	}
	if !needsMarker || !p.TakesWrites() {
		return nil
	}
	return p.MarkAsBackup("")
}

// openArchive leaves a backup as it is, and has any other archive find out whether it is an older copy.
func (a *Account) openArchive(ctx context.Context) (err error) {
	if a.opts.Archive != "" {
		a.Archive, err = archive.OpenAsItIs(ctx, a.opts.Archive)
		return err
	}
	p := a.Profile
	isBackup := p.IsBackup()
	open := archive.Open
	if isBackup && !a.opts.MayLink {
		open = archive.OpenAsItIs
	}
	if a.Archive, err = open(ctx, p.Archive()); err != nil {
		return err
	}
	a.Archive.UseStamps(p.Stamps(), a.distrustCopy)
	if isBackup {
		return nil
	}
	// A restored backup stays a live profile if it is moved again. Neither failure keeps the archive
	// from being read, and every write looks at the stamp again.
	if err := errors.Join(p.ClearBackupMarker(), a.Archive.NoticeRestore(ctx)); err != nil && ctx.Err() == nil {
		a.Log.Warn("whether the profile is an older copy could not be recorded", "error", domain.Redact(err.Error()))
	}
	return nil
}

// distrustCopy withdraws what an older copy cannot know: that its open actions are
// still unsent, and which chats the assistant has been shown.
func (a *Account) distrustCopy() error {
	a.Log.Warn("the profile or its archive is a copy: open actions will not be sent, and the time since the copy is a gap")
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
