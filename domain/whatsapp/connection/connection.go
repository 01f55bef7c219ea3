// Package connection shares one connection to WhatsApp among any number of processes.
//
// The process that holds the profile's lock is the owner: it connects and commits what arrives to
// the archive. The others relay live operations to it, and one of them takes over when it ends.
package connection

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/locks"
	"wamcp/domain/store/profile"
	"wamcp/domain/whatsapp"
)

// takeoverPoll is how often a process looks whether it can become the owner.
const takeoverPoll = 200 * time.Millisecond

// Config is what a Connection works with.
type Config struct {
	Profile profile.Profile
	Archive *archive.Archive
	// Offline keeps this process from owning the connection and from using another's.
	Offline bool
	// Web makes every connection to WhatsApp. Nil means Go's default proxy and certificate handling.
	Web *http.Client
	Log *slog.Logger
	// Admit says whether a claimed action may still go out. The owner asks it for the sends of every process.
	Admit func(context.Context, domain.ActionID) error
}

// Connection is this process's way to WhatsApp. It is safe for concurrent use.
type Connection struct {
	Config
	lock  *flock.Flock
	relay *http.Client
	owner atomic.Pointer[owner] // while this process is the owner
	// trouble is why this process last failed to be the owner.
	trouble atomic.Pointer[domain.State]

	started atomic.Bool
	stop    context.CancelFunc
	running sync.WaitGroup
}

// New returns a Connection that only relays, until [Connection.Start].
func New(config Config) *Connection {
	return &Connection{Config: config, lock: locks.New(config.Profile.OwnerLock()), relay: newRelayClient(config.Profile), stop: func() {}}
}

// Start makes this process the owner whenever an account is linked and no other process is.
// It returns at once.
func (c *Connection) Start() {
	if c.Offline || c.started.Swap(true) {
		return
	}
	var ctx context.Context
	ctx, c.stop = context.WithCancel(context.Background())
	c.running.Go(func() {
		for ctx.Err() == nil {
			wait := takeoverPoll
			if err := c.ownIfFree(ctx); err != nil && ctx.Err() == nil {
				c.Log.Error("cannot hold the connection", "error", err)
				c.trouble.Store(troubleOf(err))
				wait = 10 * time.Second
			}
			sleep(ctx, wait)
		}
	})
}

// IsStarted reports whether this process would become the owner.
func (c *Connection) IsStarted() bool { return c.started.Load() }

// Close lets sends under way finish, and gives up the connection.
func (c *Connection) Close() error {
	c.stop()
	c.running.Wait()
	return c.lock.Close()
}

func (c *Connection) ownIfFree(ctx context.Context) error {
	if !c.hasKeys() {
		return nil
	}
	if held, err := c.lock.TryLock(); !held {
		return err
	}
	return errors.Join(c.own(ctx), c.lock.Unlock())
}

func (c *Connection) hasKeys() bool {
	_, err := os.Stat(c.Profile.Keys())
	return !errors.Is(err, os.ErrNotExist)
}

func (c *Connection) openDevice(ctx context.Context) (*whatsapp.Device, error) {
	return whatsapp.Open(ctx, whatsapp.Options{Keys: c.Profile.Keys(), VersionCache: c.Profile.ClientVersion(), Web: c.Web, Log: c.Log})
}
