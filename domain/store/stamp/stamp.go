// Package stamp makes empty files whose copies can be told from the original.
//
// A copy can take a file's content and times, and may get its old inode number, but the system gives it its
// own birth time. So whoever keeps the ID of a stamp can tell whether the stamp has been put back by copying.
// The ID outlasts a rename of the folder and a restart, and leaves out the device, whose number may change.
package stamp

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// ID identifies one stamp. No stamp has the empty ID.
type ID string

// origin is what tells a file from its copies: its inode number, birth time and size.
type origin struct {
	number uint64
	born   time.Time
	size   int64
}

func (o origin) id() ID { return ID(fmt.Sprintf("%d:%d:%d", o.number, o.born.UnixNano(), o.size)) }

// Make creates a stamp at a path that is free.
func Make(path string) (ID, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return "", err
	}
	if err := file.Close(); err != nil {
		return "", err
	}
	made, err := originOf(path)
	return made.id(), err
}

// IsAt reports whether the file at path is the very stamp that was made with this ID.
func (id ID) IsAt(path string) (bool, error) {
	found, err := originOf(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && found.id() == id, err
}

// Destroy removes the stamp at path, if there is one.
func Destroy(path string) error {
	// A copy made of hard links shares the file itself. It cannot share the ID once the size has changed.
	spoilErr := os.Truncate(path, 1)
	if errors.Is(spoilErr, fs.ErrNotExist) {
		return nil
	}
	if err := os.Remove(path); err != nil && spoilErr != nil {
		return err
	}
	return nil
}

// Born returns the birth time of any file.
func Born(path string) (time.Time, error) {
	found, err := originOf(path)
	return found.born, err
}
