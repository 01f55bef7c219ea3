// Package archive keeps everything that wamcp has learnt, in one SQLite file that
// any number of processes may read and write at once.
package archive

import (
	"context"
	"errors"
	"fmt"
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
	// vouched is the last that a reader made.
	vouched atomic.Pointer[vouched]
	opened  *openedFile
	// stamps is nil before [Archive.UseStamps].
	stamps *stamps
	// refusal is the answer to every write to an upgraded copy, and discard removes that copy. Others have neither.
	refusal error
	discard func() error
}

// Open opens the archive at path, creating or upgrading it as needed.
// One written by a newer release is refused untouched. It also opens on a disk that is full or read-only.
func Open(ctx context.Context, path string) (*Archive, error) {
	db, err := sqlite.OpenForWriting(path)
	if err != nil {
		return nil, err
	}
	writes := pool{db, `BEGIN IMMEDIATE`, path}
	writes.SetMaxOpenConns(1)
	opened, err := lookAt(path)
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
