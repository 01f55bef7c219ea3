package files

import (
	"context"
	"io/fs"
	"os"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Rename behaves as [os.Rename] does on Unix. On Windows a move fails for as long as a reader
// or a virus scanner has the file open, or any file in the folder, so it is tried for a few seconds.
func Rename(from, to string) error {
	// Windows would answer as it does for an open file.
	if info, err := os.Lstat(to); err == nil && info.IsDir() {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: fs.ErrExist}
	}
	return retryWhile(isBusy, func() error { return os.Rename(from, to) })
}

func retryWhile(isTemporary func(error) bool, move func() error) error {
	_, err := backoff.Retry(context.Background(), func() (struct{}, error) {
		err := move()
		if err != nil && !isTemporary(err) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(20*time.Millisecond)), backoff.WithMaxTries(250))
	return err
}
