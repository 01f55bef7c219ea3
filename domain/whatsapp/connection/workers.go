package connection

import (
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/whatsapp"
	"wamcp/domain/whatsapp/internal/waits"
)

// followAppState keeps the address book and the marks up to date until the session ends.
func (l *leader) followAppState(session *whatsapp.Session) {
	known, err := archive.Query(session.Context(), l.archive, archive.Unrestricted, (*archive.Reader).StateLogs)
	if err != nil {
		session.End(whatsapp.StorageFailure(err))
		return
	}
	session.FollowAppState(known)
}

// These bound the requests for undecrypted messages, so that one that never comes is not asked for at every login for ever.
const (
	undecryptedMaxAge   = 14 * 24 * time.Hour
	undecryptedMaxCount = 10
)

// requestUndecrypted asks the phone for the messages that earlier sessions could not decrypt.
// whatsmeow asks only when one arrives, at which time the phone may be off.
func (l *leader) requestUndecrypted(session *whatsapp.Session) {
	ctx := session.Context()
	if !waits.For(ctx, session.CaughtUp()) {
		return
	}
	missing, err := archive.Query(ctx, l.archive, archive.Unrestricted, func(r *archive.Reader) []domain.Key {
		return r.Placeholders(time.Now().Add(-undecryptedMaxAge), undecryptedMaxCount)
	})
	if err != nil {
		session.End(whatsapp.StorageFailure(err))
		return
	}
	for _, message := range missing {
		session.AskMessageAgain(message)
	}
}

// timelockTTL is how long an answer about the timelock is trusted. Changes come as notices, and a new answer covers any that was missed.
const timelockTTL = 24 * time.Hour

// timelockQueries only remembers when WhatsApp last answered.
var timelockQueries = limit{name: "timelock"}

// keepTimelock asks once a day whether the account is limited, until the session ends.
func (l *leader) keepTimelock(session *whatsapp.Session) {
	ctx := session.Context()
	waits.For(ctx, session.LoggedIn())
	for ctx.Err() == nil {
		_, asked := l.pace.peek(timelockQueries, time.Now())
		if wait := timelockTTL - time.Since(asked); wait > 0 && !waits.Sleep(ctx, wait) {
			return
		}
		if session.FetchTimelock() {
			l.pace.answered(timelockQueries, time.Now())
		} else {
			waits.Sleep(ctx, longestPause)
		}
	}
}
