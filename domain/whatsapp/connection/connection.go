// Package connection shares one connection to WhatsApp among any number of processes.
//
// The process that holds the profile's lock is the leader: it connects and commits what arrives to
// the archive. The others relay live operations to it, and one of them takes over when it ends.
package connection

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/settings"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/locks"
	"wamcp/domain/store/profile"
	"wamcp/domain/waits"
	"wamcp/domain/whatsapp"
)

// takeoverPoll is how often a process checks whether it can become the leader.
const takeoverPoll = 200 * time.Millisecond

// Config is what a Connection works with.
type Config struct {
	// Profile locates the lock, the socket and the keys.
	Profile profile.Profile
	// Archive is written by the leader with all that arrives.
	Archive *archive.Archive
	// Policies says how what arrives is stored.
	Policies *policy.Source
	// Offline keeps this process from leading and from relaying to a leader.
	Offline bool
	// Web makes every connection to WhatsApp. Nil means Go's default proxy and certificate handling.
	Web *http.Client
	Log *slog.Logger
	// InboxRules makes, from the settings, the rules under which a stored message opens or closes an item of the inbox.
	InboxRules func(settings.Inbox) archive.InboxRules
}

// Admit says whether a claimed action may still go out. The leader calls it for the sends of every process.
// A leader with none sends nothing.
type Admit func(context.Context, domain.ActionID) error

// Connection is this process's way to WhatsApp. It is safe for concurrent use.
type Connection struct {
	cfg   Config
	lock  *flock.Flock
	relay *http.Client
	// isCandidate is set while this process would lead if no other did.
	isCandidate atomic.Bool
	// leader is set while this process leads.
	leader atomic.Pointer[leader]
	// lastFailure is why this process last failed to lead.
	lastFailure atomic.Pointer[domain.State]
	// retry ends the pause after such a failure.
	retry chan struct{}
}

// New returns a Connection that only relays, until the loop of [Connection.Candidacy] runs.
func New(cfg Config) *Connection {
	return &Connection{cfg: cfg, lock: locks.New(cfg.Profile.LeaderLock()), relay: newRelayClient(cfg.Profile), retry: make(chan struct{}, 1)}
}

// Candidacy returns the loop that makes this process the leader whenever an account is linked and no other process leads.
// When its context ends, the loop lets sends under way finish, and gives up the connection.
//
// The caller must run the loop. Reports say "connecting" from this call on, so that none depends on how soon the loop starts.
func (c *Connection) Candidacy(admit Admit) func(context.Context) {
	if c.cfg.Offline {
		return func(context.Context) {}
	}
	c.isCandidate.Store(true)
	return func(ctx context.Context) {
		defer c.isCandidate.Store(false)
		for ctx.Err() == nil {
			wait := takeoverPoll
			if err := c.leadIfFree(ctx, admit); err != nil && ctx.Err() == nil {
				c.cfg.Log.Error("cannot hold the connection", "error", err)
				c.lastFailure.Store(failureState(err))
				wait = 10 * time.Second
			}
			select {
			case <-ctx.Done():
			case <-c.retry:
			case <-time.After(wait):
			}
		}
	}
}

// Retry forgets a failure to lead, and has the loop try at once. It is for when the keys have been replaced.
func (c *Connection) Retry() {
	c.lastFailure.Store(nil)
	waits.Wake(c.retry)
}

// IsOffline reports whether this process was told not to use the connection.
func (c *Connection) IsOffline() bool { return c.cfg.Offline }

// Close releases the lock that [Connection.Link] may have left held. Call it after the loop has ended.
func (c *Connection) Close() error { return c.lock.Close() }

func (c *Connection) leadIfFree(ctx context.Context, admit Admit) error {
	if !c.hasKeys() {
		return nil
	}
	if held, err := c.lock.TryLock(); !held {
		return err
	}
	return errors.Join(c.lead(ctx, admit), c.lock.Unlock())
}

func (c *Connection) hasKeys() bool {
	_, err := os.Stat(c.cfg.Profile.Keys())
	return !errors.Is(err, os.ErrNotExist)
}

func (c *Connection) openDevice(ctx context.Context) (*whatsapp.Device, error) {
	p := c.cfg.Profile
	return whatsapp.Open(ctx, whatsapp.Options{Keys: p.Keys(), VersionCache: p.ClientVersion(), Web: c.cfg.Web, Log: c.cfg.Log})
}
