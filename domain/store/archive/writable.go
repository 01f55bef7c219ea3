package archive

import (
	"context"
	"errors"
	"fmt"
	"time"

	"wamcp/domain/store/locks"
	"wamcp/domain/store/sqlite"
)

// writePatience is how long [Archive.AwaitWritable] waits for a writer that is not known to be stopped.
const writePatience = 15 * time.Second

const lockName = "the archive"

// lockFile is where SQLite keeps the locks of the archive at path.
func lockFile(path string) string { return path + "-shm" }

// AwaitWritable returns once this process has had a turn to write, and refuses soon if a stopped process has the turn.
func (a *Archive) AwaitWritable(ctx context.Context) error {
	file := lockFile(a.writes.path)
	ctx, cancel := context.WithTimeout(ctx, writePatience)
	defer cancel()
	ctx, done := locks.Watch(ctx, lockName, file)
	defer done()
	for ctx.Err() == nil {
		if err := a.tryTurn(ctx); err == nil || !sqlite.IsBusy(err) && ctx.Err() == nil {
			return err
		}
	}
	return locks.Refusal(lockName, file)
}

// tryTurn takes the write lock and gives it back. It waits only briefly, since SQLite's wait cannot be interrupted.
func (a *Archive) tryTurn(ctx context.Context) error {
	conn, err := a.writes.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx = context.WithoutCancel(ctx)
	var usual int
	if err := conn.QueryRowContext(ctx, `PRAGMA busy_timeout`).Scan(&usual); err != nil {
		return err
	}
	_, err = conn.ExecContext(ctx, `PRAGMA busy_timeout = 50; BEGIN IMMEDIATE; ROLLBACK`)
	_, restored := conn.ExecContext(ctx, fmt.Sprintf(`PRAGMA busy_timeout = %d`, usual))
	return errors.Join(err, restored)
}
