// Package archive stores chats and messages in one SQLite file, which any number of processes may read and write at once.
//
// Writes go through [Archive.Apply] and its kin, one transaction each. Reads go through a [Reader], which is a snapshot under a [View].
package archive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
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
	nameCache     nameCache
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

// OpenWithoutUpgrade is [Open] for an archive that must stay fit for the release that wrote it.
// One in an older format is read through an upgraded copy, and refuses changes.
func OpenWithoutUpgrade(ctx context.Context, path string) (*Archive, error) {
	if older, err := isOlderFormat(ctx, path); err == nil && older {
		return openUpgradedCopy(ctx, path)
	}
	return Open(ctx, path)
}

// queryFile reads one value from the archive at path, whatever its format. It changes nothing, and needs no room on the disk.
func queryFile[T any](ctx context.Context, path, query string) (value T, err error) {
	db, err := sqlite.OpenForReading(path)
	if err != nil {
		return value, err
	}
	defer db.Close()
	err = db.QueryRowContext(ctx, query).Scan(&value)
	return value, err
}

// HasLostQueue reports whether the archive at path has stopped trusting WhatsApp's queue, as a backup of any format has.
// It changes nothing, and returns false if it cannot tell.
func HasLostQueue(ctx context.Context, path string) bool {
	lost, err := queryFile[bool](ctx, path, `SELECT queued_at IS NULL FROM links ORDER BY id DESC LIMIT 1`)
	return err == nil && lost
}

// isOlderFormat reports whether the archive needs an upgrade, and refuses a newer format.
func isOlderFormat(ctx context.Context, path string) (bool, error) {
	version, err := queryFile[int](ctx, path, `PRAGMA user_version`)
	if version > len(migrationFiles) {
		return false, domain.NewerFormat("the archive", version, len(migrationFiles))
	}
	return err == nil && version < len(migrationFiles), err
}

// openUpgradedCopy keeps the copy in a private temporary folder, which Close removes.
func openUpgradedCopy(ctx context.Context, path string) (a *Archive, err error) {
	dir, err := os.MkdirTemp("", "wamcp-archive-")
	if err != nil {
		return nil, err
	}
	copied := filepath.Join(dir, filepath.Base(path))
	err = copyFile(path, copied)
	if err == nil && sqlite.HasLog(path) {
		err = copyFile(sqlite.LogOf(path), sqlite.LogOf(copied))
	}
	if err == nil {
		a, err = Open(ctx, copied)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("making a temporary copy of an archive in an older format: %w", err), os.RemoveAll(dir))
	}
	a.discard = func() error { return os.RemoveAll(dir) }
	// The copy takes no later write, so it needs its whole index now, and no scrub.
	if err = a.BuildIndex(ctx, func(int) {}); err == nil {
		err = a.writes.run(ctx, `DELETE FROM meta WHERE name IN (?, ?, ?, ?)`, metaLeftovers, metaErasures, metaMergeDue, metaMergeBegun)
	}
	if err != nil {
		return nil, errors.Join(err, a.Close())
	}
	a.refusal = domain.Errorf(domain.Forbidden, "this archive is a backup in an older format, which can only be read").
		WithRemedy(UpgradeBackup)
	return a, nil
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
