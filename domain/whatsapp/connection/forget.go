package connection

import (
	"context"

	"wamcp/domain"
	"wamcp/domain/whatsapp"
)

// ForgetNames removes a person's names from the key store. It needs no connection.
func (c *Connection) ForgetNames(ctx context.Context, addresses []domain.Address) error {
	return whatsapp.ForgetNames(ctx, c.profile.Keys(), addresses)
}
