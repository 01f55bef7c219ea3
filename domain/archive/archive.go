// Package archive keeps everything that wamcp has learnt, in one SQLite file that
// any number of processes may read and write at once.
package archive

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"wamcp/domain/database"
)

// Archive is an open archive. It is safe for concurrent use.
type Archive struct {
	reads, writes pool
	// vouched is the last that a reader made.
	vouched atomic.Pointer[vouched]
}

// Open opens the archive at path, creating or upgrading it as needed.
// One written by a newer release is refused untouched.
func Open(ctx context.Context, path string) (*Archive, error) {
	db, err := database.OpenForWriting(path)
	if err != nil {
		return nil, err
	}
	writes := pool{db, `BEGIN IMMEDIATE`, path}
	writes.SetMaxOpenConns(1)
	if err := migrate(ctx, writes); err != nil {
		return nil, errors.Join(fmt.Errorf("opening the archive: %w", err), writes.Close())
	}
	reads, err := database.OpenForReading(path)
	if err != nil {
		return nil, errors.Join(err, writes.Close())
	}
	return &Archive{reads: pool{reads, `BEGIN`, path}, writes: writes}, nil
}

// Close releases the file.
func (a *Archive) Close() error { return errors.Join(a.reads.Close(), a.writes.Close()) }

// Check looks for damage. It reads the whole file.
func (a *Archive) Check(ctx context.Context) error {
	var verdict string
	if err := a.reads.QueryRowContext(ctx, `PRAGMA quick_check(1)`).Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return errors.New(verdict)
	}
	return nil
}
