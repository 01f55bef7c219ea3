package connection

import (
	"context"
	"errors"
	"time"

	"wamcp/domain"
	"wamcp/domain/archive"
	"wamcp/domain/whatsapp"
)

const queryTimeout = 10 * time.Second

var lookupOp = define("lookup", func(ctx context.Context, o *owner, spellings []string) (domain.Address, error) {
	session, err := o.online()
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, turnPatience+queryTimeout)
	defer cancel()
	found, err := session.Lookup(ctx, o.pace.lookUp, spellings)
	if err != nil || found.Phone == "" {
		return "", err
	}
	return found.Phone, o.store(ctx, session, domain.Batch{Aliases: []domain.Alias{found}, Chats: []domain.ChatUpdate{{Chat: found.Phone}}})
})

// Lookup asks WhatsApp which of some spellings of a number has an account. It returns that
// number as it is registered, which the archive then knows, or "" if there is no account.
func (c *Connection) Lookup(ctx context.Context, spellings []string) (string, error) {
	address, err := lookupOp.whenReady(ctx, c, spellings)
	return address.Phone(), err
}

var profileOp = define("profile", func(ctx context.Context, o *owner, address domain.Address) (whatsapp.Profile, error) {
	session, err := o.online()
	if err != nil {
		return whatsapp.Profile{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, turnPatience+queryTimeout)
	defer cancel()
	return session.Profile(ctx, o.pace.lookUp, address)
})

// ProfileOf asks WhatsApp about a person.
func (c *Connection) ProfileOf(ctx context.Context, address domain.Address) (whatsapp.Profile, error) {
	return profileOp.whenReady(ctx, c, address)
}

var audienceOp = define("audience", func(ctx context.Context, o *owner, _ none) (domain.Audience, error) {
	session, err := o.online()
	if err != nil {
		return domain.Audience{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*queryTimeout)
	defer cancel()
	known, err := archive.Query(ctx, o.Archive, archive.View{}, (*archive.Reader).Aliases)
	if err != nil {
		return domain.Audience{}, err
	}
	return session.Audience(ctx, o.pace.lookUp, known)
})

// Audience asks WhatsApp who may see a status now.
func (c *Connection) Audience(ctx context.Context) (domain.Audience, error) {
	return audienceOp.whenReady(ctx, c, none{})
}

// NewMessageID returns an ID for a message to send.
func NewMessageID() string { return whatsapp.NewMessageID() }

type sending struct {
	Message    domain.Outgoing
	AckTimeout time.Duration
}

var sendOp = define("send", func(ctx context.Context, o *owner, s sending) (domain.Dispatch, error) {
	o.sending.RLock()
	defer o.sending.RUnlock()
	ctx = context.WithoutCancel(ctx)
	session, err := o.online()
	if err == nil {
		err = o.Archive.Hold(ctx, s.Message, time.Now())
	}
	switch {
	case errors.Is(err, archive.ErrAlreadyDispatched):
		return domain.Dispatch{Verdict: domain.InDoubt, Reason: err.Error()}, nil
	case err != nil:
		return domain.Dispatch{Verdict: domain.NotSent, Reason: domain.AsError(err).Message}, nil
	}
	waiting, cancel := context.WithTimeout(ctx, s.AckTimeout)
	defer cancel()
	result := session.Send(waiting, s.Message)
	if err := o.Archive.Resolve(ctx, s.Message.ID, result); err != nil {
		o.Log.Error("a sent message was not archived", "error", err)
	}
	return result, nil
})

// Send makes one attempt to send a message, and sees it through even if ctx ends.
// A message that WhatsApp acknowledges is in the archive when Send returns.
func (c *Connection) Send(ctx context.Context, message domain.Outgoing, ackTimeout time.Duration) domain.Dispatch {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), ackTimeout+queryTimeout/2)
	defer cancel()
	result, err := sendOp.call(ctx, c, sending{message, ackTimeout})
	switch {
	case err == nil:
		return result
	case errors.Is(err, errNoOwner):
		return domain.Dispatch{Verdict: domain.NotSent, Reason: "the connection was lost just before sending"}
	}
	return domain.Dispatch{Verdict: domain.InDoubt, Reason: "the process that holds the connection ended while sending"}
}
