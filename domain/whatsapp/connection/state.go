package connection

import (
	"context"
	"errors"
	"os"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

const (
	statePoll = 20 * time.Millisecond
	// stuckAfter is how long an owner may take to tell its state, also on a busy computer.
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
	l.mu.Lock()
	state, session := l.state, l.session
	l.mu.Unlock()
	report := Report{State: state, LeaderPID: os.Getpid()}
	if session != nil {
		report.NamesLoaded, report.Usable = session.NamesLoaded(), session.Online()
	}
	if state.Connection == domain.Connected && !report.Usable {
		report.Connection = domain.Connecting
	}
	report.State = l.withVersion(report.State)
	return report, nil
})

// Report tells the state as it is now. It never opens a connection.
func (c *Connection) Report(ctx context.Context) (Report, error) {
	// Whatever the owner stores now, this process would not see it.
	if err := c.archive.CheckInPlace(); err != nil {
		return Report{State: *troubleOf(err)}, nil
	}
	asking, cancel := context.WithTimeout(ctx, stuckAfter)
	defer cancel()
	report, err := reportOp.call(asking, c, none{})
	if err == nil {
		return report, nil
	}
	hung := errors.Is(err, context.DeadlineExceeded)
	kept, err := archive.Query(ctx, c.archive, archive.Unrestricted, (*archive.Reader).State)
	switch trouble := c.trouble.Load(); {
	case !c.hasKeys() && kept.Connection != domain.LoggedOut && kept.Connection != domain.Unlinked:
		kept = domain.State{Connection: domain.Unlinked}
	case c.hasKeys() && trouble == &otherAccount:
		kept = otherAccount
	case !c.hasKeys(), kept.Connection == domain.Unlinked, isBanInForce(kept):
	case c.offline:
		kept = domain.State{Connection: domain.Disconnected, Problem: domain.KeptOffline}
	case hung:
		kept = domain.State{Connection: domain.Disconnected, Problem: domain.LeaderStuck}
	case c.isHeldElsewhere():
		return c.awaitHolder(ctx)
	case trouble != nil:
		kept = *trouble
	case c.isCandidate.Load():
		kept = domain.State{Connection: domain.Connecting} // this process or another is taking over
	case kept.Connection == "", kept.Connection == domain.Banned:
		kept = domain.State{Connection: domain.Disconnected}
	}
	return Report{State: kept}, err
}

func isBanInForce(state domain.State) bool {
	return state.Connection == domain.Banned && time.Now().Before(state.Until)
}

// Await gives a connection that is being made up to patience to catch up, and then reports.
func (c *Connection) Await(ctx context.Context, patience time.Duration) (Report, error) {
	for deadline := time.Now().Add(patience); ; {
		report, err := c.Report(ctx)
		if err != nil || report.Connection != domain.Connecting || time.Now().After(deadline) {
			return report, err
		}
		if !sleep(ctx, statePoll) {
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
