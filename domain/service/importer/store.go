package importer

import (
	"cmp"
	"context"
	"time"

	"wamcp/domain/store/archive"
)

// store writes the file's entries as their fates say, and then its span.
func (j *job) store(ctx context.Context, plan archive.ImportPlan, o *overlap) error {
	batch := &batcher{Import: j.Archive.Import(plan), result: &j.result, limit: firstBatch}
	defer batch.wait()                                       //nolint:errcheck // only another failure leaves a batch to wait for
	j.result.Attachments, j.result.TooOld = Attachments{}, 0 // of a pass that was overtaken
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
			if err := j.staging.Keep(e.held, e.Details.Media.Mime); err != nil {
				return err
			}
		}
		return batch.add(ctx, &e.Imported)
	})
	if err != nil {
		return err
	}
	if err := cmp.Or(batch.flush(ctx), batch.wait()); err != nil {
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
	span.Stop = max(span.Start, min(span.Stop, j.Now().Unix()+1))
	return span
}
