package account

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"wamcp/domain"
	"wamcp/domain/archive"
	"wamcp/domain/database"
	"wamcp/domain/profile"
	"wamcp/domain/whatsapp"
)

const (
	// scrubEvery is how often a process looks whether it or another has deleted anything, and scrubRetry the pause after a failure.
	scrubEvery = 500 * time.Millisecond
	scrubRetry = 15 * time.Second
	// lastScrub bounds what an ending process does. The rest is left to the next.
	lastScrub = 10 * time.Second
)

// KeepScrubbing follows each deletion through to the profile's files, and completes the search index, until ctx ends.
// It removes no message. What is due is recorded in the archive, so it does not matter which process deleted.
func (a *Account) KeepScrubbing(ctx context.Context) {
	isBackup := a.Profile.IsBackup()
	if !isBackup {
		var loops sync.WaitGroup
		loops.Go(func() { a.repeat(ctx, "the search index could not be brought up to date", a.catchUp) })
		loops.Go(func() { a.repeat(ctx, "deleted messages could not be cleared from the files", a.scrub) })
		loops.Wait()
	}
	<-ctx.Done()

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastScrub)
	defer cancel()
	var err error
	if isBackup {
		err = a.Archive.MergeIndex(ctx) // which has work only if a person has purged from the backup
	} else {
		err = errors.Join(a.ifUpkeepDue(ctx, a.finishErasing), a.scrub(ctx))
	}
	if err != nil {
		a.Log.Debug("deleted messages are left for the next process to clear from the files", "error", domain.Redact(err.Error()))
	}
}

func (a *Account) repeat(ctx context.Context, failure string, work func(context.Context) error) {
	for {
		pause := scrubEvery
		if err := work(ctx); err != nil && !errors.Is(err, database.ErrInUse) && ctx.Err() == nil {
			a.Log.Error(failure, "error", domain.Redact(err.Error()))
			pause = scrubRetry
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

func (a *Account) scrub(ctx context.Context) error {
	if due, err := archive.Query(ctx, a.Archive, archive.View{}, (*archive.Reader).NeedsScrub); err != nil || !due {
		return err
	}
	return a.Archive.Scrub(ctx, func(ctx context.Context) error {
		files := a.SweepFiles(ctx)
		keys := whatsapp.ScrubKeys(ctx, a.Profile.Keys(), func(ids []string) (map[string]bool, error) {
			return archive.Query(ctx, a.Archive, archive.View{}, func(r *archive.Reader) map[string]bool { return r.Gone(ids) })
		})
		return cmp.Or(files, keys)
	})
}

// SweepFiles removes the cached files that no message has any more.
func (a *Account) SweepFiles(ctx context.Context) error {
	return a.Archive.SweepFiles(ctx, func(sha256 []byte) error { return os.RemoveAll(a.Profile.MediaOf(sha256)) })
}

// catchUp does the long work that an update or a large deletion leaves.
func (a *Account) catchUp(ctx context.Context) error {
	return a.ifUpkeepDue(ctx, func(ctx context.Context) error {
		if err := a.Archive.MergeIndex(ctx); err != nil {
			return err
		}
		if err := a.buildIndex(ctx); err != nil {
			return err
		}
		return a.finishErasing(ctx)
	})
}

// finishErasing is the part of that work which even a short command sees through.
func (a *Account) finishErasing(ctx context.Context) error {
	if err := a.Archive.MergeIndex(ctx); err != nil {
		return err
	}
	return a.Archive.RemoveLeftovers(ctx, whatsapp.CleanRawForm, func(ctx context.Context) error {
		if _, err := os.Stat(a.Profile.Keys()); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return database.WipePages(ctx, a.Profile.Keys())
	})
}

// ifUpkeepDue leaves work to another process that is at it. Two would fill each other's pauses, and keep new messages out.
func (a *Account) ifUpkeepDue(ctx context.Context, work func(context.Context) error) error {
	if due, err := archive.Query(ctx, a.Archive, archive.View{}, (*archive.Reader).NeedsUpkeep); err != nil || !due {
		return err
	}
	lock := profile.NewLock(a.Profile.IndexLock())
	if held, err := lock.TryLock(); !held {
		return err
	}
	return errors.Join(work(ctx), lock.Close())
}

func (a *Account) buildIndex(ctx context.Context) error {
	const reportEvery = 5 // percent
	next := 0
	return a.Archive.BuildIndex(ctx, func(percent int) {
		if percent >= next {
			a.Log.Warn("building the search index; searches wait for it", "percent", percent)
			next = min(percent+reportEvery, 100)
		}
	})
}

// AwaitIndex reports whether the search index is whole, after waiting for that for at most patience.
func (a *Account) AwaitIndex(ctx context.Context, patience time.Duration) bool {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		progress, err := archive.Query(ctx, a.Archive, archive.View{}, (*archive.Reader).Indexing)
		if err != nil || progress == nil {
			return err == nil
		}
	}
	return false
}
