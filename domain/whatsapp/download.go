package whatsapp

import (
	"context"
	"errors"
	"os"
	"slices"

	"go.mau.fi/whatsmeow"

	"wamcp/domain"
	"wamcp/domain/whatsapp/inbound"
)

var (
	expired = []error{whatsmeow.ErrMediaDownloadFailedWith403, whatsmeow.ErrMediaDownloadFailedWith404, whatsmeow.ErrMediaDownloadFailedWith410}
	damaged = []error{
		whatsmeow.ErrNoURLPresent, whatsmeow.ErrTooShortFile, whatsmeow.ErrInvalidMediaHMAC,
		whatsmeow.ErrInvalidMediaSHA256, whatsmeow.ErrInvalidMediaEncSHA256,
	}
)

func isAny(err error, targets []error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

func isUnusable(err error) bool { return isAny(err, expired) || isAny(err, damaged) }

// Download decrypts an attachment into file and checks it against its hash.
func (s *Session) Download(ctx context.Context, ticket []byte, file *os.File) error {
	source, err := inbound.Downloadable(ticket)
	if err != nil {
		return err
	}
	ctx, cancel := s.within(ctx)
	defer cancel()
	switch err := s.client.DownloadToFile(ctx, source, file); {
	case err == nil:
		return nil
	case isAny(err, expired):
		return domain.Errorf(domain.MediaUnavailable, "WhatsApp's servers no longer have this file").
			WithHint("Files expire after some days. It can still be opened on the phone, or the sender can send it again.")
	case isAny(err, damaged):
		return domain.Errorf(domain.MediaUnavailable, "the file does not match what its message says of it").WithHint("Ask the sender to send it again.")
	default:
		return domain.Errorf(domain.MediaUnavailable, "the download failed: %s", domain.Redact(err.Error())).WithHint("Try again in a moment.")
	}
}
