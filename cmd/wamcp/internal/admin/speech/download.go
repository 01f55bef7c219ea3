package speech

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/files"
)

// stallTimeout is how long a download may bring nothing before it is given up.
const stallTimeout = 2 * time.Minute

// File is a download whose content is known beforehand.
type File struct {
	URL    string
	Bytes  int64
	SHA256 string
}

func (f File) name() string { return path.Base(f.URL) }

func (f File) host() string {
	address, _ := url.Parse(f.URL) // a malformed one fails at the request
	if address == nil {
		return f.URL
	}
	return address.Host
}

// isAt reports whether the file at path has f's content.
func (f File) isAt(path string) (bool, error) {
	sum, _, err := files.HashFile(io.Discard, path)
	return hex.EncodeToString(sum) == f.SHA256, err
}

// unreachable is the failure of a download that brought nothing.
type unreachable struct{ error }

func (u unreachable) Unwrap() error { return u.error }

// download brings f into dir and returns its path. It goes on from what an earlier try left there.
// What fails the check is deleted.
func (s *Setup) download(ctx context.Context, f File, dir string) (string, error) {
	if err := files.MakePrivate(dir); err != nil {
		return "", err
	}
	target := filepath.Join(dir, f.name())
	for size := sizeOf(target); size < f.Bytes; {
		err := s.downloadRest(ctx, f, target)
		before := size
		size = sizeOf(target)
		var diskError *os.PathError
		switch {
		case ctx.Err() != nil:
			return "", ctx.Err()
		case errors.As(err, &diskError):
			return "", err
		case size <= before: // a connection that dropped after some progress is simply made again
			failure := domain.Errorf(domain.ProcessorUnavailable, "%s was not downloaded from %s: %v", f.name(), f.host(), err).
				WithHint("Check the connection and try again. The download goes on from where it stopped.")
			if size == 0 {
				return "", unreachable{failure}
			}
			return "", failure
		}
	}
	isRight, err := f.isAt(target)
	if err != nil || isRight {
		s.downloaded += f.Bytes
		return target, err
	}
	if err := os.Remove(target); err != nil {
		return "", err
	}
	return "", domain.Errorf(domain.ProcessorUnavailable, "%s from %s is corrupt: it does not have the expected SHA-256", f.name(), f.host()).
		WithHint("It was deleted. Try again, if you can on another network.")
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// downloadRest makes one request for what the file at target lacks of f.
func (s *Setup) downloadRest(ctx context.Context, f File, target string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(errors.New("the server stopped sending")) })
	defer stall.Stop()

	have := sizeOf(target)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, f.URL, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
	response, err := s.Web.Do(request)
	if err != nil {
		return errors.Unwrap(err) // without the address, which after a redirect is long and signed
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusPartialContent:
	case http.StatusOK: // the server sends all of it again
		have = 0
	default:
		return fmt.Errorf("HTTP %d", response.StatusCode)
	}
	if length := response.ContentLength; length >= 0 && length != f.Bytes-have {
		return fmt.Errorf("the server offers %d bytes where %d are expected", length, f.Bytes-have)
	}
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = io.CopyN(io.MultiWriter(io.NewOffsetWriter(file, have), counter(func(n int) {
		stall.Reset(stallTimeout)
		have += int64(n)
		s.Report(Progress{Stage: Downloading, Step: "Downloading " + f.name(), Done: have, Total: f.Bytes, Overall: s.downloaded + have})
	})), response.Body, f.Bytes-have)
	return errors.Join(err, file.Close())
}

// counter is a writer that is only told how much passes.
type counter func(bytes int)

func (c counter) Write(data []byte) (int, error) {
	c(len(data))
	return len(data), nil
}
