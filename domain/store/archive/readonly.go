package archive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"wamcp/domain"
	"wamcp/domain/store/sqlite"
)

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
	if err := a.completeUpgrade(ctx); err != nil {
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
