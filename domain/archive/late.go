package archive

import (
	"slices"
	"time"

	"wamcp/domain"
)

// How long after a message phones accept a change to it. They offer an edit for 15 minutes and a
// deletion for two days, and allow the rest for delays on the way.
const (
	editWindow   = 20 * time.Minute
	revokeWindow = 60 * time.Hour
)

// isLate reports whether c is an edit or a deletion that phones ignore. It goes by the times that
// WhatsApp's server gave to both, so neither the order nor the time of their arrival matters.
func (t *txn) isLate(m *row, c change) bool {
	var window time.Duration
	switch c.kind {
	case domain.ChangeEdit, domain.ChangeStream:
		window = editWindow
	case domain.ChangeRevoke:
		window = revokeWindow
	default:
		return false
	}
	// What history says has no time, and so is never late: the phone has accepted it. What an earlier
	// release applied cannot be undone. A channel's posts are kept by the server, which decides for itself.
	return c.waiting && m.isOlderThan(window, c.at/1000) && t.party(m.chat).kind != domain.ChannelChat
}

// isOlderThan reports whether m had passed an age at a second.
func (m *row) isOlderThan(age time.Duration, second int64) bool {
	return second-secondOf(m.key) > int64(age.Seconds())
}

// attempts lists the changes to m that failed only for being late, oldest first.
func (r *Reader) attempts(m *row, changes []change) (all []domain.Attempt) {
	for _, c := range changes {
		if !r.isLate(m, c) || !r.hasRight(m, c) || isConfirmed(m, c, changes) {
			continue
		}
		actor := r.showPerson(r.party(c.actor))
		attempt := domain.Attempt{Kind: domain.EditAttempt, Time: r.time(c.at / 1000), Sender: actor.Name, SenderID: actor.ID}
		if c.kind == domain.ChangeRevoke {
			attempt.Kind = domain.RevokeAttempt
		} else if !r.extraOf(m).ViewOnce {
			attempt.Text = r.showText(c.value)
		}
		// One change is stored twice if it came under both of a person's addresses.
		if !slices.Contains(all, attempt) {
			all = append(all, attempt)
		}
	}
	return all
}

// isConfirmed reports whether what a late change asked for has happened all the same.
func isConfirmed(m *row, late change, changes []change) bool {
	if late.kind == domain.ChangeRevoke {
		return m.flags.has(flagDeleted)
	}
	return slices.ContainsFunc(changes, func(c change) bool {
		return c.kind == domain.ChangeEdit && c.at == 0 && c.value == late.value
	})
}
