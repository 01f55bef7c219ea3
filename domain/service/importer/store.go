package importer

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"wamcp/domain/dedup"
	"wamcp/domain/store/archive"
)

// store writes the file's entries as the overlap decided, and then its span.
func (imp *chatImport) store(ctx context.Context, plan archive.ImportPlan, o *overlap) error {
	batch := &batcher{Import: imp.Archive.Import(plan), result: &imp.result, limit: firstBatch}
	defer batch.storing.Wait() //nolint:errcheck // only another failure leaves a batch to wait for

	imp.result.Attachments, imp.result.TooOld = Attachments{}, 0 // an earlier pass may have counted some
	var decided decision
	nextDecision := o.decisions.read()
	nextDecision(&decided)
	err := imp.each(ctx, Storing, func(number int64, e *entry) error {
		if decided.Entry == number {
			needed := imp.apply(decided, e)
			nextDecision(&decided)
			if !needed {
				return nil
			}
		}
		if o.decisions.err != nil {
			return o.decisions.err
		}
		if e.File != nil {
			if err := imp.staging.Keep(e.staged, e.Details.Media.Mime); err != nil {
				return err
			}
		}
		return batch.add(ctx, &e.Imported)
	})
	if err != nil {
		return err
	}
	if err := cmp.Or(batch.flush(ctx), batch.storing.Wait()); err != nil {
		return err
	}
	if imp.result.TooOld > 0 {
		if err := batch.LeaveOut(ctx, time.Unix(imp.newestTooOld, 0)); err != nil {
			return err
		}
	}
	if imp.result.Reattributed, err = batch.Reattribute(ctx); err != nil {
		return err
	}
	imp.result.ChatID, err = batch.Finish(ctx, imp.file.SHA256, imp.rules.Zone.String(), imp.coveredSpan())
	return err
}

// apply marks an entry as decided, and reports whether it is new or may update its stored copy.
func (imp *chatImport) apply(d decision, e *entry) bool {
	if d.Copy != 0 {
		e.Copy, e.Correction = d.Copy, d.Correction
		mayDiffer := e.File != nil || e.Edited || e.Deleted || e.Details.Poll != nil || e.Details.Event != nil
		return !d.Guessed && (mayDiffer || d.Correction != dedup.NoCorrection)
	}
	e.Early = d.Early
	if !d.Early && !imp.file.HasSeconds {
		e.Time = time.Unix(d.Second, 0)
	}
	return true
}

// coveredSpan is the span for which the file gives coverage, without any part that has not happened yet.
func (imp *chatImport) coveredSpan() archive.Span {
	span := imp.spanOf(imp.file.From, imp.file.Through)
	span.Stop = max(span.Start, min(span.Stop, imp.Now().Unix()+1))
	return span
}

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
	entries      []archive.Imported
	fresh, bytes int
	limit        int

	// storing runs the batch before these entries. The fields below are its own until it has been waited for.
	storing   errgroup.Group
	spare     []archive.Imported
	nextLimit int
	result    *Result // only its Imported and Updated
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
	if err := b.storing.Wait(); err != nil {
		return err
	}
	fresh, size := b.fresh, b.size()
	b.entries, b.spare = b.spare[:0], b.entries
	b.fresh, b.bytes = 0, 0
	b.limit = cmp.Or(b.nextLimit, b.limit)
	b.storing.Go(func() (err error) {
		defer func() { // the job runner cannot recover a panic in this goroutine
			if failure := recover(); failure != nil {
				err = fmt.Errorf("the import crashed: %v", failure)
			}
		}()
		updated, err := b.Add(ctx, b.spare)
		if err != nil {
			return err
		}
		b.nextLimit = min(max(int(float64(size)*batchTime.Seconds()/(b.LockTime()+time.Millisecond).Seconds()), smallestBatch), largestBatch)
		b.result.Imported += fresh
		b.result.Updated += updated
		return nil
	})
	return nil
}
