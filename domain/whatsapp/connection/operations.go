package connection

import (
	"context"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/whatsapp"
)

const queryTimeout = 10 * time.Second

var lookupOp = define("lookup", func(ctx context.Context, l *leader, spellings []string) (domain.Address, error) {
	session, err := l.online()
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, turnPatience+queryTimeout)
	defer cancel()
	found, err := session.Lookup(ctx, l.pace.lookUp, spellings)
	if err != nil || found.Phone == "" {
		return "", err
	}
	return found.Phone, l.store(ctx, session, domain.Batch{Aliases: []domain.AddressPair{found}, Chats: []domain.ChatUpdate{{Chat: found.Phone}}})
})

// Lookup asks WhatsApp which of some spellings of a number has an account. It returns that
// number as it is registered, which the archive then knows, or "" if there is no account.
func (c *Connection) Lookup(ctx context.Context, spellings []string) (string, error) {
	address, err := lookupOp.whenReady(ctx, c, spellings)
	return address.Phone(), err
}

var profileOp = define("profile", func(ctx context.Context, l *leader, address domain.Address) (whatsapp.Profile, error) {
	session, err := l.online()
	if err != nil {
		return whatsapp.Profile{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, turnPatience+queryTimeout)
	defer cancel()
	return session.Profile(ctx, l.pace.lookUp, address)
})

// ProfileOf asks WhatsApp about a person.
func (c *Connection) ProfileOf(ctx context.Context, address domain.Address) (whatsapp.Profile, error) {
	return profileOp.whenReady(ctx, c, address)
}

var audienceOp = define("audience", func(ctx context.Context, l *leader, _ none) (domain.Audience, error) {
	session, err := l.online()
	if err != nil {
		return domain.Audience{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*queryTimeout)
	defer cancel()
	known, err := archive.Query(ctx, l.archive, archive.Unrestricted, (*archive.Reader).Aliases)
	if err != nil {
		return domain.Audience{}, err
	}
	return session.Audience(ctx, l.pace.lookUp, known)
})

// Audience asks WhatsApp who may see a status now.
func (c *Connection) Audience(ctx context.Context) (domain.Audience, error) {
	return audienceOp.whenReady(ctx, c, none{})
}
