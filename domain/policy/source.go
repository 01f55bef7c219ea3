package policy

import (
	"cmp"
	"context"
	"sync"
	"time"

	"wamcp/dates"
	"wamcp/domain/settings"
)

// Options are how a process was started.
type Options struct {
	// Timezone overrides the setting.
	Timezone string
	// ReadOnly turns sending off whatever the setting says.
	ReadOnly bool
	// ForOwner is set for a command of the owner's, which a read_allow that a tool has set does not bind.
	ForOwner bool
}

// Source makes a process's policies. It is safe for concurrent use.
type Source struct {
	load  func() (settings.Settings, error)
	opts  Options
	now   func() time.Time
	zones sync.Map // of *time.Location, by name
}

// NewSource returns a Source that calls load for the stored settings.
func NewSource(load func() (settings.Settings, error), opts Options, now func() time.Time) *Source {
	return &Source{load: load, opts: opts, now: now}
}

// ForOwner returns a Source of the same settings for the owner, whom the limits of a server's assistant do not bind.
func (s *Source) ForOwner() *Source {
	return NewSource(s.load, Options{Timezone: s.opts.Timezone, ForOwner: true}, s.now)
}

type snapshotKey struct{}

// Begin takes the snapshot of one call, which [Source.For] then finds in the context.
// A front end calls it once. Work that outlives the call must not keep that context.
func (s *Source) Begin(ctx context.Context) (context.Context, error) {
	p, err := s.Current()
	if err != nil {
		return ctx, err
	}
	return context.WithValue(ctx, snapshotKey{}, p), nil
}

// snapshotLife is short, so that a rule tightened while a call waits binds what the call shows afterwards.
const snapshotLife = 200 * time.Millisecond

// For returns the snapshot of the call that ctx belongs to. Outside a call, or once the call has waited, it reads the settings again.
func (s *Source) For(ctx context.Context) (Policy, error) {
	if p, inCall := ctx.Value(snapshotKey{}).(Policy); inCall && s.now().Sub(p.At) < snapshotLife {
		return p, nil
	}
	return s.Current()
}

// Current reads the settings again, as a claim must.
func (s *Source) Current() (Policy, error) { return s.under(s.opts) }

// Shared is the current policy without this process's options, for judging what another process asks of it.
func (s *Source) Shared() (Policy, error) { return s.under(Options{Timezone: s.opts.Timezone}) }

func (s *Source) under(opts Options) (Policy, error) {
	stored, err := s.load()
	if err != nil {
		return Policy{}, err
	}
	stored.Timezone = cmp.Or(opts.Timezone, stored.Timezone)
	stored.ReadOnly = stored.ReadOnly || opts.ReadOnly
	readable := stored.ReadAllow
	if opts.ForOwner {
		if readable, err = stored.OwnersReadAllow(); err != nil {
			return Policy{}, err
		}
	}
	zone, err := s.zone(stored.Timezone)
	if err != nil {
		return Policy{}, err
	}
	return Policy{
		Settings: stored, At: s.now(), Zone: zone,
		Readable: AllowList(readable), Sendable: AllowList(stored.SendAllow), maySend: !stored.ReadOnly,
	}, nil
}

func (s *Source) zone(name string) (*time.Location, error) {
	if zone, cached := s.zones.Load(name); cached {
		return zone.(*time.Location), nil
	}
	zone, err := dates.Zone(name)
	if err == nil {
		s.zones.Store(name, zone)
	}
	return zone, err
}
