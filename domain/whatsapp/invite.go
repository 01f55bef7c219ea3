package whatsapp

import (
	"context"
	"errors"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
	"wamcp/domain/whatsapp/inbound"
)

// Channel looks up the channel that an invitation's code leads to, and returns what to store of it.
func (s *Session) Channel(ctx context.Context, code string) (domain.Address, domain.Batch, error) {
	ctx, cancel := s.within(ctx)
	defer cancel()
	channel, err := s.client.GetNewsletterInfoWithInvite(ctx, code)
	_, refused := errors.AsType[types.GraphQLErrors](err)
	switch {
	case refused, errors.Is(err, whatsmeow.ErrIQNotFound), err == nil && (channel == nil || channel.ID.Server != types.NewsletterServer):
		return "", domain.Batch{}, domain.Errorf(domain.NotFound, "no channel has that link").WithHint("Copy the whole link from the channel's page.")
	case err != nil:
		return "", domain.Batch{}, unreachable(err)
	}
	return inbound.Address(channel.ID), s.reader.Channels(channel), nil
}
