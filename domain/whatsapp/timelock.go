package whatsapp

import (
	"encoding/json"
	"time"

	"go.mau.fi/whatsmeow/types/events"
)

const (
	// timelockQuery is the ID of WhatsApp Web's query. whatsmeow has only the notice of a change.
	timelockQuery = "23983697327930364"
	// clockSlack backdates an answer, so that a notice sent at the same time wins, though that is dated by WhatsApp's clock.
	clockSlack = time.Minute
)

// FetchTimelock stores whether a timelock is in force, and reports whether it could. No notice tells of one that began before the link.
func (s *Session) FetchTimelock() (stored bool) {
	var answer struct {
		Lock *events.NotifyAccountReachoutTimelock `json:"xwa2_fetch_account_reachout_timelock"`
	}
	asked := time.Now()
	data, err := internalsOf(s.client).SendMexIQ(s.ctx, timelockQuery, struct{}{})
	if err == nil {
		err = json.Unmarshal(data, &answer)
	}
	switch {
	case err != nil:
		s.logFailure("the timelock was not fetched", err)
		return false
	case answer.Lock == nil:
		return false
	}
	answer.Lock.Mex.Timestamp = asked.Add(-clockSlack)
	s.whileOpen(func() { stored = s.store(s.reader.Event(s.ctx, answer.Lock)) })
	return stored
}
