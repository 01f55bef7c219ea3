package whatsapp

import (
	"context"
	"errors"
	"time"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/proto/waMmsRetry"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain"
	"wamcp/domain/whatsapp/inbound"
)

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
	if err := s.client.SendMediaRetryReceipt(ctx, &message, mediaKey); err != nil {
		return unreachable(err)
	}
	return nil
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
		WithHint("Trying again will not help. Only the sender can send it again.")
}

// uploadAnswered hands the phone's answer to those who wait for it.
func (s *Session) uploadAnswered(answer *events.MediaRetry) {
	for waiter, id := range s.uploads.Range {
		if id == answer.MessageID {
			select {
			case waiter.(chan *events.MediaRetry) <- answer:
			default:
			}
		}
	}
}
