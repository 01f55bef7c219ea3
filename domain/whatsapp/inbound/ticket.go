package inbound

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"google.golang.org/protobuf/proto"

	"wamcp/domain"
)

// A file's ticket is one of these letters, then a DocumentMessage with only what a download needs.
// The archive stores tickets, so the letters never change.
var (
	ticketLetters = map[domain.MessageType]byte{
		domain.ImageMessage: 'i', domain.StickerMessage: 'i', domain.VideoMessage: 'v', domain.AudioMessage: 'a', domain.DocumentMessage: 'd',
	}
	ticketKinds = map[byte]whatsmeow.MediaType{
		'i': whatsmeow.MediaImage, 'v': whatsmeow.MediaVideo, 'a': whatsmeow.MediaAudio, 'd': whatsmeow.MediaDocument,
	}
)

// MediaType chooses the keys of a kind of file. Under the wrong ones an upload succeeds, and nobody can open it.
func MediaType(kind domain.MessageType) whatsmeow.MediaType { return ticketKinds[ticketLetters[kind]] }

// attachment is what all kinds of file have in common.
type attachment interface {
	whatsmeow.DownloadableMessage
	hasContext
	GetFileLength() uint64
	GetMimetype() string
}

// fileOf is nil for an attachment that could be neither fetched nor verified.
// A key without a path will do, because the phone can be asked to upload again.
func fileOf(kind domain.MessageType, m attachment) *domain.File {
	if len(m.GetFileSHA256()) != sha256.Size || m.GetDirectPath() == "" && len(m.GetMediaKey()) == 0 {
		return nil
	}
	return &domain.File{SHA256: m.GetFileSHA256(), Ticket: ticketOf(ticketLetters[kind], m, m.GetDirectPath())}
}

func ticketOf(letter byte, m attachment, path string) []byte {
	return append([]byte{letter}, encode(&waE2E.DocumentMessage{
		DirectPath: &path, MediaKey: m.GetMediaKey(),
		FileSHA256: m.GetFileSHA256(), FileEncSHA256: m.GetFileEncSHA256(), FileLength: new(m.GetFileLength()),
	})...)
}

type download struct {
	attachment
	kind whatsmeow.MediaType
}

func (d download) GetMediaType() whatsmeow.MediaType { return d.kind }

// Downloadable reads a [domain.File.Ticket]. The result also has the methods GetFileLength and GetMediaType.
func Downloadable(ticket []byte) (whatsmeow.DownloadableMessage, error) {
	if len(ticket) == 0 || ticketKinds[ticket[0]] == "" {
		return nil, errors.New("read a file's ticket: unknown kind")
	}
	var fields waE2E.DocumentMessage
	if err := proto.Unmarshal(ticket[1:], &fields); err != nil {
		return nil, fmt.Errorf("read a file's ticket: %w", err)
	}
	return download{&fields, ticketKinds[ticket[0]]}, nil
}

// Relocate returns a ticket for the same file at another path.
func Relocate(ticket []byte, path string) ([]byte, error) {
	source, err := Downloadable(ticket)
	if err != nil {
		return nil, err
	}
	return ticketOf(ticket[0], source.(attachment), path), nil
}

// Ticket is the [domain.File.Ticket] of a file that this device has uploaded.
func Ticket(kind domain.MessageType, u whatsmeow.UploadResponse) []byte {
	return fileOf(kind, &waE2E.DocumentMessage{
		DirectPath: &u.DirectPath, MediaKey: u.MediaKey, FileSHA256: u.FileSHA256, FileEncSHA256: u.FileEncSHA256, FileLength: &u.FileLength,
	}).Ticket
}
