package importer

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"wamcp/domain/store/archive"
)

// A batch is one transaction. Its size follows the time that the last one held the write lock,
// which depends on the disk, and on how scattered its messages are.
const (
	batchTime                   = 400 * time.Millisecond
	smallestBatch, largestBatch = 500, 20_000
	firstBatch                  = 4000
	batchBytes                  = 2 << 20
	// updateCost is how many new entries take as long as bringing a stored one up to date.
	updateCost = 10
)

// batcher gathers entries into transactions, and stores each while the next is gathered.
type batcher struct {
	*archive.Import
	result       *Result
	entries      []archive.Imported
	fresh, bytes int
	limit        int
	// spare is the buffer of the batch being stored. pending waits for that batch, and counts it in result.
	spare   []archive.Imported
	pending func() error
}

func (b *batcher) size() int { return b.fresh + (len(b.entries)-b.fresh)*updateCost }

func (b *batcher) add(ctx context.Context, e *archive.Imported) error {
	b.entries = append(b.entries, *e)
	b.bytes += len(e.Text)
	if e.Copy == 0 {
		b.fresh++
	}
	if b.size() < b.limit && b.bytes < batchBytes {
		return nil
	}
	return b.flush(ctx)
}

// flush starts to store the entries, once the batch before them is stored.
func (b *batcher) flush(ctx context.Context) error {
	if err := b.wait(); err != nil {
		return err
	}
	entries, fresh, size := b.entries, b.fresh, b.size()
	b.entries, b.fresh, b.bytes = b.spare[:0], 0, 0
	b.spare = entries
	var updated int
	var storing errgroup.Group
	storing.Go(func() (err error) {
		defer func() { // the job runner cannot recover a panic in this goroutine
			if failure := recover(); failure != nil {
				err = fmt.Errorf("the import crashed: %v", failure)
			}
		}()
		updated, err = b.Add(ctx, entries)
		return err
	})
	b.pending = func() error {
		if err := storing.Wait(); err != nil {
			return err
		}
		b.limit = min(max(int(float64(size)*batchTime.Seconds()/(b.LockTime()+time.Millisecond).Seconds()), smallestBatch), largestBatch)
		b.result.Imported += fresh
		b.result.Updated += updated
		return nil
	}
	return nil
}

// wait returns once nothing is being stored.
func (b *batcher) wait() error {
	pending := b.pending
	b.pending = nil
	if pending == nil {
		return nil
	}
	return pending()
}
