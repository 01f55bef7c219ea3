package inbound

import (
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain"
)

func (b *builder) timelock(e *events.NotifyAccountReachoutTimelock) {
	b.Timelock = &domain.Timelock{Active: e.IsActive, At: orNow(e.Mex.Timestamp)}
	// JSON cannot hold a later year, so such an end would fail the batch.
	if end := e.TimeEnforcementEnds.Time; end.Unix() > 0 && end.Year() < 9999 {
		b.Timelock.Until = end
	}
}
