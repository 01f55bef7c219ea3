package jobs

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/settings"
	"wamcp/domain/store/records"
)

const testKind Kind = "test"

type (
	testWork = func(context.Context, any, func(Progress)) (any, error)
	testJob  = Typed[any, any]
)

// definition hides a job whose request is "secret" while the policy restricts reading.
func definition(r *Runner, work testWork) Definition[any, any, Job] {
	return Definition[any, any, Job]{
		Kind: testKind, Work: work, ListInFull: true, NoRepeat: domain.Advice{Hint: "Ask again."},
		Authorize: func(ctx context.Context, job testJob) error {
			if job.Request == "secret" && !must(r.Policies.For(ctx)).Readable.IsAll() {
				return domain.Errorf(domain.Forbidden, "hidden")
			}
			return nil
		},
		Describe: func(_ context.Context, job testJob) (Job, error) { return job.Job, nil },
	}
}

// testProcess is a Runner on a folder. Locks exclude Runners of one process as they do those of several.
type testProcess struct {
	*Runner
	queue      *Queue[any, any, Job]
	restricted *atomic.Bool
}

func process(t *testing.T, dir string, work testWork, adjust ...func(*Definition[any, any, Job])) testProcess {
	p := testProcess{restricted: new(atomic.Bool)}
	load := func() (s settings.Settings, err error) {
		if p.restricted.Load() {
			s.ReadAllow = []domain.ChatID{"c_a"}
		}
		return s, nil
	}
	p.Runner = NewRunner(Config{
		Folder: dir, Policies: policy.NewSource(load, policy.Options{Timezone: "UTC"}, time.Now),
		Paused: func() bool { return false }, Log: slog.New(slog.DiscardHandler),
	})
	d := definition(p.Runner, work)
	for _, change := range adjust {
		change(&d)
	}
	p.queue = Register(p.Runner, d)
	t.Cleanup(p.Close)
	return p
}

func (p testProcess) submit(request any) domain.JobID {
	return must(p.queue.Submit(context.Background(), request))
}

// startWorker returns once the process is a worker, with the function that stops it.
func (p testProcess) startWorker(t *testing.T) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var worker sync.WaitGroup
	worker.Go(func() { p.Work(ctx) })
	t.Cleanup(worker.Wait)
	for !must(p.HasWorker(ctx)) {
		time.Sleep(poll)
	}
	return func() {
		cancel()
		worker.Wait()
	}
}

func echo(_ context.Context, request any, _ func(Progress)) (any, error) { return request, nil }

func endless(ctx context.Context, _ any, report func(Progress)) (any, error) {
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

func ended(t *testing.T, r testProcess, id domain.JobID, want Status) Job {
	t.Helper()
	job := must(r.queue.Wait(t.Context(), id, time.Minute, nil))
	if job.Status != want {
		t.Fatalf("the job is %s (%v), want %s", job.Status, job.Error, want)
	}
	return job
}

// until watches a record without resuming its job.
func until(t *testing.T, r testProcess, id domain.JobID, holds func(Job) bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(must(r.read(id))); time.Sleep(poll) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up on %+v", must(r.read(id)))
		}
	}
}

func inStage(stage string) func(Job) bool {
	return func(job Job) bool { return job.Progress != nil && job.Progress.Stage == stage }
}

func TestOutcomesAreRecorded(t *testing.T) {
	r := process(t, t.TempDir(), func(_ context.Context, request any, _ func(Progress)) (any, error) {
		switch request {
		case "fail":
			return nil, domain.Errorf(domain.Offline, "no network")
		case "panic":
			panic("boom")
		}
		return 42, nil
	})
	if job := ended(t, r, r.submit("work"), Done); string(job.Result) != "42" {
		t.Errorf("result %s", job.Result)
	}
	if job := ended(t, r, r.submit("fail"), Failed); job.Error.Code != domain.Offline {
		t.Errorf("error %+v", job.Error)
	}
	if job := ended(t, r, r.submit("panic"), Failed); !strings.Contains(job.Error.Message, "boom") {
		t.Errorf("error %+v", job.Error)
	}
}

func TestAnotherProcessWatchesAndCancelsWithoutTakingOver(t *testing.T) {
	dir := t.TempDir()
	first, second := process(t, dir, endless), process(t, dir, echo)
	id := first.submit(1)
	until(t, second, id, inStage("busy"))
	if job := must(second.queue.Wait(t.Context(), id, 3*poll, nil)); job.Status != Running || second.HasRun() {
		t.Fatalf("the job is %s; taken over: %t", job.Status, second.HasRun())
	}
	gone, leave := context.WithCancel(t.Context())
	if _, err := second.Wait(gone, id, time.Hour, func(Progress) { leave() }); !errors.Is(err, context.Canceled) {
		t.Errorf("a wait that was given up returned %v", err)
	}
	must(0, second.Cancel(t.Context(), id))
	ended(t, second, id, Cancelled)
	must(0, second.Cancel(t.Context(), id))
	first.Close()
	if len(must(first.store.IDs(records.LockSuffix)))+len(must(first.store.IDs(cancelSuffix))) > 0 {
		t.Errorf("left behind: %v", must(os.ReadDir(dir)))
	}
}

