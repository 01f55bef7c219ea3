package actions

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"

	"wamcp/domain"
)

// frozenFile holds, while an action is pending, the bytes that it sends or the list of what it removes.
const frozenFile = ".frozen"

// Attachment is the file that an action sends.
type Attachment struct {
	Name   string `json:"name"`
	Mime   string `json:"mime"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

func attachmentOf(r *record) *Attachment {
	file := r.Message.File
	if file == nil {
		return nil
	}
	return &Attachment{Name: r.FileName, Mime: file.Mime, Bytes: file.Bytes, SHA256: hex.EncodeToString(file.SHA256)}
}

// OpenAttachment opens the bytes that a pending action will send, checked against their hash.
func (l *Ledger) OpenAttachment(id domain.ActionID) (*os.File, error) {
	r, err := l.read(id)
	if err != nil {
		return nil, err
	}
	if r.Message.File == nil {
		return nil, domain.Errorf(domain.NotFound, "the action has no attachment").WithHint("Its preview is all that it sends.")
	}
	return l.openFrozen(id, r.Message.File.SHA256)
}

func (l *Ledger) openFrozen(id domain.ActionID, want []byte) (*os.File, error) {
	changed := domain.Errorf(domain.MediaUnavailable, "what was frozen for the preview is gone or has changed").
		WithHint("This call sent nothing. Cancel the action and prepare it again.")
	file, err := os.Open(l.path(id, frozenFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, changed
	} else if err != nil {
		return nil, err
	}
	hash := sha256.New()
	if _, err = io.Copy(hash, file); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err == nil && !bytes.Equal(hash.Sum(nil), want) {
		err = changed
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}
