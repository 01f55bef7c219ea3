package connection

import (
	"context"
	"errors"
	"io/fs"
	"sync"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/files"
)

const (
	// After a 429 nothing is asked for firstPause, and after each further one for twice as long.
	firstPause   = 10 * time.Second
	longestPause = time.Hour
	// turnPatience is how long a call waits for its turn, before it tells its caller when to come back.
	turnPatience = 5 * time.Second
)

// limit is how often a kind of query is made: burst at once, and then one for each interval.
// WhatsApp publishes no limits. Other clients have met one at about five listings in a row.
type limit struct {
	name     string
	interval time.Duration
	burst    int
	// pausesOnAnyFailure is for a query that is repeated until it succeeds.
	pausesOnAnyFailure bool
}

var (
	groupListings = limit{name: "group_listings", interval: 15 * time.Second, burst: 3, pausesOnAnyFailure: true}
	groupQueries  = limit{name: "group_queries", interval: 2 * time.Second, burst: 5}
	// backgroundGroupQueries count with groupQueries, and leave the rest of the burst for sends.
	backgroundGroupQueries = limit{name: groupQueries.name, interval: groupQueries.interval, burst: 2}
	lookups                = limit{name: "lookups", interval: 2 * time.Second, burst: 10}
)

// usage is what is remembered of a kind of query.
type usage struct {
	// Rested is when the whole burst is available again.
	Rested      time.Time `json:"rested,omitzero"`
	PausedUntil time.Time `json:"paused_until,omitzero"`
	// Refusals counts the pauses since Answered.
	Refusals int       `json:"refusals,omitempty"`
	Answered time.Time `json:"answered,omitzero"`
}

// pacer holds the owner to the limits. It keeps them in a file, since owners come and go with every assistant's window.
type pacer struct {
	Config
	mu   sync.Mutex
	used map[string]usage
}

func newPacer(config Config) *pacer {
	p := &pacer{Config: config}
	// The file holds nothing of the user's, and is written anew after the next query.
	if err := files.ReadJSON(config.Profile.Pace(), &p.used); err != nil && !errors.Is(err, fs.ErrNotExist) {
		p.Log.Warn("the pace of queries starts afresh", "error", err)
	}
	if p.used == nil {
		p.used = map[string]usage{}
	}
	return p
}

// ask makes a query when its turn comes, unless that takes longer than patience.
// The query must report a 429 as [domain.RateLimited].
func (p *pacer) ask(ctx context.Context, l limit, patience time.Duration, query func() error) error {
	deadline := time.Now().Add(patience)
	for wait := p.take(l, time.Now()); wait > 0; wait = p.take(l, time.Now()) {
		if wait > time.Until(deadline) {
			return errSlowDown(wait)
		}
		if !sleep(ctx, wait) {
			return ctx.Err()
		}
	}
	err := query()
	switch isRefusal := domain.HasCode(err, domain.RateLimited); {
	case err == nil:
		p.answered(l, time.Now())
	case isRefusal:
		return errSlowDown(p.pause(l, time.Now()))
	case l.pausesOnAnyFailure && ctx.Err() == nil:
		p.pause(l, time.Now())
	}
	return err
}

func errSlowDown(wait time.Duration) error {
	return domain.Errorf(domain.RateLimited, "WhatsApp limits how often it is asked about numbers and groups").
		WithHint("Nothing was sent. Try again in %d s.", (wait+time.Second-1)/time.Second)
}

// take uses up a turn and returns zero, or says how long it is until the next.
func (p *pacer) take(l limit, now time.Time) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	u := p.usage(l, now)
	wait := u.wait(l, now)
	if wait == 0 {
		u.Rested = now.Add(max(0, u.Rested.Sub(now)) + l.interval)
		p.save(l, u)
	}
	return wait
}

func (u usage) wait(l limit, now time.Time) time.Duration {
	return max(0, u.PausedUntil.Sub(now), u.Rested.Add(-time.Duration(l.burst-1)*l.interval).Sub(now))
}

// peek returns the time until the next turn, and when a query was last answered.
func (p *pacer) peek(l limit, now time.Time) (wait time.Duration, answered time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	u := p.usage(l, now)
	return u.wait(l, now), u.Answered
}

func (p *pacer) answered(l limit, now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	u := p.usage(l, now)
	u.Refusals, u.Answered = 0, now
	p.save(l, u)
}

// pause stops a kind of query, and returns for how long.
func (p *pacer) pause(l limit, now time.Time) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	u := p.usage(l, now)
	if !u.PausedUntil.After(now) { // queries that were under way together count as one
		u.Refusals++
		u.PausedUntil = now.Add(pauseAfter(u.Refusals, firstPause, longestPause))
		p.save(l, u)
	}
	return u.PausedUntil.Sub(now)
}

// usage forgets times so far ahead that the clock must have been set back since.
func (p *pacer) usage(l limit, now time.Time) usage {
	u := p.used[l.name]
	if horizon := now.Add(longestPause + time.Minute); u.Rested.After(horizon) || u.PausedUntil.After(horizon) || u.Answered.After(horizon) {
		return usage{}
	}
	return u
}

// save leaves the limits in force for this owner even if the disk is full.
func (p *pacer) save(l limit, u usage) {
	p.used[l.name] = u
	if err := files.WriteJSON(p.Profile.Pace(), p.used); err != nil {
		p.Log.Warn("the pace of queries was not saved", "error", err)
	}
}

// lookUp makes one query about numbers or people, for a caller who is waiting.
func (p *pacer) lookUp(ctx context.Context, query func() error) error {
	return p.ask(ctx, lookups, turnPatience, query)
}
