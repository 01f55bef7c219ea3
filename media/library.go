// Package media keeps attachments as files named by the hash of their content.
package media

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/singleflight"

	"wamcp/domain"
	"wamcp/domain/account"
	"wamcp/domain/archive"
)

const (
	// MaxBytes is the largest attachment that WhatsApp carries.
	MaxBytes        = 2 << 30
	downloadTimeout = 15 * time.Minute
)

// Library is a profile's attachments. It is safe for concurrent use.
type Library struct {
	account   *account.Account
	downloads singleflight.Group
}

// NewLibrary returns the library of an account.
func NewLibrary(a *account.Account) *Library { return &Library{account: a} }

// File is an attachment on disk.
type File struct {
	MessageID domain.MessageID `json:"message_id"`
	Path      string           `json:"path"`
	Mime      string           `json:"mime"`
	Bytes     int64            `json:"bytes"`
	SHA256    string           `json:"sha256"`
	// Name is what the sender called it.
	Name string `json:"name,omitempty"`
}

// Get returns a message's attachment, checked against its hash and downloaded if need be.
// If ctx ends first, the download goes on, and a later call finds the file.
func (l *Library) Get(ctx context.Context, id domain.MessageID) (File, error) {
	var message domain.Message
	var source *domain.File
	err := l.account.Read(ctx, func(r *archive.Reader) (err error) {
		message, source, err = r.Attachment(id)
		return err
	})
	if err != nil {
		return File{}, err
	}
	if source == nil || message.Media == nil || len(source.SHA256) != sha256.Size {
		return File{}, whyNone(message)
	}
	file := File{MessageID: id, Mime: mimeOf(message.Media), Name: message.Media.Name, SHA256: hex.EncodeToString(source.SHA256)}
	file.Path = filepath.Join(l.account.Profile.MediaOf(source.SHA256), "file"+extension(file.Mime))
	if file.Bytes, err = verify(file.Path, source.SHA256); !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	switch {
	case source.Ticket == nil:
		return File{}, domain.Errorf(domain.MediaUnavailable, "the imported file is no longer in the profile").WithHint("Import the chat's export again.")
	case message.Media.Bytes > MaxBytes:
		return File{}, domain.Errorf(domain.TooLarge, "the file is said to have %d bytes, and the limit is %d", message.Media.Bytes, int64(MaxBytes)).
			WithHint("Open it on the phone.")
	}
	select {
	case outcome := <-l.downloads.DoChan(file.Path, func() (any, error) { return l.download(context.WithoutCancel(ctx), source, file.Path) }):
		file.Bytes, _ = outcome.Val.(int64)
		return file, outcome.Err
	case <-ctx.Done():
		return File{}, domain.Errorf(domain.MediaUnavailable, "the file is still being downloaded").WithHint("Call again in a moment; the download goes on.")
	}
}

func (l *Library) download(ctx context.Context, source *domain.File, path string) (size int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	pending, err := os.CreateTemp(l.account.Profile.Media(), ".download-")
	if err != nil {
		return 0, err
	}
	defer os.Remove(pending.Name())
	if err := pending.Close(); err != nil {
		return 0, err
	}
	if err := l.account.Connection.Download(ctx, source.Ticket, pending.Name()); err != nil {
		return 0, err
	}
	if size, err = verify(pending.Name(), source.SHA256); err != nil {
		return 0, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return 0, err
	}
	return size, os.Rename(pending.Name(), path)
}

// verify returns the size of the file at path. One with another hash counts as not existing.
func verify(path string, want []byte) (int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	if err == nil && !bytes.Equal(hash.Sum(nil), want) {
		err = fs.ErrNotExist
	}
	return size, err
}

func whyNone(message domain.Message) error {
	switch {
	case message.Deleted:
		return domain.Errorf(domain.MediaUnavailable, "the message was deleted, and its file with it").WithHint("Only the sender can send it again.")
	case message.ViewOnce:
		return domain.Errorf(domain.MediaUnavailable, "view-once content is never stored").WithHint("It can be opened once, on the phone.")
	case message.Media != nil && message.Imported:
		return domain.Errorf(domain.MediaUnavailable, "the imported export did not include this file").WithHint("Export the chat from the phone with media, and import that.")
	case message.Media != nil:
		return domain.Errorf(domain.MediaUnavailable, "the message does not say where its file is").WithHint("Open it on the phone.")
	}
	return domain.Errorf(domain.MediaUnavailable, "the message is of type %s and has no file", message.Type).
		WithHint("Find messages that have one with whatsapp_find, scope files.")
}
