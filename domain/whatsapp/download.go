package whatsapp

import (
	"context"
	"errors"
	"io"
	"net/url"
	"os"
	"slices"
	"time"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/proto/waMmsRetry"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain"
	"wamcp/domain/waits"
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
		inbound.ErrMalformed, whatsmeow.ErrTooShortFile, whatsmeow.ErrInvalidMediaHMAC,
		whatsmeow.ErrInvalidMediaSHA256, whatsmeow.ErrInvalidMediaEncSHA256, whatsmeow.ErrInvalidUnencryptedMediaSHA256,
	}
	errTooLarge = errors.New("the download outgrew its limit")
)

// ErrExpired means that WhatsApp's servers no longer have a file. See [Session.AskUpload].
var ErrExpired = errors.New("the file has expired")

func isAny(err error, targets []error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

// markUnusable adds [ErrUnusable] to the error of a download that would fail again.
func markUnusable(err error) error {
	if isAny(err, expired) || isAny(err, damaged) {
		return errors.Join(ErrUnusable, err)
	}
	return err
}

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
		if request, ok := errors.AsType[*url.Error](err); ok {
			err = request.Err // without the file's signed address
		}
		return domain.Errorf(domain.MediaUnavailable, "the download failed: %s", redacted(err)).WithHint("Try again in a moment.")
	}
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

// AskUpload asks the phone to upload an expired file again, and returns the ticket with its new place.
// The phone may know the message under any of its keys, which are tried in turn within timeout.
func (s *Session) AskUpload(ctx context.Context, ticket []byte, origins []domain.PhoneKey, timeout time.Duration) ([]byte, error) {
	source, err := inbound.Downloadable(ticket)
	if err != nil {
		return nil, err
	}
	// A channel's files have no key, and are not on the phone.
	if len(source.GetMediaKey()) == 0 || len(origins) == 0 {
		return nil, errGone()
	}
	answers := make(chan *events.MediaRetry, len(origins))
	s.uploads.Store(answers, origins[0].ID)
	defer s.uploads.Delete(answers)

	var failure error = domain.Errorf(domain.MediaUnavailable, "the file has expired at WhatsApp, and the phone did not answer a request to upload it again").
		WithHint("Open WhatsApp on the phone, with the internet on, and try again.")
	for _, origin := range origins {
		if err := s.requestUpload(ctx, origin, source.GetMediaKey()); err != nil {
			return nil, err
		}
		select {
		case answer := <-answers:
			var path string
			if path, failure = uploadedTo(answer, source.GetMediaKey()); failure == nil {
				return inbound.Relocate(ticket, path)
			}
		case <-time.After(timeout / time.Duration(len(origins))):
		case <-s.ctx.Done():
			return nil, domain.State{Connection: domain.Connecting}.Err()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return nil, failure
}

func (s *Session) requestUpload(ctx context.Context, origin domain.PhoneKey, mediaKey []byte) (err error) {
	message := types.MessageInfo{ID: origin.ID, MessageSource: types.MessageSource{IsFromMe: origin.FromMe, IsGroup: origin.Sender != ""}}
	if message.Chat, err = jidOf(origin.Chat); err != nil {
		return err
	}
	if message.IsGroup {
		if message.Sender, err = jidOf(origin.Sender); err != nil {
			return err
		}
	}
	return unreachable(s.client.SendMediaRetryReceipt(ctx, &message, mediaKey))
}

func uploadedTo(answer *events.MediaRetry, mediaKey []byte) (path string, err error) {
	note, err := whatsmeow.DecryptMediaRetryNotification(answer, mediaKey)
	switch {
	case errors.Is(err, whatsmeow.ErrMediaNotAvailableOnPhone), note.GetResult() == waMmsRetry.MediaRetryNotification_NOT_FOUND:
		return "", errGone()
	case note.GetResult() == waMmsRetry.MediaRetryNotification_SUCCESS && note.GetDirectPath() != "":
		return note.GetDirectPath(), nil
	}
	return "", domain.Errorf(domain.MediaUnavailable, "the file has expired at WhatsApp, and the phone failed to upload it again").
		WithHint("Open the file on the phone, and try again.")
}

func errGone() error {
	return domain.Errorf(domain.MediaUnavailable, "the file is gone: it has expired at WhatsApp, and the phone no longer has it").
		WithHint(domain.FileGoneHint)
}

// uploadAnswered hands the phone's answer to those who wait for it.
func (s *Session) uploadAnswered(answer *events.MediaRetry) {
	for waiter, id := range s.uploads.Range {
		if id == answer.MessageID {
			waits.Offer(waiter.(chan *events.MediaRetry), answer)
		}
	}
}
