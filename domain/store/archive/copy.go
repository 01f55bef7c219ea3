package archive

import (
	"context"
	"errors"
	"os"

	"wamcp/domain/store/sqlite"
)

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
	err = copied.write(ctx, WriteOptions{}, func(w *writer) error {
		w.forgetQueue()
		return nil
	})
	// A backup is not written to later, so its index is made whole and rid of deleted words now.
	err = errors.Join(err, copied.BuildIndex(ctx, func(int) {}), copied.MergeIndex(ctx))
	return errors.Join(err, copied.Check(ctx), copied.Close())
}

// vacuumInto uses a reader of its own, because a disk that is full or read-only allows no writer, and is when a backup is wanted.
func (a *Archive) vacuumInto(ctx context.Context, path string) error {
	db, err := sqlite.OpenForReading(a.reads.path)
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `PRAGMA query_only = 0; VACUUM INTO ?`, path)
	return errors.Join(err, db.Close())
}
