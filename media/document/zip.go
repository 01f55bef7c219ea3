package document

import (
	"archive/zip"
	"errors"
	"io"
	"math"
)

const (
	// MaxZipFiles is the most files that a zip may list.
	MaxZipFiles = 100_000
	// maxZipList is the most bytes that the list may take.
	maxZipList = 32 << 20
)

// OpenZip reads a zip's list of files. Their names are as the sender wrote them, and must never become paths.
func OpenZip(file io.ReaderAt, size int64) (*zip.Reader, error) {
	// archive/zip holds the whole list in memory before it can be counted.
	rationed := &rationedReader{file: file, left: maxZipList}
	archive, err := zip.NewReader(rationed, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	if len(archive.File) > MaxZipFiles {
		return nil, ErrTooManyFiles
	}
	rationed.left = math.MaxInt64
	return archive, nil
}

// IsEncrypted reports whether a file in a zip needs a password. ZipCrypto and AES set the same flag.
func IsEncrypted(file *zip.File) bool { return file.Flags&1 != 0 }

type rationedReader struct {
	file io.ReaderAt
	left int64
}

func (r *rationedReader) ReadAt(into []byte, offset int64) (int, error) {
	if r.left -= int64(len(into)); r.left < 0 {
		return 0, ErrTooManyFiles
	}
	return r.file.ReadAt(into, offset)
}
