package whatsapp

import (
	"context"

	"go.mau.fi/whatsmeow"
)

// dial connects a client. Only if it succeeds may the caller disconnect it: whatsmeow waits up to 20 s
// for the answer to its handshake whether or not ctx has ended, and holds the lock that Disconnect needs.
func dial(ctx context.Context, client *whatsmeow.Client) error {
	outcome := make(chan error)
	go func() {
		select {
		case outcome <- client.ConnectContext(ctx):
		case <-ctx.Done():
			client.Disconnect()
		}
	}()
	select {
	case err := <-outcome:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
