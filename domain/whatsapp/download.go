package whatsapp

import (
	"context"
	"errors"
	"io"
	"net/url"
	"os"
	"slices"

	"go.mau.fi/whatsmeow"

	"wamcp/domain"
	"wamcp/domain/whatsapp/inbound"
)

// encryptionOverhead is the most that padding and the MAC add to a file.
const encryptionOverhead = 16 + 10

var (
	expired = []error{
		whatsmeow.ErrMediaDownloadFailedWith403, whatsmeow.ErrMediaDownloadFailedWith404, whatsmeow.ErrMediaDownloadFailedWith410,
		whatsmeow.ErrNoURLPresent,
	}
	damaged = []error{
		whatsmeow.ErrTooShortFile, whatsmeow.ErrInvalidMediaHMAC,
		whatsmeow.ErrInvalidMediaSHA256, whatsmeow.ErrInvalidMediaEncSHA256, whatsmeow.ErrInvalidUnencryptedMediaSHA256,
	}
	errTooLarge = errors.New("the download outgrew its limit")
)

// ErrExpired means that WhatsApp's servers no longer have a file. See [Session.AskUpload].
var ErrExpired = errors.New("the file has expired")

func isAny(err error, targets []error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

func isUnusable(err error) bool { return isAny(err, expired) || isAny(err, damaged) }

// Download decrypts an attachment of at most limit bytes into file and checks it against its hash.
func (s *Session) Download(ctx context.Context, ticket []byte, file *os.File, limit int64) error {
	source, err := inbound.Downloadable(ticket)
	if err != nil {
		return err
	}
	ctx, cancel := s.bind(ctx)
	defer cancel()
	bounded := &boundedFile{File: file, limit: limit + encryptionOverhead, stop: cancel}
	switch err := s.client.DownloadToFile(ctx, source, bounded); {
	case bounded.exceeded:
		return domain.Errorf(domain.TooLarge, "the download was stopped on passing %d bytes, its stated size or the limit", limit).
			WithHint("Open it on the phone, or ask the sender to send it again.")
	case err == nil:
		return nil
	case isAny(err, expired):
		return ErrExpired
	case isAny(err, damaged):
		return domain.Errorf(domain.MediaUnavailable, "the file does not match what its message says of it").WithHint("Ask the sender to send it again.")
	case s.ctx.Err() != nil:
		return domain.State{Connection: domain.Connecting}.Err()
	default:
		return domain.Errorf(domain.MediaUnavailable, "the download failed: %s", withoutURL(err)).WithHint("Try again in a moment.")
	}
}

// withoutURL leaves out the file's signed address, which net/http puts in its errors.
func withoutURL(err error) string {
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	return redacted(err)
}

// boundedFile refuses to grow past a limit. Not being an *os.File, it also keeps whatsmeow
// from reserving as much disk as the server announces.
type boundedFile struct {
	whatsmeow.File
	limit    int64
	exceeded bool
	// stop keeps whatsmeow from trying its other hosts.
	stop context.CancelFunc
}

func (f *boundedFile) Write(data []byte) (int, error) {
	offset, err := f.Seek(0, io.SeekCurrent)
	if err != nil {
		return 0, err
	}
	if offset+int64(len(data)) > f.limit {
		f.exceeded = true
		f.stop()
		return 0, errTooLarge
	}
	return f.File.Write(data)
}
