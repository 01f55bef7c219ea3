package files

import (
	"io"
	"os"
)

// CopiesAtOnce is how many small files to write at a time. Each waits for the disk, which serves many in one go.
const CopiesAtOnce = 32

// CopyFile writes the content of one file to another as [WriteFile] does.
func CopyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return WriteFile(to, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
}
