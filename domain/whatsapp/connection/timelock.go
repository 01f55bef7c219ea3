package connection

import (
	"time"

	"wamcp/domain/whatsapp"
)

// timelockLife is how long an answer about the timelock is trusted. Changes come as notices, and a new answer mends any that was missed.
const timelockLife = 24 * time.Hour

// timelockQueries only remembers when WhatsApp last answered.
var timelockQueries = limit{name: "timelock"}

// keepTimelock asks once a day whether the account is limited, until the session ends.
func (l *leader) keepTimelock(session *whatsapp.Session) {
	ctx := session.Context()
	waitFor(ctx, session.LoggedIn())
	for ctx.Err() == nil {
		_, asked := l.pace.peek(timelockQueries, time.Now())
		if wait := timelockLife - time.Since(asked); wait > 0 && !sleep(ctx, wait) {
			return
		}
		if session.FetchTimelock() {
			l.pace.answered(timelockQueries, time.Now())
		} else {
			sleep(ctx, longestPause)
		}
	}
}
