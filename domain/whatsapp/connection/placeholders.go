package connection

import (
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/whatsapp"
)

// Bounds on asking again, so that what will never come does not cost the phone a request at every login for ever.
const (
	askAgainFor  = 14 * 24 * time.Hour
	askAgainMost = 10
)

// askAgain asks the phone for the messages that earlier sessions could not decrypt.
// whatsmeow asks only when one arrives, at which time the phone may be off.
func (l *leader) askAgain(session *whatsapp.Session) {
	ctx := session.Context()
	if !waitFor(ctx, session.CaughtUp()) {
		return
	}
	missing, err := archive.Query(ctx, l.archive, archive.Unrestricted, func(r *archive.Reader) []domain.Key {
		return r.Placeholders(time.Now().Add(-askAgainFor), askAgainMost)
	})
	if err != nil {
		session.End(whatsapp.StorageFailure(err))
		return
	}
	for _, message := range missing {
		session.AskAgain(message)
	}
}
