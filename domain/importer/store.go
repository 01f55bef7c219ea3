package importer

import (
	"context"
	"time"

	"wamcp/domain/archive"
)

// A batch is one transaction. Its size follows the time that the last one held the write lock,
// which depends on the disk, and on how scattered its messages are.
const (
	batchTime                   = 400 * time.Millisecond
	smallestBatch, largestBatch = 500, 10_000
	firstBatch                  = 4000
	batchBytes                  = 2 << 20
	// amendmentCost is how many new entries take as long as bringing a stored one up to date.
	amendmentCost = 10
)

// batcher gathers entries into transactions.
type batcher struct {
	*archive.Import
	result       *Result
	entries      []archive.Imported
	fresh, bytes int
	limit        int
}

func (b *batcher) size() int { return b.fresh + (len(b.entries)-b.fresh)*amendmentCost }

func (b *batcher) add(ctx context.Context, e *archive.Imported) error {
	b.entries, b.bytes = append(b.entries, *e), b.bytes+len(e.Text)
	if e.Copy == 0 {
		b.fresh++
	}
	if b.size() < b.limit && b.bytes < batchBytes {
		return nil
	}
	return b.flush(ctx)
}

func (b *batcher) flush(ctx context.Context) error {
	updated, err := b.Add(ctx, b.entries)
	if err != nil {
		return err
	}
	b.limit = min(max(int(float64(b.size())*batchTime.Seconds()/(b.Held()+time.Millisecond).Seconds()), smallestBatch), largestBatch)
	b.result.Imported, b.result.Updated = b.result.Imported+b.fresh, b.result.Updated+updated
	b.entries, b.fresh, b.bytes = b.entries[:0], 0, 0
	return nil
}

// store writes the file's entries as their fates say, and then its span.
func (j *job) store(ctx context.Context, plan archive.ImportPlan, o *overlap) error {
	batch := &batcher{Import: j.account.Archive.Import(plan), result: &j.result, limit: firstBatch}
	var decided fate
	nextFate := o.fates.read()
	nextFate(&decided)
	err := j.each(ctx, Storing, func(number int64, e *entry) error {
		if decided.Entry == number {
			needed := j.follow(decided, e)
			if nextFate(&decided); !needed {
				return nil
			}
		}
		if o.fates.err != nil {
			return o.fates.err
		}
		if e.File != nil {
			if err := j.intake.Keep(e.held, e.Details.Media.Mime); err != nil {
				return err
			}
		}
		return batch.add(ctx, &e.Imported)
	})
	if err != nil {
		return err
	}
	if err := batch.flush(ctx); err != nil {
		return err
	}
	if j.result.TooOld > 0 {
		if err := batch.LeaveOut(ctx, j.newestTooOld); err != nil {
			return err
		}
	}
	if j.result.Reattributed, err = batch.Reattribute(ctx); err != nil {
		return err
	}
	j.result.ChatID, err = batch.Finish(ctx, j.file.SHA256, j.view.Zone.String(), j.vouchedSpan())
	return err
}

// follow applies its fate to an entry, and reports whether the archive has any use for it.
func (j *job) follow(f fate, e *entry) bool {
	if f.Copy != 0 {
		e.Copy = f.Copy
		return !f.Guessed && (e.File != nil || e.Edited || e.Deleted || e.Details.Poll != nil)
	}
	if e.Early = f.Early; !f.Early && !j.file.HasSeconds {
		e.Time = time.Unix(f.Second, 0)
	}
	return true
}

// vouchedSpan is the stretch that the file speaks for, without any part that has not happened yet.
func (j *job) vouchedSpan() archive.Span {
	span := j.spanOf(j.file.From, j.file.Through)
	span.Stop = max(span.Start, min(span.Stop, j.account.Now().Unix()+1))
	return span
}
