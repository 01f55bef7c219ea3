package archive

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"time"

	"github.com/cenkalti/backoff/v5"

	"wamcp/domain"
	"wamcp/domain/store/sqlite"
)

// The archive's format version, kept in user_version, is the number of these applied.
// A released migration is never edited.
//
//go:embed migrations/*.sql
var migrations embed.FS

var migrationFiles, _ = fs.Glob(migrations, "migrations/*.sql") // only a malformed pattern fails

func migrate(ctx context.Context, db pool) error {
	// Two processes that switch a new file to WAL at once get "busy" without SQLite's usual wait.
	version, err := backoff.Retry(ctx, func() (version int, err error) {
		if err = db.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&version); err != nil && !sqlite.IsBusy(err) {
			err = backoff.Permanent(err)
		}
		return version, err
	}, backoff.WithMaxTries(5))
	if err != nil || version == len(migrationFiles) {
		return err
	}
	return transact(ctx, db, func(t *txn) error {
		t.one(`PRAGMA user_version`, nil, &version) // again, now that no other process can migrate
		if version > len(migrationFiles) {
			return domain.NewerFormat("the archive", version, len(migrationFiles))
		}
		for _, name := range migrationFiles[version:] {
			script, err := migrations.ReadFile(name)
			if err != nil {
				return err
			}
			t.exec(string(script))
		}
		w := newWriter(t, WriteOptions{})
		if version < redateFormat {
			w.redateFuture(time.Now())
		}
		if version > 0 && version < erasingFormat {
			w.eraseEarlierDeletions()
		}
		w.finish()
		// This is all of a small archive's index. The rest of a large one is left to [Archive.BuildIndex], so that wamcp starts in time.
		w.buildIndex()
		t.exec(fmt.Sprintf(`PRAGMA user_version = %d`, len(migrationFiles)))
		return nil
	})
}
