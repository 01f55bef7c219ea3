package whatsapp

import (
	"context"
	"sync"

	wabin "go.mau.fi/whatsmeow/binary"
)

// lastChecks holds a check for each message being sent, by its ID, to run just before the message is written.
type lastChecks struct{ byID sync.Map }

// failedLastCheck is the cause of a send's context when its last check failed.
type failedLastCheck struct{ error }

// guard registers the check of a message. If the check fails, the returned context ends.
// whatsmeow looks at the context after it has shown the stanza to the tap, and then writes nothing.
func (g *lastChecks) guard(ctx context.Context, id string, allowed func() error) (guarded context.Context, done func()) {
	guarded, cancel := context.WithCancelCause(ctx)
	g.byID.Store(id, func() {
		if err := allowed(); err != nil {
			cancel(failedLastCheck{err})
		}
	})
	return guarded, func() {
		g.byID.Delete(id)
		cancel(nil)
	}
}

// run runs the check of a stanza that is about to be written, if it has one.
func (g *lastChecks) run(stanza *wabin.Node) {
	if stanza.Tag != "message" {
		return
	}
	id, _ := stanza.Attrs["id"].(string)
	if check, found := g.byID.LoadAndDelete(id); found {
		check.(func())()
	}
}
