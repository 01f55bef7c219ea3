package connection

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"wamcp/domain"
	"wamcp/domain/settings"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
	"wamcp/domain/store/sqlite"
	"wamcp/domain/whatsapp"
	"wamcp/domain/whatsapp/internal/waits"
)

// steady is how long a session must last for the next retry to come quickly again.
const steady = 30 * time.Second

// leader holds the connection for all processes.
type leader struct {
	profile profile.Profile
	archive *archive.Archive
	log     *slog.Logger
	admit   Admit
	device  *whatsapp.Device

	inboxRules func(settings.Inbox) archive.InboxRules
	// blobs wakes the worker that downloads history.
	blobs chan struct{}
	asks  asks
	pace  *pacer
	// bundles wakes the worker that downloads the history that groups share.
	bundles chan struct{}
	// storingHistory is set while downloaded pieces of history follow one another into the archive.
	storingHistory atomic.Bool
	// resign ends ownership. With errUnlinked as the cause, it also drops the keys.
	resign context.CancelCauseFunc
	// sending is held for reading by each send, which the end of ownership waits for.
	sending sync.RWMutex

	mu      sync.Mutex
	state   domain.State
	session *whatsapp.Session
}

var errUnlinked = errors.New("unlinked")

// own connects and stays connected until ctx ends or the device is unlinked. The lock is held.
func (c *Connection) lead(ctx context.Context, admit Admit) error {
	if !c.hasKeys() {
		return nil
	}
	device, err := c.openDevice(ctx)
	if err != nil {
		return err
	}
	l := &leader{
		profile: c.profile, archive: c.archive, log: c.log, admit: admit, device: device, inboxRules: c.inboxRules,
		blobs: make(chan struct{}, 1), bundles: make(chan struct{}, 1), asks: asks{turn: make(chan struct{}, 1)}, pace: newPacer(c.profile.Pace(), c.log),
		state: domain.State{Connection: domain.Connecting},
	}
	err = c.serveAs(ctx, l)
	closed := device.Close()
	if errors.Is(err, errUnlinked) {
		return sqlite.Remove(c.profile.Keys())
	}
	return errors.Join(err, closed)
}

func (c *Connection) serveAs(ctx context.Context, l *leader) error {
	identity, err := l.device.Identity(ctx)
	if err != nil {
		return err
	}
	if identity == nil {
		return errUnlinked // left by a pairing that did not finish
	}
	if err := c.recordLink(ctx, identity); err != nil {
		return err
	}
	tenure, resign := context.WithCancelCause(context.WithoutCancel(ctx))
	l.resign = resign
	defer context.AfterFunc(ctx, func() {
		l.sending.Lock()
		defer l.sending.Unlock()
		resign(nil)
	})()
	stopRelay := listen(l)
	defer stopRelay()
	c.trouble.Store(nil)
	c.leader.Store(l)
	defer c.leader.Store(nil)
	var tidying sync.WaitGroup
	tidying.Go(func() { l.device.Tidy(tenure) })
	defer tidying.Wait()
	defer resign(nil)

	err = l.stayConnected(tenure)
	if tenure.Err() == nil {
		return err
	}
	if errors.Is(context.Cause(tenure), errUnlinked) {
		return errUnlinked
	}
	return nil
}

// stayConnected reconnects after accidents, and not after WhatsApp has sent us away.
func (l *leader) stayConnected(ctx context.Context) error {
	state, err := archive.Query(ctx, l.archive, archive.Unrestricted, (*archive.Reader).State)
	if err != nil {
		return err
	}
	if isBanInForce(state) {
		l.setState(state)
		waits.Sleep(ctx, time.Until(state.Until))
	}
	retry := &backoff.ExponentialBackOff{InitialInterval: 250 * time.Millisecond, RandomizationFactor: 0.3, Multiplier: 2, MaxInterval: 30 * time.Second}
	for refreshed := false; ctx.Err() == nil; {
		// The lock is kept, so that every process tells of this until a person has looked.
		if err := l.archive.CheckInPlace(); err != nil {
			l.setState(whatsapp.StorageFailure(err).State)
			waits.Sleep(ctx, heartbeat)
			continue
		}
		l.device.RefreshVersion(ctx, false)
		began := time.Now()
		ending, caughtUp := l.runSession(ctx)
		if ctx.Err() != nil {
			break
		}
		l.log.Warn("the connection ended", "reason", ending)
		refreshed = refreshed && !caughtUp
		if time.Since(began) > steady {
			retry.Reset()
		}
		switch {
		case ending.Connection == domain.Outdated && !refreshed:
			refreshed = true
			l.renewVersion(ctx)
		case ending.Connection != domain.Disconnected:
			if err := l.standDown(ctx, ending.State); err != nil {
				return err
			}
		case caughtUp && ending.Problem == domain.Unreachable:
			l.setState(domain.State{Connection: domain.Connecting})
			waits.Sleep(ctx, retry.NextBackOff())
		default:
			l.setState(ending.State)
			waits.Sleep(ctx, retry.NextBackOff())
		}
	}
	return nil //nolint:nilerr // an ending means nothing once ctx has ended
}

// standDown stays away for as long as a state demands. The lock is kept, so that no other process tries.
func (l *leader) standDown(ctx context.Context, state domain.State) error {
	err := l.archive.SetState(ctx, state)
	l.setState(state)
	switch {
	case err != nil:
		return err
	case state.Connection == domain.LoggedOut:
		return errUnlinked
	case state.Connection == domain.Banned:
		waits.Sleep(ctx, time.Until(state.Until))
	default:
		<-ctx.Done()
	}
	return nil
}

// runSession connects once. Its ending is meaningless if ctx has ended.
func (l *leader) runSession(ctx context.Context) (ending *whatsapp.Ending, caughtUp bool) {
	dialled := time.Now()
	session, err := l.device.Connect(ctx, l.store)
	if err == nil {
		l.setSession(session)
		var worker sync.WaitGroup
		worker.Go(func() { l.completeContent(session) })
		worker.Go(func() { l.askAgain(session) })
		worker.Go(func() { l.keepGroups(session) })
		worker.Go(func() { l.keepTimelock(session) })
		worker.Go(func() { l.followAppState(session) })
		worker.Go(func() { l.retryVersion(session.Context()) })
		l.dateLink(session)
		worker.Go(func() { l.fetchHistory(session) })
		caughtUp = l.vouch(session, dialled)
		session.Close()
		worker.Wait()
		l.setSession(nil)
		err = context.Cause(session.Context())
	}
	if ending, ok := errors.AsType[*whatsapp.Ending](err); ok {
		return ending, caughtUp
	}
	return whatsapp.StorageFailure(err), caughtUp
}

func (l *leader) setState(state domain.State) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.state = state
}

func (l *leader) setSession(session *whatsapp.Session) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.session = session
}

func (l *leader) current() (domain.State, *whatsapp.Session) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.state, l.session
}

// online returns the session, if live operations can be tried.
func (l *leader) online() (*whatsapp.Session, error) {
	state, session := l.current()
	if session != nil && session.Online() {
		return session, nil
	}
	if state.Connection == domain.Connected {
		state.Connection = domain.Connecting
	}
	return nil, state.Err()
}
