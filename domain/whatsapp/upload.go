package whatsapp

import (
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"go.mau.fi/whatsmeow/proto/waE2E"

	"wamcp/domain"
	"wamcp/domain/whatsapp/inbound"
)

// Upload gives WhatsApp an encrypted copy of a file, which reaches nobody until a message carries its key.
func (s *Session) Upload(ctx context.Context, file domain.OutgoingFile, content io.Reader) (domain.Upload, error) {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	stored, err := s.client.UploadReader(ctx, content, nil, inbound.MediaType(file.Type))
	if err == nil && !bytes.Equal(stored.FileSHA256, file.SHA256) {
		err = errors.New("the file has changed since the preview")
	}
	if err != nil {
		return domain.Upload{}, domain.Errorf(domain.MediaUnavailable, "the upload failed: %s", redacted(err)).
			WithHint("Nothing was sent, and the action is still pending. Confirm it again in a moment.")
	}
	return domain.Upload{URL: stored.URL, Ticket: inbound.Ticket(file.Type, stored)}, nil
}

func fileMessage(f *domain.OutgoingFile, caption *string, info *waE2E.ContextInfo) (*waE2E.Message, error) {
	if f.Upload == nil {
		return nil, errors.New("the file was not uploaded")
	}
	stored, err := inbound.Downloadable(f.Upload.Ticket)
	if err != nil {
		return nil, err
	}
	url := &f.Upload.URL
	path := new(stored.GetDirectPath())
	key := stored.GetMediaKey()
	sealed := stored.GetFileEncSHA256()
	size, now := new(uint64(f.Bytes)), new(time.Now().Unix())
	switch f.Type {
	case domain.ImageMessage:
		return &waE2E.Message{ImageMessage: &waE2E.ImageMessage{
			Caption: caption, Width: optionalSize(f.Width), Height: optionalSize(f.Height), JPEGThumbnail: f.Thumbnail, ContextInfo: info,
			URL: url, DirectPath: path, MediaKey: key, MediaKeyTimestamp: now, FileEncSHA256: sealed, FileSHA256: f.SHA256, FileLength: size, Mimetype: &f.Mime,
		}}, nil
	case domain.StickerMessage:
		return &waE2E.Message{StickerMessage: &waE2E.StickerMessage{
			ContextInfo: info,
			URL:         url, DirectPath: path, MediaKey: key, MediaKeyTimestamp: now, FileEncSHA256: sealed, FileSHA256: f.SHA256, FileLength: size, Mimetype: &f.Mime,
		}}, nil
	case domain.VideoMessage:
		return &waE2E.Message{VideoMessage: &waE2E.VideoMessage{
			Caption: caption, Seconds: optionalSize(f.Seconds), Width: optionalSize(f.Width), Height: optionalSize(f.Height), JPEGThumbnail: f.Thumbnail, ContextInfo: info,
			URL: url, DirectPath: path, MediaKey: key, MediaKeyTimestamp: now, FileEncSHA256: sealed, FileSHA256: f.SHA256, FileLength: size, Mimetype: &f.Mime,
		}}, nil
	case domain.AudioMessage:
		return &waE2E.Message{AudioMessage: &waE2E.AudioMessage{
			PTT: &f.Voice, Seconds: optionalSize(f.Seconds), Waveform: f.Waveform, ContextInfo: info,
			URL: url, DirectPath: path, MediaKey: key, MediaKeyTimestamp: now, FileEncSHA256: sealed, FileSHA256: f.SHA256, FileLength: size, Mimetype: &f.Mime,
		}}, nil
	default:
		return &waE2E.Message{DocumentMessage: &waE2E.DocumentMessage{
			Caption: caption, FileName: &f.Name, Title: &f.Name, ContextInfo: info,
			URL: url, DirectPath: path, MediaKey: key, MediaKeyTimestamp: now, FileEncSHA256: sealed, FileSHA256: f.SHA256, FileLength: size, Mimetype: &f.Mime,
		}}, nil
	}
}

// optionalSize is nil for a measure that is unknown.
func optionalSize(measure int) *uint32 {
	if measure <= 0 {
		return nil
	}
	return new(uint32(measure))
}
