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

func migrationFiles() []string {
	names, _ := fs.Glob(migrations, "migrations/*.sql") // only a malformed pattern fails
	return names
}

func migrate(ctx context.Context, db pool) error {
	names := migrationFiles()
	// Two processes that switch a new file to WAL at once get "busy" without SQLite's usual wait.
	version, err := backoff.Retry(ctx, func() (version int, err error) {
		if err = db.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&version); err != nil && !sqlite.IsBusy(err) {
			err = backoff.Permanent(err)
		}
		return version, err
	}, backoff.WithMaxTries(5))
	if err != nil || version == len(names) {
		return err
	}
	return transact(ctx, db, func(t *txn) error {
		t.one(`PRAGMA user_version`, nil, &version) // again, now that no other process can migrate
		if version > len(names) {
			return domain.NewerFormat("the archive", version, len(names))
		}
		for _, name := range names[version:] {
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
		t.exec(fmt.Sprintf(`PRAGMA user_version = %d`, len(names)))
		return nil
	})
}
