package files

import (
	"context"
	"crypto/sha256"
	"io"
	"os"
)

// Hash copies r to w, which may be [io.Discard], and returns the SHA-256 and the size of what it read.
func Hash(w io.Writer, r io.Reader) (sum []byte, size int64, err error) {
	hash := sha256.New()
	size, err = io.Copy(io.MultiWriter(w, hash), r)
	return hash.Sum(nil), size, err
}

// HashFile is [Hash] for the file at path.
func HashFile(w io.Writer, path string) (sum []byte, size int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	return Hash(w, file)
}

// WithContext returns a reader that fails once ctx has ended, so that a long copy can be interrupted.
func WithContext(ctx context.Context, r io.Reader) io.Reader { return contextReader{ctx, r} }

type contextReader struct {
	ctx    context.Context
	reader io.Reader
}

func (c contextReader) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.reader.Read(p)
}
