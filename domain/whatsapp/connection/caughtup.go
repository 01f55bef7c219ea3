package connection

import (
	"context"
	"errors"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/waits"
	"wamcp/domain/whatsapp"
)

const (
	heartbeat      = time.Second
	beatsPerRecord = 30
	// sleepGap between two heartbeats means that the computer slept for longer than a socket survives.
	sleepGap = 45 * time.Second
	// lastRecordTimeout bounds what the end of a session waits for the archive.
	lastRecordTimeout = 2 * time.Second
)

// recordCaughtUp records, until the session ends, how far the archive is known to be caught up.
func (l *leader) recordCaughtUp(ctx context.Context, session *whatsapp.Session, dialled time.Time) (caughtUp bool) {
	if !waits.For(ctx, session.CaughtUp()) {
		return false
	}
	// The end of a long queue can overtake the last few stanzas in it.
	session.AwaitStored(ctx, heartbeat)
	// The queue that has just been stored held all that came before the login.
	dialled = session.TimeAt(dialled)
	err := errors.Join(l.Archive.CaughtUp(ctx, dialled), l.Archive.SetState(ctx, domain.State{}))
	if err == nil {
		l.setState(domain.State{Connection: domain.Connected})
	}
	record := func(ctx context.Context) error {
		if stored := session.StoredUpTo(); stored.After(dialled) {
			return l.Archive.CaughtUp(ctx, stored)
		}
		return nil
	}
	for beat := 1; err == nil; beat++ {
		// Times lose their monotonic reading here: only the wall clock shows that the computer has slept.
		before := time.Now().Round(0)
		if !waits.Sleep(ctx, heartbeat) {
			break
		}
		if time.Since(before) > sleepGap {
			session.End(whatsapp.Dropped(errors.New("the computer was asleep")))
			break
		}
		err = l.Archive.CheckInPlace()
		if err == nil && beat%beatsPerRecord == 0 {
			session.AwaitStored(ctx, heartbeat)
			err = record(ctx)
		}
	}
	if err != nil && ctx.Err() == nil {
		session.End(whatsapp.StorageFailure(err))
		return true
	}
	ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastRecordTimeout)
	defer cancel()
	if err := record(ending); err != nil {
		l.Log.Warn("the end of the connection was not recorded", "error", err)
	}
	return true
}

// Intake is how far the connection has stored what WhatsApp sent.
type Intake struct {
	// Current is set when all that WhatsApp had at the time of the question is stored.
	Current bool
	// StoredUpTo is by WhatsApp's clock, and may be later than what the archive has on record. It is zero with no connection.
	StoredUpTo time.Time
}

// Wait says how long a caller waits for what WhatsApp has sent to be stored.
type Wait struct {
	Timeout time.Duration `json:"Patience"`
	// InFirstSync also waits while the first sync keeps the writer busy, which would hold up every call for seconds.
	InFirstSync bool
}

var intakeOp = define("intake", func(ctx context.Context, l *leader, wait Wait) (Intake, error) {
	state, session := l.current()
	if session == nil || state.Connection != domain.Connected {
		return Intake{}, nil
	}
	if !wait.InFirstSync && l.storingHistory.Load() {
		pending, err := archive.Inspect(ctx, l.Archive, archive.Bookkeeping.AwaitsFirstSync)
		if err != nil || pending {
			return Intake{StoredUpTo: session.StoredUpTo()}, err
		}
	}
	current := session.AwaitStored(ctx, wait.Timeout)
	return Intake{Current: current, StoredUpTo: session.StoredUpTo()}, nil
})

// Intake waits for what WhatsApp has sent to be stored. It is zero if the leader does not answer.
func (c *Connection) Intake(ctx context.Context, wait Wait) Intake {
	ctx, cancel := context.WithTimeout(ctx, wait.Timeout+stuckAfter)
	defer cancel()
	intake, err := intakeOp.call(ctx, c, wait)
	if err != nil {
		return Intake{}
	}
	return intake
}
