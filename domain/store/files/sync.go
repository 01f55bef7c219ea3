package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// SyncTree makes a folder durable, with all that is in it. That is far quicker than waiting for each file as it is written.
func SyncTree(root string) error {
	var syncing errgroup.Group
	syncing.SetLimit(CopiesAtOnce)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir():
			syncing.Go(func() error { return SyncFolder(path) })
		default:
			syncing.Go(func() error { return syncFile(path) })
		}
		return err
	})
	return errors.Join(err, syncing.Wait())
}

func syncFile(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0) // Windows syncs only what is open for writing
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
