package whatsapp

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/appstate"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain"
	"wamcp/domain/waits"
)

// The pauses between tries at a log that cannot be read.
const (
	firstPause   = 5 * time.Second
	longestPause = time.Hour
	// askPause is the time before an unanswered request to the phone is repeated. WhatsApp queues it while the phone is off.
	askPause = 6 * time.Hour
)

var errDamaged = errors.New("the log fails its checks")

// stateLog is one of the logs of app state, as a session follows it.
type stateLog struct {
	domain.StateLog
	// tried is set once an attempt has ended, unless it failed only for lack of the first key.
	tried bool
	// No repair starts by itself before repairAt. Each one doubles the pause.
	repairAt time.Time
	pause    time.Duration
	retry    *time.Timer
}

// appState follows the logs in which the owner's devices share the address book and the marks.
//
// whatsmeow would do that, but it stores a log's version before it tells what the log said, drops what came
// before a bad patch, and does not report removals. So it only fetches and decodes here, and a version
// reaches the key store after the archive has the changes.
type appState struct {
	*Session
	keys *interceptingStore
	// turn holds a token whenever logs is free. It is empty until [Session.FollowAppState] starts.
	turn chan struct{}
	logs map[appstate.WAPatchName]*stateLog
	// wanted holds the names of the logs to fetch, and wake tells of a new one.
	wanted sync.Map
	wake   chan struct{}
	// repaired tells a caller who waits that the phone's copy of a log has been stored.
	repaired chan struct{}
}

// newAppState must be called before the client connects.
func newAppState(s *Session) *appState {
	a := &appState{
		Session: s, turn: make(chan struct{}, 1), logs: map[appstate.WAPatchName]*stateLog{},
		wake: make(chan struct{}, 1), repaired: make(chan struct{}, 1),
	}
	for _, name := range appstate.AllPatchNames {
		a.logs[name] = &stateLog{StateLog: domain.StateLog{Name: string(name)}}
	}
	a.keys = &interceptingStore{AppStateStore: s.client.Store.AppState, state: a}
	s.client.Store.AppState = a.keys
	return a
}

func (a *appState) want(names ...appstate.WAPatchName) {
	for _, name := range names {
		a.wanted.Store(name, true)
	}
	waits.Wake(a.wake)
}

// FollowAppState keeps the archive's app state current until the session ends. known is what the archive has of it.
func (s *Session) FollowAppState(known []domain.StateLog) {
	a := s.appState
	for _, stored := range known {
		if log := a.logs[appstate.WAPatchName(stored.Name)]; log != nil {
			log.StateLog = stored
		}
	}
	a.turn <- struct{}{}
	for waits.For(s.ctx, a.wake) {
		for _, name := range appstate.AllPatchNames {
			if _, wanted := a.wanted.LoadAndDelete(name); wanted {
				s.logFailure("app state was not fetched", a.catchUp(s.ctx, name, false))
			}
		}
		if !s.directory.contacts.Load() {
			_ = a.inTurn(s.ctx, a.loadContacts) // a failure has ended the session
		}
	}
}

// inTurn runs work with exclusive use of the logs, unless ctx or the session ends first.
func (a *appState) inTurn(ctx context.Context, work func() error) error {
	if !waits.For(ctx, a.turn) {
		return ctx.Err()
	}
	defer waits.Wake(a.turn)
	err := context.Canceled
	a.whileOpen(func() { err = work() })
	return err
}

// loadContacts stores the other names that the key store has, once every log has been tried.
func (a *appState) loadContacts() error {
	for _, log := range a.logs {
		if !log.tried {
			return nil
		}
	}
	a.directory.contacts.Store(a.store(a.reader.Contacts(a.ctx)))
	return nil
}

// catchUp brings the archive to the end of a log. If awaited is set, a caller is waiting, so a repair starts at once.
func (a *appState) catchUp(ctx context.Context, name appstate.WAPatchName, awaited bool) error {
	return a.inTurn(ctx, func() error {
		log := a.logs[name]
		err := a.follow(ctx, log, awaited)
		if errors.Is(err, appstate.ErrKeyNotFound) {
			// The key has been asked for, and its arrival starts the fetch again. A new link waits for its first.
			log.tried = log.tried || a.logs[appstate.WAPatchCriticalBlock].Fetched && name != appstate.WAPatchCriticalUnblockLow
			return err
		}
		log.tried = true
		if log.retry != nil {
			log.retry.Stop()
		}
		if err != nil {
			log.postpone()
			log.retry = time.AfterFunc(time.Until(log.repairAt), func() { a.want(name) })
		}
		return err
	})
}

