package whatsapp

import (
	"context"
	"time"

	"go.mau.fi/whatsmeow"
)

// dial connects a client. Only if it succeeds may the caller hang up: whatsmeow waits up to 20 s
// for the answer to its handshake whether or not ctx has ended, and holds the lock that Disconnect needs.
func dial(ctx context.Context, client *whatsmeow.Client) error {
	outcome := make(chan error)
	go func() {
		select {
		case outcome <- client.ConnectContext(ctx):
		case <-ctx.Done():
			hangUp(client)
		}
	}()
	select {
	case err := <-outcome:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// hangUp returns once the socket of a client whose context has ended is closed. whatsmeow closes it by itself
// at once unless a frame was coming in, and Disconnect at that same moment is a data race inside whatsmeow.
func hangUp(client *whatsmeow.Client) {
	for giveUp := time.Now().Add(20 * time.Millisecond); client.IsConnected(); time.Sleep(time.Millisecond) {
		if time.Now().After(giveUp) {
			client.Disconnect()
		}
	}
}
