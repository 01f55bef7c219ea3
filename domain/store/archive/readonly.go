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

// HasLostQueue reports whether the archive at path has stopped trusting WhatsApp's queue, as a backup of any format has.
// It changes nothing, and returns false if it cannot tell.
func HasLostQueue(ctx context.Context, path string) (lost bool) {
	db, err := sqlite.OpenForReading(path)
	if err != nil {
		return false
	}
	defer db.Close()
	err = db.QueryRowContext(ctx, `SELECT queued_at IS NULL FROM links ORDER BY id DESC LIMIT 1`).Scan(&lost)
	return err == nil && lost
}

// isOlderFormat reports whether the archive needs an upgrade, and refuses a newer format. It needs no room on the disk.
func isOlderFormat(ctx context.Context, path string) (bool, error) {
	known := len(migrationFiles())
	db, err := sqlite.OpenForReading(path)
	if err != nil {
		return false, err
	}
	defer db.Close()
	var version int
	if err := db.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&version); err != nil {
		return false, err
	}
	if version > known {
		return false, domain.NewerFormat("the archive", version, known)
	}
	return version < known, nil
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
