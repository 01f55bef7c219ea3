package jobs

import (
	"context"
	"sync"
	"testing"

	"wamcp/domain"
)

func TestCallersWhoJoinAtOnceShareOneJob(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	endless := func(ctx context.Context, _ any, _ func(Progress)) (any, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	processes := []testProcess{process(t, dir, endless), process(t, dir, endless)}
	join := func(p testProcess, request string) domain.JobID {
		return must(p.queue.Join(t.Context(), request, func(job testJob) bool { return job.Request == request }))
	}
	ids := make([]domain.JobID, 6)
	var callers sync.WaitGroup
	for i := range ids {
		callers.Go(func() { ids[i] = join(processes[i%2], "march") })
	}
	callers.Wait()
	for _, id := range ids {
		if id != ids[0] {
			t.Fatalf("the callers got %v", ids)
		}
	}
	if join(processes[0], "april") == ids[0] {
		t.Error("another request joined the job")
	}
	if err := processes[1].Cancel(t.Context(), ids[0]); err != nil {
		t.Fatal(err)
	}
	if join(processes[0], "march") == ids[0] {
		t.Error("a cancelled job was joined")
	}
}
