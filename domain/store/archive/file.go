package archive

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/locks"
	"wamcp/domain/store/sqlite"
	"wamcp/domain/store/stamp"
)

// openedFile is the archive's file, as this process found it.
type openedFile struct {
	info os.FileInfo
	born time.Time
	// size is the largest that the file has been seen to have. SQLite never shortens it.
	size atomic.Int64
	// overwritten stays set, since the file may grow again.
	overwritten atomic.Bool
}

func statFile(path string) (file *openedFile, err error) {
	file = &openedFile{}
	if file.born, err = stamp.Born(path); err != nil {
		return nil, err
	}
	if file.info, err = os.Stat(path); err != nil {
		return nil, err
	}
	file.size.Store(file.info.Size())
	return file, nil
}

// looksCopied reports whether the file was created after its last change, or after a second
// at which it records having been in use. Either means that it is a copy.
func (f *openedFile) looksCopied(inUseAt int64) bool {
	const clockError = 1 // the second is by WhatsApp's clock
	return f.born.After(f.info.ModTime()) || f.born.Unix() > inUseAt+clockError
}

// CheckInPlace fails if the file that is open has been removed, is no longer the one at its path,
// or has been overwritten with a shorter one.
func (a *Archive) CheckInPlace() error {
	file := a.opened
	largest := file.size.Load() // loaded first, so that the Stat below is not older
	now, err := os.Stat(a.writes.path)
	if err != nil || !os.SameFile(now, file.info) {
		return errors.Join(errReplaced(), err)
	}
	if now.Size() < largest {
		file.overwritten.Store(true)
	}
	if file.overwritten.Load() {
		return errReplaced()
	}
	file.size.CompareAndSwap(largest, now.Size())
	return nil
}

func errReplaced() error {
	return domain.Errorf(domain.Internal, "the archive was removed, moved or replaced while this process had it open").
		WithHint("Quit every MCP client, stop the service if there is one, and start them again.")
}

// writeTimeout is how long [Archive.AwaitWritable] waits for a writer that is not known to be stopped.
const writeTimeout = 15 * time.Second

const lockName = "the archive"

// lockFile is where SQLite keeps the locks of the archive at path.
func lockFile(path string) string { return path + "-shm" }

// AwaitWritable returns once this process could take the write lock. It refuses early if a stopped process holds it.
func (a *Archive) AwaitWritable(ctx context.Context) error {
	file := lockFile(a.writes.path)
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	ctx, done := locks.Watch(ctx, lockName, file)
	defer done()
	for ctx.Err() == nil {
		if err := a.tryWriteLock(ctx); err == nil || !sqlite.IsBusy(err) && ctx.Err() == nil {
			return err
		}
	}
	return locks.Refusal(lockName, file)
}

// tryWriteLock takes the write lock and gives it back. It waits only briefly, since SQLite's wait cannot be interrupted.
func (a *Archive) tryWriteLock(ctx context.Context) error {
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
