package connection

import (
	"log/slog"
	"path/filepath"
	"testing"
	"time"
)

func newTestPacer(t *testing.T) *pacer {
	t.Helper()
	return newPacer(filepath.Join(t.TempDir(), "pace.json"), slog.New(slog.DiscardHandler))
}

func TestABurstIsFollowedByOneQueryAnInterval(t *testing.T) {
	p, now := newTestPacer(t), time.Now().Round(0)
	for i := range lookups.burst {
		if wait := p.take(lookups, now); wait != 0 {
			t.Fatalf("query %d waits %v", i, wait)
		}
	}
	for range 3 {
		p = newPacer(p.path, p.log) // a restart
		if wait := p.take(lookups, now); wait != lookups.interval {
			t.Fatalf("waits %v", wait)
		}
		now = now.Add(lookups.interval)
		if wait := p.take(lookups, now); wait != 0 {
			t.Fatalf("waits %v more", wait)
		}
	}
	if wait := p.take(lookups, now.Add(-48*time.Hour)); wait != 0 {
		t.Errorf("waits %v after the clock was set back", wait)
	}
}

func TestBackgroundQueriesLeaveRoomForASend(t *testing.T) {
	p, now := newTestPacer(t), time.Now()
	for range 10 {
		p.take(backgroundGroupQueries, now)
	}
	if background, send := p.take(backgroundGroupQueries, now), p.take(groupQueries, now); background == 0 || send != 0 {
		t.Errorf("the background waits %v, and a send %v", background, send)
	}
}

func TestPausesDoubleUntilAnAnswer(t *testing.T) {
	p, now := newTestPacer(t), time.Now()
	for i, want := 0, firstPause; i < 70; i, want = i+1, min(2*want, longestPause) {
		if first, again, wait := p.pause(lookups, now), p.pause(lookups, now), p.take(lookups, now); first != want || again != want || wait != want {
			t.Fatalf("refusal %d: %v, %v and %v, want %v", i, first, again, wait, want)
		}
		now = now.Add(want)
	}
	p.answered(lookups, now)
	if pause := p.pause(lookups, now); pause != firstPause {
		t.Errorf("after an answer: %v", pause)
	}
}

// The timelock is asked for again as soon as its last answer is old, so one that is forgotten makes a flood.
func TestTheAnswerAboutTheTimelockIsRemembered(t *testing.T) {
	p, now := newTestPacer(t), time.Now().Round(0)
	p.answered(timelockQueries, now)
	if _, answered := newPacer(p.path, p.log).peek(timelockQueries, now); !answered.Equal(now) {
		t.Errorf("answered at %v, want %v", answered, now)
	}
}