func TestOrderlyStopsNeverExhaustAJob(t *testing.T) {
	dir := t.TempDir()
	r := process(t, dir, endless)
	id := r.submit(7)
	for range maxAttempts + 1 {
		r.Close()
		r = process(t, dir, endless)
		must(r.resume(id))
	}
	r.Close()
	worker := process(t, dir, echo)
	worker.startWorker(t)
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
	var forgotten atomic.Int64
	r := process(t, dir, endless, func(d *Definition[any, any, Job]) { d.Forget = func(any) { forgotten.Add(1) } })
	var ids []domain.JobID
	for i := range maxUnfinished {
		ids = append(ids, r.submit(i))
		until(t, r, ids[i], inStage(map[bool]string{true: "busy", false: StageQueued}[i < maxRunning]))
	}
	if _, err := process(t, dir, echo).queue.Submit(t.Context(), 0); !domain.HasCode(err, domain.RateLimited) {
		t.Fatalf("one too many: %v", err)
	}
	for _, id := range ids[maxRunning+1:] {
		must(0, r.Cancel(t.Context(), id))
	}
	for _, id := range ids[maxRunning+1:] {
		ended(t, r, id, Cancelled)
	}
	if n := forgotten.Load(); n != maxUnfinished-maxRunning-1 {
		t.Errorf("%d of the jobs that were cancelled in the queue are forgotten", n)
	}
	must(0, r.Cancel(t.Context(), ids[0]))
	until(t, r, ids[maxRunning], inStage("busy"))
	r.submit(0)
}

func TestBadRecordsAndIDs(t *testing.T) {
	r := process(t, t.TempDir(), echo)
	must(0, os.WriteFile(r.store.Path("j_torn", records.Suffix), []byte(`{"version": 1, "id`), 0o600))
	must(0, os.WriteFile(r.store.Path("j_newer", records.Suffix), []byte(`{"version": 99, "status": "running"}`), 0o600))
	all := listed(t, r)
	if len(all) != 2 || all[0].Report.(unreadable).Status != Failed || all[1].Report.(unreadable).Status != Failed {
		t.Errorf("listed %+v", all)
	}
	for id, code := range map[domain.JobID]domain.Code{"j_none": domain.NotFound, "../j_torn": domain.InvalidRequest, "j_newer": domain.Internal} {
		if _, err := r.resume(id); !domain.HasCode(err, code) {
			t.Errorf("%s: %v, want %s", id, err, code)
		}
	}
}

func listed(t *testing.T, r testProcess) (all []Described) {
	for loaded, err := range records.Newest(nil, must(r.Listing(t.Context()))) {
		all = append(all, must(loaded.Item, err))
	}
	return all
}

func TestAnIncompleteKindIsRefused(t *testing.T) {
	r := process(t, t.TempDir(), echo)
	for missing, spoil := range map[string]func(*Definition[any, any, Job]){
		"a name":            func(d *Definition[any, any, Job]) { d.Kind = "" },
		"a name of its own": func(d *Definition[any, any, Job]) { d.Kind = testKind },
		"Work":              func(d *Definition[any, any, Job]) { d.Work = nil },
		"Authorize":         func(d *Definition[any, any, Job]) { d.Authorize = nil },
		"Describe":          func(d *Definition[any, any, Job]) { d.Describe = nil },
		"NoRepeat":          func(d *Definition[any, any, Job]) { d.NoRepeat = domain.Advice{} },
	} {
		t.Run(missing, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("it was registered")
				}
			}()
			d := definition(r.Runner, echo)
			d.Kind = "other"
			spoil(&d)
			Register(r.Runner, d)
		})
	}
}

func TestAHiddenJobIsNeitherShownNorCancelledNorRepeated(t *testing.T) {
	dir := t.TempDir()
	r := process(t, dir, endless)
	id := r.submit("secret")
	until(t, r, id, inStage("busy"))
	call := must(r.Policies.Begin(t.Context()))
	_, narrowedErr := r.Wait(call, id, time.Minute, func(Progress) {
		must(0, r.Cancel(call, id))
		r.restricted.Store(true)
	})
	_, peekErr := r.queue.Peek(t.Context(), id)
	_, repeatErr := r.Repeat(t.Context(), id, "", Once, "")
	for i, err := range []error{narrowedErr, peekErr, repeatErr, r.Cancel(t.Context(), id)} {
		if !domain.HasCode(err, domain.Forbidden) {
			t.Errorf("call %d: %v", i, err)
		}
	}
	if all := listed(t, r); len(all) != 0 {
		t.Errorf("listed %+v", all)
	}
	brief := process(t, dir, echo, func(d *Definition[any, any, Job]) { d.ListInFull = false })
	brief.restricted.Store(true)
	if all := listed(t, brief); len(all) != 1 || all[0].Report != (Summary{JobID: id, Status: Cancelled}) {
		t.Errorf("as summaries: %+v", all)
	}
}

func TestAJobDoesNotKeepThePolicyOfItsCall(t *testing.T) {
	var r testProcess
	r = process(t, t.TempDir(), func(ctx context.Context, _ any, _ func(Progress)) (any, error) {
		return must(r.Policies.For(ctx)).Readable.IsAll(), nil
	})
	call := must(r.Policies.Begin(t.Context()))
	r.restricted.Store(true)
	if job := ended(t, r, must(r.queue.Submit(call, 0)), Done); string(job.Result) != "false" {
		t.Error("the job could read every chat")
	}
}

func TestTheJobOfAnExportIsFound(t *testing.T) {
	r := process(t, t.TempDir(), echo)
	want := r.submit(map[string]string{"export_id": "e_a"})
	r.submit(map[string]string{"export_id": "e_a"})
	r.submit(0)
	for export, want := range map[domain.ExportID]domain.JobID{"e_a": want, "e_b": "", "": ""} {
		if got := must(r.Making(export)).ID; got != want {
			t.Errorf("%q: got %q, want %q", export, got, want)
		}
	}
}
