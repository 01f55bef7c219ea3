package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"wamcp/domain"
)

const testKind Kind = "test"

// process is a Runner on a folder. Locks exclude Runners of one process as they do those of several.
func process(t *testing.T, dir string, work Work) *Runner {
	r := NewRunner(dir, slog.New(slog.DiscardHandler))
	r.Handle(testKind, work)
	t.Cleanup(r.Close)
	return r
}

func echo(_ context.Context, request json.RawMessage, _ func(Progress)) (any, error) {
	return request, nil
}

func endless(ctx context.Context, _ json.RawMessage, report func(Progress)) (any, error) {
	report(Progress{Stage: "busy"})
	<-ctx.Done()
	return nil, ctx.Err()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ended(t *testing.T, r *Runner, id domain.JobID, want Status) Job {
	t.Helper()
	job := must(r.Wait(t.Context(), id, time.Minute, func(Job) {}))
	if job.Status != want {
		t.Fatalf("the job is %s (%v), want %s", job.Status, job.Error, want)
	}
	return job
}

// until watches a record without resuming its job.
func until(t *testing.T, r *Runner, id domain.JobID, holds func(Job) bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(must(r.Peek(id))); time.Sleep(poll) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up on %+v", must(r.Peek(id)))
		}
	}
}

func inStage(stage string) func(Job) bool {
	return func(job Job) bool { return job.Progress != nil && job.Progress.Stage == stage }
}

func TestOutcomesAreRecorded(t *testing.T) {
	r := process(t, t.TempDir(), func(_ context.Context, request json.RawMessage, _ func(Progress)) (any, error) {
		switch string(request) {
		case `"fail"`:
			return nil, domain.Errorf(domain.Offline, "no network")
		case `"panic"`:
			panic("boom")
		}
		return 42, nil
	})
	if job := ended(t, r, must(r.Start(testKind, "work")), Done); string(job.Result) != "42" {
		t.Errorf("result %s", job.Result)
	}
	if job := ended(t, r, must(r.Start(testKind, "fail")), Failed); job.Error.Code != domain.Offline {
		t.Errorf("error %+v", job.Error)
	}
	if job := ended(t, r, must(r.Start(testKind, "panic")), Failed); !strings.Contains(job.Error.Message, "boom") {
		t.Errorf("error %+v", job.Error)
	}
}

func TestAnotherProcessWatchesAndCancelsWithoutTakingOver(t *testing.T) {
	dir := t.TempDir()
	first, second := process(t, dir, endless), process(t, dir, echo)
	id := must(first.Start(testKind, 1))
	until(t, second, id, inStage("busy"))
	if job := must(second.Wait(t.Context(), id, 3*poll, func(Job) {})); job.Status != Running || second.HasRun() {
		t.Fatalf("the job is %s; taken over: %t", job.Status, second.HasRun())
	}
	gone, leave := context.WithCancel(t.Context())
	if _, err := second.Wait(gone, id, time.Hour, func(Job) { leave() }); !errors.Is(err, context.Canceled) {
		t.Errorf("a wait that was given up returned %v", err)
	}
	must(0, second.Cancel(id))
	ended(t, second, id, Cancelled)
	must(0, second.Cancel(id))
	if first.Close(); len(must(first.having(lockFile)))+len(must(first.having(cancelFile))) > 0 {
		t.Errorf("left behind: %v", must(os.ReadDir(dir)))
	}
}

func TestOrderlyStopsNeverExhaustAJob(t *testing.T) {
	dir := t.TempDir()
	r := process(t, dir, endless)
	id := must(r.Start(testKind, 7))
	for range maxAttempts + 1 {
		r.Close()
		r = process(t, dir, endless)
		must(r.Get(id))
	}
	r.Close()
	worker := process(t, dir, echo)
	worker.StartWorker(time.Now)
	until(t, worker, id, func(job Job) bool { return job.Status == Done && string(job.Result) == "7" })
}

func TestAJobThatKeepsKillingItsProcessFails(t *testing.T) {
	r := process(t, t.TempDir(), echo)
	for attempts, want := range map[int]Status{maxAttempts - 1: Done, maxAttempts: Failed} {
		job := newJob(domain.NewID[domain.JobID](), testKind, []byte("1"))
		job.Attempts = attempts
		must(0, r.save(&job))
		ended(t, r, job.ID, want)
	}
}

func TestJobsQueueUpToALimit(t *testing.T) {
	dir := t.TempDir()
	r := process(t, dir, endless)
	var ids []domain.JobID
	for i := range MaxUnfinished {
		ids = append(ids, must(r.Start(testKind, i)))
		until(t, r, ids[i], inStage(map[bool]string{true: "busy", false: StageQueued}[i < MaxRunning]))
	}
	if _, err := process(t, dir, echo).Start(testKind, 0); !domain.HasCode(err, domain.RateLimited) {
		t.Fatalf("one too many: %v", err)
	}
	for _, id := range ids[MaxRunning+1:] {
		must(0, r.Cancel(id))
	}
	for _, id := range ids[MaxRunning+1:] {
		ended(t, r, id, Cancelled)
	}
	must(0, r.Cancel(ids[0]))
	until(t, r, ids[MaxRunning], inStage("busy"))
	must(r.Start(testKind, 0))
}

func TestBadRecordsAndIDs(t *testing.T) {
	r := process(t, t.TempDir(), echo)
	must(0, os.WriteFile(r.path("j_torn", recordFile), []byte(`{"version": 1, "id`), 0o600))
	must(0, os.WriteFile(r.path("j_newer", recordFile), []byte(`{"version": 99, "status": "running"}`), 0o600))
	if all := must(r.List()); len(all) != 2 || all[0].Status != Failed || all[1].Status != Failed {
		t.Errorf("listed %+v", all)
	}
	for id, code := range map[domain.JobID]domain.Code{"j_none": domain.NotFound, "../j_torn": domain.InvalidRequest, "j_newer": domain.Internal} {
		if _, err := r.Get(id); !domain.HasCode(err, code) {
			t.Errorf("%s: %v, want %s", id, err, code)
		}
	}
}
