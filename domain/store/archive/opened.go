package archive

import (
	"errors"
	"os"
	"sync/atomic"
	"time"

	"wamcp/domain"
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

func lookAt(path string) (file *openedFile, err error) {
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

// isYoungerThanContent reports whether the file came to be after its last change, or after a second
// at which it says that it was in use. Either makes it a copy.
func (f *openedFile) isYoungerThanContent(inUseAt int64) bool {
	const clockError = 1 // the second is by WhatsApp's clock
	return f.born.After(f.info.ModTime()) || f.born.Unix() > inUseAt+clockError
}

// CheckInPlace fails if the file that is open has been removed, is no longer the one at its path,
// or has been overwritten with a shorter one.
func (a *Archive) CheckInPlace() error {
	file := a.opened
	largest := file.size.Load() // before the look, which must not be older than it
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
