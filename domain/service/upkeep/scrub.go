package upkeep

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"wamcp/domain/store/archive"
	"wamcp/domain/store/locks"
	"wamcp/domain/store/sqlite"
	"wamcp/domain/waits"
	"wamcp/domain/whatsapp"
	"wamcp/domain/whatsapp/inbound"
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
func (k *Keeper) KeepScrubbing(ctx context.Context) {
	isBackup := k.Profile.IsBackup()
	if !isBackup {
		var loops sync.WaitGroup
		loops.Go(func() { k.repeat(ctx, "the search index could not be brought up to date", k.catchUp) })
		loops.Go(func() { k.repeat(ctx, "deleted messages could not be cleared from the files", k.scrub) })
		loops.Wait()
	}
	<-ctx.Done()

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastScrub)
	defer cancel()
	var err error
	if isBackup {
		err = k.Archive.MergeIndex(ctx) // which has work only if a person has purged from the backup
	} else {
		err = errors.Join(k.ifUpkeepDue(ctx, k.finishErasing), k.scrub(ctx))
	}
	if err != nil {
		k.Log.Debug("deleted messages are left for the next process to clear from the files", "error", err)
	}
}

func (k *Keeper) repeat(ctx context.Context, failure string, work func(context.Context) error) {
	for {
		pause := scrubEvery
		if err := work(ctx); err != nil && !errors.Is(err, sqlite.ErrInUse) && ctx.Err() == nil {
			k.Log.Error(failure, "error", err)
			pause = scrubRetry
		}
		if !waits.Sleep(ctx, pause) {
			return
		}
	}
}

func (k *Keeper) scrub(ctx context.Context) error {
	if due, err := archive.Inspect(ctx, k.Archive, archive.Bookkeeping.NeedsScrub); err != nil || !due {
		return err
	}
	return k.Archive.Scrub(ctx, func(ctx context.Context) error {
		files := k.Archive.SweepFiles(ctx, k.Profile.RemoveMedia)
		keys := whatsapp.ScrubKeys(ctx, k.Profile.Keys(), func(ids []string) (map[string]bool, error) {
			return archive.Inspect(ctx, k.Archive, func(b archive.Bookkeeping) map[string]bool { return b.ErasedAmong(ids) })
		})
		return cmp.Or(files, keys)
	})
}

// catchUp does the long work that an update or a large deletion leaves.
func (k *Keeper) catchUp(ctx context.Context) error {
	return k.ifUpkeepDue(ctx, func(ctx context.Context) error {
		if err := k.Archive.MergeIndex(ctx); err != nil {
			return err
		}
		if err := k.buildIndex(ctx); err != nil {
			return err
		}
		return k.finishErasing(ctx)
	})
}

// finishErasing is the part of that work which even a short command sees through.
func (k *Keeper) finishErasing(ctx context.Context) error {
	if err := k.Archive.MergeIndex(ctx); err != nil {
		return err
	}
	return k.Archive.RemoveLeftovers(ctx, inbound.CleanRawForm, func(ctx context.Context) error {
		if _, err := os.Stat(k.Profile.Keys()); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return sqlite.WipePages(ctx, k.Profile.Keys())
	})
}

// ifUpkeepDue leaves work to another process that is at it. Two would fill each other's pauses, and keep new messages out.
func (k *Keeper) ifUpkeepDue(ctx context.Context, work func(context.Context) error) error {
	if due, err := archive.Inspect(ctx, k.Archive, archive.Bookkeeping.NeedsUpkeep); err != nil || !due {
		return err
	}
	lock := locks.New(k.Profile.IndexLock())
	if held, err := lock.TryLock(); !held {
		return err
	}
	return errors.Join(work(ctx), lock.Close())
}

func (k *Keeper) buildIndex(ctx context.Context) error {
	const reportEvery = 5 // percent
	next := 0
	return k.Archive.BuildIndex(ctx, func(percent int) {
		if percent >= next {
			k.Log.Warn("building the search index; searches wait for it", "percent", percent)
			next = min(percent+reportEvery, 100)
		}
	})
}
