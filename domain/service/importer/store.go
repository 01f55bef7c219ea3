package importer

import (
	"cmp"
	"context"
	"time"

	"wamcp/domain/store/archive"
)

// store writes the file's entries as the overlap decided, and then its span.
func (imp *chatImport) store(ctx context.Context, plan archive.ImportPlan, o *overlap) error {
	batch := &batcher{Import: imp.Archive.Import(plan), result: &imp.result, limit: firstBatch}
	defer batch.wait() //nolint:errcheck // only another failure leaves a batch to wait for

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
	if err := cmp.Or(batch.flush(ctx), batch.wait()); err != nil {
		return err
	}
	if imp.result.TooOld > 0 {
		if err := batch.LeaveOut(ctx, imp.newestTooOld); err != nil {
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
		e.Copy = d.Copy
		return !d.Guessed && (e.File != nil || e.Edited || e.Deleted || e.Details.Poll != nil)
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
