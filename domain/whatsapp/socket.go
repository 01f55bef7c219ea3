package whatsapp

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/types/events"
)

// closingTime is ample for whatsmeow to close a socket whose context has ended. It does not always say that it has.
const closingTime = 250 * time.Millisecond

// line opens and closes a client's socket, around two traps of whatsmeow.
type line struct {
	client *whatsmeow.Client
	opened atomic.Bool
	closed chan struct{}
}

// newLine comes before the client's other handlers, which could keep events from it.
func newLine(client *whatsmeow.Client) *line {
	l := &line{client: client, closed: make(chan struct{})}
	announce := sync.OnceFunc(func() { close(l.closed) })
	client.AddEventHandler(func(event any) {
		if _, ok := event.(*events.Disconnected); ok {
			announce()
		}
	})
	return l
}

// dial returns when ctx ends at the latest. whatsmeow waits up to 20 s for the answer
// to its handshake whatever ctx says, and holds the lock that Disconnect needs.
func (l *line) dial(ctx context.Context) error {
	outcome := make(chan error)
	go func() {
		select {
		case outcome <- l.client.ConnectContext(ctx):
		case <-ctx.Done():
			l.disconnect()
		}
	}()
	select {
	case err := <-outcome:
		l.opened.Store(err == nil)
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// hangUp is for when dial has returned and its context has ended.
func (l *line) hangUp() {
	if l.opened.Load() {
		l.disconnect()
	}
}

// disconnect frees the requests that wait for a reconnection. It lets whatsmeow close
// the socket first, because doing both at once is a data race inside whatsmeow.
func (l *line) disconnect() {
	select {
	case <-l.closed:
	case <-time.After(closingTime):
	}
	l.client.Disconnect()
}
