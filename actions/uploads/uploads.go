// Package uploads keeps, for a day, the files that a remote client hands in to be sent.
package uploads

import (
	"context"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/files"
	"wamcp/domain/store/locks"
	"wamcp/domain/store/profile"
	"wamcp/domain/store/records"
	"wamcp/domain/text"
)

const (
	// Life is how long an upload is kept. It must outlast any link, since only the upload's record says that the link is used.
	Life = 24 * time.Hour
	// quota bounds all uploads together.
	quota = 2 << 30
	// lockTimeout is how long an upload waits for another with the same ID.
	lockTimeout = 10 * time.Second

	dataSuffix = ".data"
)

// AwaitUpload is the remedy for an upload that has not arrived.
const AwaitUpload domain.RemedyKind = "await_upload"

var format = records.Format{Name: "the upload", Version: 1}

// Upload is a file that has arrived whole.
type Upload struct {
	ID     domain.UploadID `json:"upload_id"`
	Name   string          `json:"name"`
	Bytes  int64           `json:"bytes"`
	SHA256 string          `json:"sha256"`
}

type record struct {
	Version int `json:"version"`
	Upload
	At time.Time `json:"at"`
}

// Folder is one profile's uploads. Its methods take only well-formed IDs.
type Folder struct {
	records *records.Dir[domain.UploadID, record]
	now     func() time.Time
}

// In returns the uploads of a profile.
func In(p profile.Profile, now func() time.Time) Folder {
	return Folder{&records.Dir[domain.UploadID, record]{Format: format, Folder: p.Uploads()}, now}
}

var (
	// ErrTaken refuses a second file for one ID.
	ErrTaken = errors.New("the upload has its file already")
	// ErrBusy refuses a file while another is arriving for the same ID.
	ErrBusy = errors.New("another file is arriving for the upload")
)

// Save stores the one file of id, of at most limit bytes. After a failure id is still free.
// It waits a little for an earlier attempt, which a browser drops when it starts another.
func (f Folder) Save(ctx context.Context, id domain.UploadID, name string, content io.Reader, limit int64) (Upload, error) {
	if err := os.MkdirAll(f.records.Folder, 0o700); err != nil {
		return Upload{}, err
	}
	lock := locks.New(f.records.Path(id, records.LockSuffix))
	defer lock.Close()
	ctx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			err = ErrBusy
		}
		return Upload{}, err
	}
	if _, err := os.Stat(f.records.Path(id, records.Suffix)); err == nil {
		return Upload{}, ErrTaken
	}
	used, err := f.Sweep()
	if err != nil {
		return Upload{}, err
	}
	if used >= quota {
		return Upload{}, domain.Errorf(domain.RateLimited, "the uploads of the last day fill their %d GiB", quota>>30).WithHint("Try again later.")
	}
	upload := Upload{ID: id, Name: text.Excerpt(strings.ToValidUTF8(name, "_"), 255)}
	var sum []byte
	err = files.WriteFile(f.records.Path(id, dataSuffix), func(w io.Writer) (err error) {
		sum, upload.Bytes, err = files.Hash(w, io.LimitReader(content, limit+1))
		switch {
		case err != nil:
			return err
		case upload.Bytes > limit:
			return TooLarge(limit)
		case upload.Bytes == 0:
			return domain.Errorf(domain.InvalidRequest, "the file is empty").WithHint("Choose another file.")
		}
		return nil
	})
	if err != nil {
		return Upload{}, err
	}
	upload.SHA256 = hex.EncodeToString(sum)
	return upload, f.records.Put(id, &record{format.Version, upload, f.now()})
}

// TooLarge refuses a file past limit.
func TooLarge(limit int64) error {
	return domain.Errorf(domain.TooLarge, "the file has more than %d MiB", limit>>20).WithHint("Send it from the phone.")
}

// Get describes the file that has arrived for id, or fails with not_found.
func (f Folder) Get(id domain.UploadID) (Upload, error) {
	r, err := f.records.Get(id)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && f.now().Sub(r.At) > Life:
		return Upload{}, domain.Errorf(domain.NotFound, "no file has arrived under that upload ID in the last day").WithRemedy(AwaitUpload)
	case err != nil:
		return Upload{}, err
	}
	return r.Upload, nil
}

// Open returns an upload's content and name.
func (f Folder) Open(id domain.UploadID) (*os.File, string, error) {
	upload, err := f.Get(id)
	if err != nil {
		return nil, "", err
	}
	file, err := os.Open(f.records.Path(id, dataSuffix))
	return file, upload.Name, err
}

// Sweep deletes what is older than [Life], and returns the size of the rest.
func (f Folder) Sweep() (used int64, err error) {
	entries, err := os.ReadDir(f.records.Folder)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	for _, entry := range entries {
		info, failure := entry.Info()
		if failure == nil && f.now().Sub(info.ModTime()) > Life {
			failure = os.Remove(filepath.Join(f.records.Folder, entry.Name()))
		} else if failure == nil {
			used += info.Size()
		}
		if !errors.Is(failure, fs.ErrNotExist) { // another process may have been first
			err = errors.Join(err, failure)
		}
	}
	return used, err
}

// Discard deletes an upload's file and name, if it still has them. An empty record stays, so that its link stays spent.
func (f Folder) Discard(id domain.UploadID) error {
	if _, err := os.Stat(f.records.Path(id, dataSuffix)); os.IsNotExist(err) {
		return nil
	}
	if err := f.records.Put(id, &record{Version: format.Version, Upload: Upload{ID: id}}); err != nil {
		return err
	}
	return os.Remove(f.records.Path(id, dataSuffix))
}
