package connection

import (
	"context"
	"errors"
	"os"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/locks"
	"wamcp/domain/waits"
)

const (
	statePoll = 20 * time.Millisecond
	// stuckAfter is how long a leader may take to report its state, even on a busy computer.
	stuckAfter = 4 * time.Second
)

// Report is the state of the connection, as any process sees it.
type Report struct {
	domain.State
	// LeaderPID is the process that holds the connection, or 0 if none does.
	LeaderPID int `json:"OwnerPID"`
	// NamesLoaded is set once this connection has stored the address book and the groups.
	NamesLoaded bool
	// Usable is set while live operations can be tried, which may be before catching up.
	Usable bool
}

var reportOp = define("report", func(_ context.Context, l *leader, _ none) (Report, error) {
	state, session := l.current()
	report := Report{State: state, LeaderPID: os.Getpid()}
	if session != nil {
		report.NamesLoaded, report.Usable = session.NamesLoaded(), session.Online()
	}
	if state.Connection == domain.Connected && !report.Usable {
		report.Connection = domain.Connecting
	}
	if report.Connection == domain.Connected && report.Problem == "" && l.device.VersionUnknown() {
		report.Problem = domain.VersionUnknown
	}
	return report, nil
})

// Report returns the current state. It never opens a connection.
func (c *Connection) Report(ctx context.Context) (Report, error) {
	// Whatever the leader stores now, this process would not see it.
	if err := c.cfg.Archive.CheckInPlace(); err != nil {
		return Report{State: *failureState(err)}, nil
	}
	asking, cancel := context.WithTimeout(ctx, stuckAfter)
	defer cancel()
	report, err := reportOp.call(asking, c, none{})
	if err == nil {
		return report, nil
	}
	hung := errors.Is(err, context.DeadlineExceeded)
	stored, err := c.RecordedState(ctx)
	failure := c.lastFailure.Load()
	switch {
	case c.hasKeys() && failure == &otherAccount:
		stored = otherAccount
	case !c.hasKeys(), stored.Connection == domain.Unlinked, isBanInForce(stored):
	case c.cfg.Offline:
		stored = domain.State{Connection: domain.Disconnected, Problem: domain.KeptOffline}
	case hung:
		stored = domain.State{Connection: domain.Disconnected, Problem: domain.LeaderStuck}
	case c.isHeldElsewhere():
		return c.awaitLeader(ctx)
	case failure != nil:
		stored = *failure
	case c.isCandidate.Load():
		stored = domain.State{Connection: domain.Connecting} // this process or another is taking over
	case stored.Connection == "", stored.Connection == domain.Banned:
		stored = domain.State{Connection: domain.Disconnected}
	}
	return Report{State: stored}, err
}

// RecordedState is the state that was last stored, which is empty while all was well. Unlike [Connection.Report], it never waits.
func (c *Connection) RecordedState(ctx context.Context) (domain.State, error) {
	stored, err := archive.Inspect(ctx, c.cfg.Archive, archive.Bookkeeping.State)
	if !c.hasKeys() && stored.Connection != domain.LoggedOut && stored.Connection != domain.Unlinked {
		return unlinked, err
	}
	return stored, err
}

func isBanInForce(state domain.State) bool {
	return state.Connection == domain.Banned && time.Now().Before(state.Until)
}

// Await is Report, after waiting up to timeout for a connection that is being made to catch up.
func (c *Connection) Await(ctx context.Context, timeout time.Duration) (Report, error) {
	for deadline := time.Now().Add(timeout); ; {
		report, err := c.Report(ctx)
		if err != nil || report.Connection != domain.Connecting || time.Now().After(deadline) {
			return report, err
		}
		if !waits.Sleep(ctx, statePoll) {
			return report, ctx.Err()
		}
	}
}

// Ready returns nil when live operations can be tried, waiting a little for a connection being made.
func (c *Connection) Ready(ctx context.Context) error {
	report, err := c.Await(ctx, 8*time.Second)
	if err != nil || report.Usable {
		return err
	}
	if report.Problem == domain.LeaderStuck {
		return report.Explain(domain.Errorf(domain.Offline, "process %d holds the connection to WhatsApp and does not answer", c.RecordedLeaderPID()))
	}
	return report.Err()
}

// isHeldElsewhere reports whether another process has the leader's lock, whether or not it answers.
func (c *Connection) isHeldElsewhere() bool {
	if c.lock.Locked() {
		return false
	}
	held, err := locks.IsHeld(c.cfg.Profile.LeaderLock())
	return held && err == nil // whoever tries to take the lock reports why it cannot be opened
}

// awaitLeader is [Connection.Report] for when another process has the lock and cannot be reached.
// That lasts only a moment if the process is starting, ending or repairing its socket.
func (c *Connection) awaitLeader(ctx context.Context) (Report, error) {
	asking, cancel := context.WithTimeout(ctx, stuckAfter)
	defer cancel()
	for wait := time.Millisecond; waits.Sleep(asking, wait); wait = min(2*wait, statePoll) {
		if report, err := reportOp.call(asking, c, none{}); err == nil {
			return report, nil
		}
		stored, err := archive.Inspect(ctx, c.cfg.Archive, archive.Bookkeeping.State)
		if err != nil {
			return Report{}, err
		}
		// A process that is linking has the lock too, and listens nowhere.
		if stored.Connection == domain.Unlinked {
			return Report{State: stored}, nil
		}
		if !c.isHeldElsewhere() {
			return c.Report(ctx)
		}
	}
	return Report{State: domain.State{Connection: domain.Disconnected, Problem: domain.LeaderUnreachable}}, ctx.Err()
}

// RecordedLeaderPID is the process that last recorded itself as the leader, or 0. Unlike [Report.LeaderPID],
// it needs no answer from that process.
func (c *Connection) RecordedLeaderPID() int { return readLeaderInfo(c.cfg.Profile).PID }

// IsOnlineLeader reports whether this process is the leader and is online.
func (c *Connection) IsOnlineLeader() bool {
	l := c.leader.Load()
	if l == nil {
		return false
	}
	_, err := l.online()
	return err == nil
}