// postpone starts the next pause, unless one is running.
func (log *stateLog) postpone() {
	if time.Now().Before(log.repairAt) {
		return
	}
	if time.Since(log.repairAt) > longestPause {
		log.pause = 0
	}
	log.pause = min(max(2*log.pause, firstPause), longestPause)
	log.repairAt = time.Now().Add(log.pause)
}

// follow reads what is new. Failing that it reads the whole log, and failing that it asks the phone.
// whatsmeow offers one more step, BuildFatalAppStateExceptionNotification, which unlinks every device: never take it.
func (a *appState) follow(ctx context.Context, log *stateLog, awaited bool) error {
	version, hash, err := a.keys.AppStateStore.GetAppStateVersion(ctx, log.Name)
	if err != nil {
		return err
	}
	// The two differ after an upgrade, and after a process ended between the two commits.
	inStep := log.Fetched && log.Version == version
	isRepair := log.Damaged
	if inStep && version > 0 {
		if err := a.fetch(ctx, log, appstate.HashState{Version: version, Hash: hash}); !errors.Is(err, errDamaged) {
			return err
		}
		isRepair = true
	}
	if isRepair && !awaited && time.Now().Before(log.repairAt) {
		return errors.Join(errDamaged, a.recordDamage(log, log.AskedAt))
	}
	if isRepair {
		log.postpone()
	}
	if err := a.fetch(ctx, log, appstate.HashState{}); !errors.Is(err, errDamaged) {
		return err
	}
	return errors.Join(errDamaged, a.askPhone(log))
}

// recordDamage stores that a log is damaged, so that every process sees it, and a restart does not ask the phone again at once.
func (a *appState) recordDamage(log *stateLog, askedAt time.Time) error {
	next := log.StateLog
	next.Damaged, next.AskedAt = true, askedAt
	if next == log.StateLog {
		return nil
	}
	if !a.store(domain.Batch{State: &domain.StateUpdate{StateLog: next}}, nil) {
		return context.Cause(a.ctx)
	}
	log.StateLog = next
	return nil
}

// askPhone asks for the phone's own copy of a log, which comes to [appState.takeAnswer].
func (a *appState) askPhone(log *stateLog) error {
	askedAt := log.AskedAt
	var err error
	if time.Since(askedAt).Abs() > askPause {
		if _, err = a.client.SendPeerMessage(a.ctx, whatsmeow.BuildAppStateRecoveryRequest(appstate.WAPatchName(log.Name))); err == nil {
			askedAt = time.Now()
		}
	}
	return errors.Join(err, a.recordDamage(log, askedAt))
}

// takeAnswer stores the phone's copy of a damaged log, if a message holds one.
func (a *appState) takeAnswer(e *events.Message) {
	answer := e.Message.GetProtocolMessage().GetPeerDataOperationRequestResponseMessage()
	if !e.Info.IsFromMe || e.Info.Sender.Device != 0 ||
		answer.GetPeerDataOperationRequestType() != waE2E.PeerDataOperationRequestType_COMPANION_SYNCD_SNAPSHOT_FATAL_RECOVERY {
		return
	}
	for _, result := range answer.GetPeerDataOperationResult() {
		copied, err := appstate.ParseRecovery(result.GetSyncdSnapshotFatalRecoveryResponse())
		if err == nil {
			err = a.inTurn(a.ctx, func() error { return a.takeCopy(copied) })
		}
		a.logFailure("the phone's copy of app state was not stored", err)
	}
}

// await catches up with a log. If that is damaged, it waits a little for the phone's copy.
func (a *appState) await(ctx context.Context, name appstate.WAPatchName) error {
	waiting, cancel := context.WithTimeout(ctx, phoneTimeout)
	defer cancel()
	err := a.catchUp(ctx, name, true)
	for errors.Is(err, errDamaged) && waits.For(waiting, a.repaired) {
		err = a.catchUp(ctx, name, false)
	}
	return err
}
