package actions

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"wamcp/domain"
	"wamcp/domain/account"
	"wamcp/domain/settings"
	"wamcp/domain/store/files"
	"wamcp/domain/store/locks"
	"wamcp/domain/store/profile"
	"wamcp/domain/store/stamp"
)

// The files of an action: its record, the mark of its claim, and the lock that its dispatcher holds.
const (
	recordFile = ".json"
	claimFile  = ".claim"
	lockFile   = ".lock"
)

// lockPatience bounds the wait for the ledger's lock, which is held for milliseconds at a time.
const lockPatience = 15 * time.Second

var storedStatuses = []Status{Pending, Dispatching, Sent, Failed, Unconfirmed, Cancelled, Expired, Done}

// Ledger is a profile's actions. Any number of processes may use it at once.
type Ledger struct {
	account *account.Account
	sources Sources
	// confirming is held for reading by each confirmation.
	confirming sync.RWMutex
	questions  questions
	catalog    profile.Catalog
	citations  citations
}

// NewLedger returns the ledger of an account.
func NewLedger(a *account.Account, sources Sources) *Ledger {
	l := &Ledger{account: a, sources: sources, questions: questions{open: map[string]question{}}}
	return l
}

// Drain waits for this process's dispatches, which outlive their callers, and holds back any more for good.
func (l *Ledger) Drain() { l.confirming.Lock() }

func (l *Ledger) path(name domain.ActionID, file string) string {
	return filepath.Join(l.account.Profile.Actions(), string(name)+file)
}

// exclusively runs work while no other caller, in any process, changes the ledger.
func (l *Ledger) exclusively(ctx context.Context, work func() error) error {
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	return locks.Hold(ctx, l.path("ledger", lockFile), work)
}

func (l *Ledger) read(id domain.ActionID) (*record, error) {
	if err := domain.CheckID(id); err != nil {
		return nil, err
	}
	var r record
	err := files.ReadJSON(l.path(id, recordFile), &r)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, domain.Errorf(domain.NotFound, "no action has the ID %s", id).WithHint("Prepare the message first, or list actions with whatsapp_jobs.")
	case r.Version > recordVersion:
		return nil, domain.NewerFormat("that action", r.Version, recordVersion)
	case err == nil && (r.ID != id || r.Phrase == "" || r.Message.ID == "" && r.Permit == nil || !slices.Contains(storedStatuses, r.Status)):
		err = fmt.Errorf("%s%s is incomplete", id, recordFile)
	}
	if err != nil {
		return nil, domain.Errorf(domain.Internal, "the action cannot be read, and will never be sent: %v", err).
			WithHint("Look at the chat to see whether it went out earlier, before preparing it again.")
	}
	return &r, nil
}

func (l *Ledger) write(r *record) error {
	if err := l.stampIfNew(r); err != nil {
		return err
	}
	err := files.WriteJSON(l.path(r.ID, recordFile), r)
	if err == nil && r.Status != Pending {
		err = stamp.Destroy(l.path(r.ID, stampFile))
	}
	if err == nil && (r.Status != Pending || r.Cleared) {
		os.Remove(l.path(r.ID, frozenFile)) // if there is one; a later sweep tries again
	}
	return err
}

// update brings a record up to date, lets change alter it, and saves it if it has taken a step.
func (l *Ledger) update(ctx context.Context, id domain.ActionID, change func(*record) error) (r *record, err error) {
	err = l.exclusively(ctx, func() error {
		if r, err = l.read(id); err != nil {
			return err
		}
		steps := len(r.Steps)
		if err := l.reconcile(ctx, r); err != nil {
			return err
		}
		refusal := change(r)
		if len(r.Steps) > steps {
			return errors.Join(refusal, l.write(r))
		}
		return refusal
	})
	return r, err
}

func unchanged(*record) error { return nil }

// reconcile applies what has happened since a record was written: its time ran out,
// it was put back by copying, its dispatcher died, or a receipt came.
func (l *Ledger) reconcile(ctx context.Context, r *record) error {
	now := l.account.Now()
	if r.Status == Pending {
		switch _, err := os.Stat(l.path(r.ID, claimFile)); {
		case err == nil:
			r.become(Dispatching, "", now)
		case !errors.Is(err, fs.ErrNotExist):
			return err
		default:
			if err := l.closeIfCopied(ctx, r, now); err != nil {
				return err
			}
		}
	}
	if r.Status == Pending {
		return l.expire(r, now)
	}
	if r.Status == Dispatching {
		if alive, err := locks.IsHeld(l.path(r.ID, lockFile)); alive || err != nil {
			return err
		}
		os.Remove(l.path(r.ID, lockFile))
		r.become(Unconfirmed, "the process ended while sending", now)
	}
	if r.Status != Unconfirmed {
		return nil
	}
	_, verified, err := l.reload(ctx, r)
	if verified {
		r.become(Sent, "", now)
	}
	return err
}

// expiry holds an action to action_ttl as it is now, if that is shorter than it was.
func (r *record) expiry(settings settings.Settings) time.Time {
	if end := r.CreatedAt.Add(settings.ActionTTL); end.Before(r.ExpiresAt) {
		return end
	}
	return r.ExpiresAt
}

func (l *Ledger) expire(r *record, now time.Time) error {
	settings, err := l.account.Settings()
	if err != nil {
		return err
	}
	r.ExpiresAt = r.expiry(settings)
	if !now.Before(r.ExpiresAt) {
		r.become(Expired, "", now)
	}
	return nil
}

// ids lists the actions whose records have changed since a moment.
func (l *Ledger) ids(since time.Time) (ids []domain.ActionID, err error) {
	entries, err := os.ReadDir(l.account.Profile.Actions())
	for _, entry := range entries {
		name, isRecord := strings.CutSuffix(entry.Name(), recordFile)
		if !isRecord || !domain.IsID(domain.ActionID(name)) {
			continue
		}
		if info, err := entry.Info(); err != nil || !info.ModTime().Before(since) {
			ids = append(ids, domain.ActionID(name))
		}
	}
	return ids, err
}
