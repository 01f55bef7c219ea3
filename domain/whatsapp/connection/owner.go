package connection

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/sqlite"
	"wamcp/domain/whatsapp"
)

// steady is how long a session must last for the next retry to come quickly again.
const steady = 30 * time.Second

// owner holds the connection for all processes.
type owner struct {
	Config
	device *whatsapp.Device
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
func (c *Connection) own(ctx context.Context) error {
	if !c.hasKeys() {
		return nil
	}
	device, err := c.openDevice(ctx)
	if err != nil {
		return err
	}
	o := &owner{Config: c.Config, device: device, blobs: make(chan struct{}, 1), bundles: make(chan struct{}, 1), asks: newAsks(), state: domain.State{Connection: domain.Connecting}}
	o.pace = newPacer(c.Config)
	err = c.serveAs(ctx, o)
	closed := device.Close()
	if errors.Is(err, errUnlinked) {
		return sqlite.Remove(c.Profile.Keys())
	}
	return errors.Join(err, closed)
}

func (c *Connection) serveAs(ctx context.Context, o *owner) error {
	identity, err := o.device.Identity(ctx)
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
	defer resign(nil)
	o.resign = resign
	defer context.AfterFunc(ctx, func() {
		o.sending.Lock()
		defer o.sending.Unlock()
		resign(nil)
	})()
	stopRelay := listen(o)
	defer stopRelay()
	c.trouble.Store(nil)
	c.owner.Store(o)
	defer c.owner.Store(nil)

	if err := o.stayConnected(tenure); tenure.Err() == nil {
		return err
	}
	if errors.Is(context.Cause(tenure), errUnlinked) {
		return errUnlinked
	}
	return nil
}

// stayConnected reconnects after accidents, and not after WhatsApp has sent us away.
func (o *owner) stayConnected(ctx context.Context) error {
	state, err := archive.Query(ctx, o.Archive, archive.Unrestricted, (*archive.Reader).State)
	if err != nil {
		return err
	}
	if isBanInForce(state) {
		o.setState(state)
		sleep(ctx, time.Until(state.Until))
	}
	retry := &backoff.ExponentialBackOff{InitialInterval: 250 * time.Millisecond, RandomizationFactor: 0.3, Multiplier: 2, MaxInterval: 30 * time.Second}
	for refreshed := false; ctx.Err() == nil; {
		// The lock is kept, so that every process tells of this until a person has looked.
		if err := o.Archive.CheckInPlace(); err != nil {
			o.setState(whatsapp.StorageFailure(err).State)
			sleep(ctx, heartbeat)
			continue
		}
		o.device.RefreshVersion(ctx, false)
		began := time.Now()
		ending, caughtUp := o.runSession(ctx)
		if ctx.Err() != nil {
			break
		}
		o.Log.Warn("the connection ended", "reason", domain.Redact(ending.Error()))
		if refreshed = refreshed && !caughtUp; time.Since(began) > steady {
			retry.Reset()
		}
		switch {
		case ending.Connection == domain.Outdated && !refreshed:
			refreshed = true
			o.renewVersion(ctx)
		case ending.Connection != domain.Disconnected:
			if err := o.standDown(ctx, ending.State); err != nil {
				return err
			}
		case caughtUp && ending.Problem == domain.Unreachable:
			o.setState(domain.State{Connection: domain.Connecting})
			sleep(ctx, retry.NextBackOff())
		default:
			o.setState(ending.State)
			sleep(ctx, retry.NextBackOff())
		}
	}
	return nil //nolint:nilerr // an ending means nothing once ctx has ended
}

// standDown stays away for as long as a state demands. The lock is kept, so that no other process tries.
func (o *owner) standDown(ctx context.Context, state domain.State) error {
	err := o.Archive.SetState(ctx, state)
	o.setState(state)
	switch {
	case err != nil:
		return err
	case state.Connection == domain.LoggedOut:
		return errUnlinked
	case state.Connection == domain.Banned:
		sleep(ctx, time.Until(state.Until))
	default:
		<-ctx.Done()
	}
	return nil
}

// runSession connects once. Its ending is meaningless if ctx has ended.
func (o *owner) runSession(ctx context.Context) (ending *whatsapp.Ending, caughtUp bool) {
	dialled := time.Now()
	session, err := o.device.Connect(ctx, o.store)
	if err == nil {
		o.setSession(session)
		var worker sync.WaitGroup
		worker.Go(func() { o.completeContent(session) })
		worker.Go(func() { o.askAgain(session) })
		worker.Go(func() { o.keepGroups(session) })
		worker.Go(func() { o.keepTimelock(session) })
		worker.Go(func() { o.followAppState(session) })
		worker.Go(func() { o.retryVersion(session.Context()) })
		o.dateLink(session)
		worker.Go(func() { o.fetchHistory(session) })
		caughtUp = o.vouch(session, dialled)
		session.Close()
		worker.Wait()
		o.setSession(nil)
		err = context.Cause(session.Context())
	}
	if ending, ok := errors.AsType[*whatsapp.Ending](err); ok {
		return ending, caughtUp
	}
	return whatsapp.StorageFailure(err), caughtUp
}

func (o *owner) setState(state domain.State) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.state = state
}

func (o *owner) setSession(session *whatsapp.Session) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.session = session
}

// online returns the session, if live operations can be tried.
func (o *owner) online() (*whatsapp.Session, error) {
	o.mu.Lock()
	state, session := o.state, o.session
	o.mu.Unlock()
	if session != nil && session.Online() {
		return session, nil
	}
	if state.Connection == domain.Connected {
		state.Connection = domain.Connecting
	}
	return nil, state.Err()
}
