package files

import (
	"errors"
	"io/fs"
	"testing"
)

func TestAMoveIsRepeatedOnlyWhileTheFileIsBusy(t *testing.T) {
	busy := errors.New("busy")
	for _, last := range []error{nil, fs.ErrNotExist} {
		tries := 0
		err := retryWhile(func(err error) bool { return errors.Is(err, busy) }, func() error {
			if tries++; tries < 3 {
				return busy
			}
			return last
		})
		if !errors.Is(err, last) || tries != 3 {
			t.Errorf("got %v after %d tries, want %v after 3", err, tries, last)
		}
	}
}

func TestRenameReplacesNoFolder(t *testing.T) {
	if err := Rename(t.TempDir(), t.TempDir()); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
}
