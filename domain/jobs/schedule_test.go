package jobs

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"wamcp/dates"
	"wamcp/domain"
	"wamcp/domain/store/locks"
)

var eight = time.Date(2026, time.March, 2, 8, 0, 0, 0, time.UTC)

// scheduler repeats jobs whose result is the day on which they were due.
func scheduler(t *testing.T, dir string) testProcess {
	return process(t, dir, echo, func(d *Definition[any, any, Job]) {
		d.Renew = func(_ context.Context, _ any, due time.Time) (any, error) { return due.Day(), nil }
	})
}

// plan schedules a job while it holds the lock of a worker, so that only the test makes rounds.
func plan(t *testing.T, r testProcess, every Interval) domain.JobID {
	presence := locks.New(filepath.Join(r.Folder, workerLock))
	must(0, presence.RLock())
	defer presence.Close()
	original := ended(t, r, r.submit(0), Done)
	return must(r.queue.Schedule(t.Context(), original.ID, Timetable{Start: eight, Every: every, Zone: "UTC"}, ""))
}

func wantRuns(t *testing.T, r testProcess, want ...string) {
	t.Helper()
	var days []string
	for _, job := range slices.Backward(must(r.List())) {
		if job.Schedule == nil {
			days = append(days, string(ended(t, r, job.ID, Done).Result))
		}
	}
	if !slices.Equal(days[1:], want) {
		t.Fatalf("ran for days %v, want %v", days[1:], want)
	}
}

func TestEachOccurrenceRunsOnceAmongManyWorkers(t *testing.T) {
	dir := t.TempDir()
	r := scheduler(t, dir)
	id := plan(t, r, Daily)
	rounds := func(now time.Time, want ...string) {
		t.Helper()
		var all sync.WaitGroup
		for range 6 {
			worker := scheduler(t, dir)
			all.Go(func() { worker.round(t.Context(), now) })
		}
		all.Wait()
		wantRuns(t, r, want...)
	}
	rounds(eight.Add(-time.Second))
	rounds(eight, "2")
	rounds(eight.Add(23*time.Hour), "2")
	rounds(eight.AddDate(0, 0, 1), "2", "3")
	rounds(eight.AddDate(0, 0, 5).Add(20*time.Hour), "2", "3", "7")
	if s := must(r.read(id)).Schedule; s.Missed != 3 || !s.At(s.Turn).Equal(eight.AddDate(0, 0, 6)) {
		t.Errorf("after a long absence: %+v", s)
	}
	must(0, scheduler(t, dir).Cancel(t.Context(), id))
	ended(t, r, id, Cancelled)
	rounds(eight.AddDate(0, 0, 9), "2", "3", "7")
}

func TestACrashAfterStartingAnOccurrenceDoesNotRepeatIt(t *testing.T) {
	r := scheduler(t, t.TempDir())
	id := plan(t, r, Once)
	must(0, r.startOccurrence(t.Context(), must(r.read(id))))
	r.round(t.Context(), eight)
	ended(t, r, id, Done)
	r.round(t.Context(), eight.AddDate(1, 0, 0))
	wantRuns(t, r, "2")
}

func TestSchedulingNeedsAWorkerAndARepeatableKind(t *testing.T) {
	dir := t.TempDir()
	r, worker := scheduler(t, dir), process(t, dir, echo)
	id := r.submit(0)
	stop := worker.startWorker(t)
	if _, err := worker.Repeat(t.Context(), id, "", Once, ""); !domain.HasCode(err, domain.InvalidRequest) {
		t.Errorf("a kind that does not repeat: %v", err)
	}
	must(r.queue.Schedule(t.Context(), id, Timetable{Start: eight}, ""))
	stop()
	if _, err := r.queue.Schedule(t.Context(), id, Timetable{Start: eight}, ""); !domain.HasCode(err, domain.InvalidRequest) {
		t.Errorf("with no worker: %v", err)
	}
}

func TestTimetablesKeepToTheLocalCalendar(t *testing.T) {
	now := time.Date(2026, time.January, 10, 9, 0, 0, 0, must(dates.Zone("Europe/Lisbon")))
	for _, c := range []struct {
		at    string
		every Interval
		turn  int
		want  string
	}{
		{"2026-01-31T08:00", Monthly, 1, "2026-02-28T08:00:00Z"},
		{"2026-01-31 08:00", Monthly, 2, "2026-03-31T08:00:00+01:00"},
		{"2026-03-28T05:00:00-03:00", Daily, 1, "2026-03-29T08:00:00+01:00"},
		{"", Weekly, 2, "2026-01-24T09:00:00Z"},
		{"", Hourly, 3, "2026-01-10T12:00:00Z"},
	} {
		var stored Timetable
		must(0, json.Unmarshal(must(json.Marshal(must(NewTimetable(c.at, c.every, now)))), &stored))
		if got := stored.At(c.turn).Format(time.RFC3339); got != c.want {
			t.Errorf("%+v gave %s", c, got)
		}
	}
	for at, every := range map[string]Interval{"2026-01-09T08:00": Daily, "amanhã": Once, "2026-02-30T08:00": Once, "": "second"} {
		if _, err := NewTimetable(at, every, now); !domain.HasCode(err, domain.InvalidRequest) {
			t.Errorf("%q every %q: %v", at, every, err)
		}
	}
}
