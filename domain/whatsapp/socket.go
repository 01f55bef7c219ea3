package whatsapp

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/types/events"
)

// closeTimeout is ample for whatsmeow to close a socket whose context has ended. It does not always say that it has.
const closeTimeout = 250 * time.Millisecond

// socket opens and closes a client's websocket, working around two faults of whatsmeow's.
type socket struct {
	client *whatsmeow.Client
	opened atomic.Bool
	closed chan struct{}
}

// newSocket must be called before other handlers are added, which could keep events from it.
func newSocket(client *whatsmeow.Client) *socket {
	s := &socket{client: client, closed: make(chan struct{})}
	announce := sync.OnceFunc(func() { close(s.closed) })
	client.AddEventHandler(func(event any) {
		if _, ok := event.(*events.Disconnected); ok {
			announce()
		}
	})
	return s
}

// dial returns when ctx ends at the latest. whatsmeow waits up to 20 s for the answer
// to its handshake whatever ctx says, and holds the lock that Disconnect needs.
func (s *socket) dial(ctx context.Context) error {
	outcome := make(chan error)
	go func() {
		select {
		case outcome <- s.client.ConnectContext(ctx):
		case <-ctx.Done():
			s.disconnect()
		}
	}()
	select {
	case err := <-outcome:
		s.opened.Store(err == nil)
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// close must be called after dial has returned and its context has ended.
func (s *socket) close() {
	if s.opened.Load() {
		s.disconnect()
	}
}

// disconnect frees the requests that wait for a reconnection. It lets whatsmeow close
// the socket first, because doing both at once is a data race inside whatsmeow.
func (s *socket) disconnect() {
	select {
	case <-s.closed:
	case <-time.After(closeTimeout):
	}
	s.client.Disconnect()
}
