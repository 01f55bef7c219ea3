package whatsapp

import (
	"context"
	"sync"

	wabin "go.mau.fi/whatsmeow/binary"
)

// gates holds a last check for each message being sent, by its ID.
type gates struct{ open sync.Map }

// refusedAtGate is the cause of a send's context when its last check failed.
type refusedAtGate struct{ error }

// guard has allowed called just before the message with an ID is written, and ends the context that it returns
// if that fails. whatsmeow looks at the context after it has shown the stanza to the tap, and then writes nothing.
func (g *gates) guard(ctx context.Context, id string, allowed func() error) (guarded context.Context, done func()) {
	guarded, cancel := context.WithCancelCause(ctx)
	g.open.Store(id, func() {
		if err := allowed(); err != nil {
			cancel(refusedAtGate{err})
		}
	})
	return guarded, func() {
		g.open.Delete(id)
		cancel(nil)
	}
}

// pass runs the check of a stanza that is about to be written, if it has one.
func (g *gates) pass(stanza *wabin.Node) {
	if stanza.Tag != "message" {
		return
	}
	id, _ := stanza.Attrs["id"].(string)
	if check, found := g.open.LoadAndDelete(id); found {
		check.(func())()
	}
}
