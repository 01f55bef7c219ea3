// Package archive stores chats and messages in one SQLite file, which any number of processes may read and write at once.
//
// Writes go through [Archive.Apply] and its kin, one transaction each. Reads go through a [Reader], which is a snapshot under a [View].
package archive

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"wamcp/domain"
	"wamcp/domain/store/sqlite"
)

// The remedies that the archive suggests.
const (
	FindContact   domain.RemedyKind = "find_contact"
	FindByName    domain.RemedyKind = "find_by_name"
	WaitForIndex  domain.RemedyKind = "wait_for_index"
	PruneByPeriod domain.RemedyKind = "prune_by_period"
	UpgradeBackup domain.RemedyKind = "upgrade_backup"
)

// Archive is an open archive. It is safe for concurrent use.
type Archive struct {
	reads, writes pool
	// evidenceCache holds the last [historyEvidence] that a reader loaded.
	evidenceCache atomic.Pointer[historyEvidence]
	opened        *openedFile
	// stamps is nil before [Archive.UseStamps].
	stamps *stamps
	// refusal and discard are set only on an upgraded temporary copy: refusal fails every write, and discard removes the copy.
	refusal error
	discard func() error
}

// Open opens the archive at path, creating or upgrading it as needed.
// One written by a newer release is refused untouched. It also opens on a disk that is full or read-only.
func Open(ctx context.Context, path string) (*Archive, error) {
	db, err := sqlite.OpenForWriting(path, sqlite.LargeCache)
	if err != nil {
		return nil, err
	}
	writes := pool{db, `BEGIN IMMEDIATE`, path}
	writes.SetMaxOpenConns(1)
	opened, err := statFile(path)
	if err == nil {
		err = migrate(ctx, writes)
	}
	if sqlite.CannotWrite(err) {
		switch older, readErr := isOlderFormat(ctx, path); {
		case readErr == nil && !older:
			err = nil // each write tries the disk again
		case readErr == nil && sqlite.IsReadOnly(err):
			writes.Close()
			return openUpgradedCopy(ctx, path)
		case readErr != nil:
			err = errors.Join(err, readErr)
		}
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening the archive: %w", err), writes.Close())
	}
	reads, err := sqlite.OpenForReading(path)
	if err != nil {
		return nil, errors.Join(err, writes.Close())
	}
	return &Archive{reads: pool{reads, `BEGIN`, path}, writes: writes, opened: opened}, nil
}

// Close releases the file.
func (a *Archive) Close() error {
	err := errors.Join(a.reads.Close(), a.writes.Close())
	if a.discard != nil {
		err = errors.Join(err, a.discard())
	}
	return err
}

// Check looks for damage. It reads the whole file.
func (a *Archive) Check(ctx context.Context) error { return sqlite.Check(ctx, a.reads.DB) }

// CopyTo writes the archive as of one moment to a new file, without holding up writers, and checks it.
func (a *Archive) CopyTo(ctx context.Context, path string) error {
	// SQLite fills an empty file, and would make a missing one readable by all.
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return err
	}
	if err := a.vacuumInto(ctx, path); err != nil {
		return err
	}
	copied, err := Open(ctx, path)
	if err != nil {
		return err
	}
	// WhatsApp will not queue for the copy what the original goes on to receive, so the time until a restore is a gap.
	err = copied.update(ctx, WriteOptions{}, (*writer).forgetQueue)
	// A backup is not written to later, so its index is completed and cleared of deleted text now.
	err = errors.Join(err, copied.BuildIndex(ctx, func(int) {}), copied.MergeIndex(ctx))
	return errors.Join(err, copied.Check(ctx), copied.Close())
}

// vacuumInto uses a reading connection, because a backup must also work from a disk that is full or read-only.
func (a *Archive) vacuumInto(ctx context.Context, path string) error {
	db, err := sqlite.OpenForReading(a.reads.path)
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `PRAGMA query_only = 0; VACUUM INTO ?`, path)
	return errors.Join(err, db.Close())
}
