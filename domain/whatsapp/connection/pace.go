package connection

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"sync"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/files"
	"wamcp/domain/waits"
)

const (
	// After a 429 nothing is asked for firstPause, and after each further one for twice as long.
	firstPause   = 10 * time.Second
	longestPause = time.Hour
	// turnTimeout is how long a query waits for its turn. After that, its error says when to try again.
	turnTimeout = 5 * time.Second
)

// limit is how often a kind of query is made: burst at once, and then one for each interval.
// With no interval, only pauses hold it back. WhatsApp publishes no limits. Other clients have met one at about five listings in a row.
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
	// historyPages are requests for older messages, and pacedHistoryPages those of them that go through many chats. A pause holds both.
	historyPages      = limit{name: "history"}
	pacedHistoryPages = limit{name: historyPages.name, interval: 500 * time.Millisecond, burst: 5}
)

// usage is what is remembered of a kind of query.
type usage struct {
	// FullAt is when the whole burst is available again.
	FullAt      time.Time `json:"rested,omitzero"`
	PausedUntil time.Time `json:"paused_until,omitzero"`
	// Refusals counts the pauses since Answered.
	Refusals int       `json:"refusals,omitempty"`
	Answered time.Time `json:"answered,omitzero"`
}

// pacer enforces the limits. It keeps their usage in a file, since the leader changes whenever an assistant's window closes.
type pacer struct {
	path string
	log  *slog.Logger
	mu   sync.Mutex
	used map[string]usage
}

func newPacer(path string, log *slog.Logger) *pacer {
	p := &pacer{path: path, log: log}
	// The file holds nothing of the user's, and is written again after the next query.
	if err := files.ReadJSON(path, &p.used); err != nil && !errors.Is(err, fs.ErrNotExist) {
		p.log.Warn("the pace of queries starts afresh", "error", err)
	}
	if p.used == nil {
		p.used = map[string]usage{}
	}
	return p
}

// query makes a query when its turn comes, unless that takes longer than timeout.
// The query must report a 429 as [domain.RateLimited].
func (p *pacer) query(ctx context.Context, kind limit, timeout time.Duration, query func() error) error {
	if err := p.await(ctx, kind, timeout); err != nil {
		return err
	}
	err := query()
	switch {
	case err == nil:
		p.answered(kind, time.Now())
	case domain.HasCode(err, domain.RateLimited):
		return errSlowDown(p.pause(kind, time.Now()))
	case kind.pausesOnAnyFailure && ctx.Err() == nil:
		p.pause(kind, time.Now())
	}
	return err
}

// await uses up the next turn, unless that takes longer than timeout to come.
func (p *pacer) await(ctx context.Context, kind limit, timeout time.Duration) error {
	deadline := time.Now().Add(timeout)
	for wait := p.take(kind, time.Now()); wait > 0; wait = p.take(kind, time.Now()) {
		if wait > time.Until(deadline) {
			return errSlowDown(wait)
		}
		if !waits.Sleep(ctx, wait) {
			return ctx.Err()
		}
	}
	return nil
}

func errSlowDown(wait time.Duration) error {
	return domain.Errorf(domain.RateLimited, "WhatsApp limits how often it is asked about numbers, groups and history").
		WithHint("Nothing was sent. Try again in %d s.", (wait+time.Second-1)/time.Second)
}

// take uses up a turn and returns zero, or says how long it is until the next.
func (p *pacer) take(kind limit, now time.Time) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	u := p.usage(kind, now)
	wait := u.wait(kind, now)
	if wait == 0 && kind.interval > 0 {
		u.FullAt = now.Add(max(0, u.FullAt.Sub(now)) + kind.interval)
		p.save(kind, u)
	}
	return wait
}

func (u usage) wait(kind limit, now time.Time) time.Duration {
	if kind.interval == 0 {
		return max(0, u.PausedUntil.Sub(now))
	}
	return max(0, u.PausedUntil.Sub(now), u.FullAt.Add(-time.Duration(kind.burst-1)*kind.interval).Sub(now))
}

// peek returns the time until the next turn, and when a query was last answered.
func (p *pacer) peek(kind limit, now time.Time) (wait time.Duration, answered time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	u := p.usage(kind, now)
	return u.wait(kind, now), u.Answered
}

func (p *pacer) answered(kind limit, now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	u := p.usage(kind, now)
	if kind == historyPages && u.Refusals == 0 {
		return // nobody asks when, and a write for each page would slow an export
	}
	u.Refusals, u.Answered = 0, now
	p.save(kind, u)
}

// pause stops a kind of query, and returns for how long.
func (p *pacer) pause(kind limit, now time.Time) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	u := p.usage(kind, now)
	if !u.PausedUntil.After(now) { // queries that were under way together count as one
		u.Refusals++
		u.PausedUntil = now.Add(waits.Backoff(u.Refusals, firstPause, longestPause))
		p.save(kind, u)
	}
	return u.PausedUntil.Sub(now)
}

// usage forgets times so far ahead that the clock must have been set back since.
func (p *pacer) usage(kind limit, now time.Time) usage {
	u := p.used[kind.name]
	if horizon := now.Add(longestPause + time.Minute); u.FullAt.After(horizon) || u.PausedUntil.After(horizon) || u.Answered.After(horizon) {
		return usage{}
	}
	return u
}

// save leaves the limits in force for this leader even if the disk is full.
func (p *pacer) save(kind limit, u usage) {
	p.used[kind.name] = u
	if err := files.WriteJSON(p.path, p.used); err != nil {
		p.log.Warn("the pace of queries was not saved", "error", err)
	}
}

// lookUp makes one query about numbers or people, for a caller who is waiting.
func (p *pacer) lookUp(ctx context.Context, query func() error) error {
	return p.query(ctx, lookups, turnTimeout, query)
}
