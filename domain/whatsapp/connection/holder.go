package connection

import (
	"context"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/locks"
)

// isHeldElsewhere reports whether another process has the owner's lock, whether or not it answers.
func (c *Connection) isHeldElsewhere() bool {
	if c.lock.Locked() {
		return false
	}
	held, err := locks.IsHeld(c.profile.OwnerLock())
	return held && err == nil // whoever tries to take the lock reports why it cannot be opened
}

// awaitHolder is [Connection.Report] for when another process has the lock and cannot be reached.
// That passes at once if it is starting, ending or mending its socket.
func (c *Connection) awaitHolder(ctx context.Context) (Report, error) {
	asking, cancel := context.WithTimeout(ctx, stuckAfter)
	defer cancel()
	for wait := time.Millisecond; sleep(asking, wait); wait = min(2*wait, statePoll) {
		if report, err := reportOp.call(asking, c, none{}); err == nil {
			return report, nil
		}
		kept, err := archive.Query(ctx, c.archive, archive.Unrestricted, (*archive.Reader).State)
		if err != nil {
			return Report{}, err
		}
		// A process that is linking has the lock too, and listens nowhere.
		if kept.Connection == domain.Unlinked {
			return Report{State: kept}, nil
		}
		if !c.isHeldElsewhere() {
			return c.Report(ctx)
		}
	}
	unreachable := domain.State{Connection: domain.Disconnected, Problem: domain.LeaderUnreachable}
	return Report{State: unreachable}, ctx.Err()
}

// RecordedLeaderPID is the process that last said that it holds the connection, or 0. Unlike [Report.LeaderPID],
// it needs no answer from that process.
func (c *Connection) RecordedLeaderPID() int { return readCard(c.profile).PID }
