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

// A file's ticket is one of these letters, then a DocumentMessage with only the fields of [remoteFile].
// The archive stores tickets, so the letters never change.
var (
	ticketLetters = map[domain.MessageType]byte{
		domain.ImageMessage: 'i', domain.StickerMessage: 'i', domain.VideoMessage: 'v', domain.AudioMessage: 'a', domain.DocumentMessage: 'd',
	}
	ticketKinds = map[byte]whatsmeow.MediaType{
		'i': whatsmeow.MediaImage, 'v': whatsmeow.MediaVideo, 'a': whatsmeow.MediaAudio, 'd': whatsmeow.MediaDocument,
	}
)

type remoteFile interface {
	whatsmeow.DownloadableMessage
	GetFileLength() uint64
}

// fileOf is nil for an attachment that could be neither fetched nor verified.
// A key without a path will do, because the phone can be asked to upload again.
func fileOf(kind domain.MessageType, m remoteFile) *domain.File {
	if len(m.GetFileSHA256()) != sha256.Size || m.GetDirectPath() == "" && len(m.GetMediaKey()) == 0 {
		return nil
	}
	fields := encode(&waE2E.DocumentMessage{
		DirectPath:    new(m.GetDirectPath()),
		MediaKey:      m.GetMediaKey(),
		FileSHA256:    m.GetFileSHA256(),
		FileEncSHA256: m.GetFileEncSHA256(),
		FileLength:    new(m.GetFileLength()),
	})
	return &domain.File{SHA256: m.GetFileSHA256(), Ticket: append([]byte{ticketLetters[kind]}, fields...)}
}

type download struct {
	remoteFile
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
	if _, err := Downloadable(ticket); err != nil {
		return nil, err
	}
	var fields waE2E.DocumentMessage
	err := proto.Unmarshal(ticket[1:], &fields)
	fields.DirectPath = &path
	return append([]byte{ticket[0]}, encode(&fields)...), err
}

// Ticket is the [domain.File.Ticket] of a file that this device has uploaded.
func Ticket(kind domain.MessageType, u whatsmeow.UploadResponse) []byte {
	return fileOf(kind, &waE2E.DocumentMessage{
		DirectPath: &u.DirectPath, MediaKey: u.MediaKey, FileSHA256: u.FileSHA256, FileEncSHA256: u.FileEncSHA256, FileLength: &u.FileLength,
	}).Ticket
}
