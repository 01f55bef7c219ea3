package media

import (
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"wamcp/domain"
	"wamcp/media/extract"
)

// maxReadsAtOnce is more than [maxProcessing], so that files are downloaded while others are read.
const maxReadsAtOnce = 4

// maxFailuresKept bounds the memory of [failures].
const maxFailuresKept = 10_000

// ReadAll reads the files of messages, in order, until ctx's deadline, and lists those that failed. Files that an earlier call
// tried and did not finish come last, so that a few slow ones cannot keep each call from getting further.
// Its only error is ctx's cancellation.
func (l *Library) ReadAll(ctx context.Context, ids []domain.MessageID) (failed []Skipped, err error) {
	ids = l.failures.putLast(ids)
	checkOCR := sync.OnceValue(func() error { return extract.CheckOCR(ctx, "") })
	outcomes := make([]error, len(ids))
	var readers errgroup.Group
	readers.SetLimit(maxReadsAtOnce)
	for i := 0; i < len(ids) && ctx.Err() == nil; i++ {
		readers.Go(func() error {
			err := l.readUnlessFutile(ctx, ids[i], checkOCR)
			if err != nil {
				l.failures.add(ids[i])
			}
			if ctx.Err() == nil {
				outcomes[i] = err
			}
			return nil
		})
	}
	_ = readers.Wait() // the errors are in outcomes
	if errors.Is(ctx.Err(), context.Canceled) {
		return nil, ctx.Err()
	}
	for i, err := range outcomes {
		if err != nil {
			failed = append(failed, Skipped{ids[i], domain.AsError(err)})
		}
	}
	return failed, nil
}

// readUnlessFutile does not download a picture that nothing could read. A PDF whose scanned pages stay unread has failed.
func (l *Library) readUnlessFutile(ctx context.Context, id domain.MessageID, checkOCR func() error) error {
	a, _, err := l.stored(ctx, id)
	if err != nil {
		return err
	}
	if a.Type == domain.ImageMessage && checkOCR() != nil {
		return checkOCR()
	}
	if err := l.read(ctx, id, ""); err != nil {
		return err
	}
	if _, reading, err := l.stored(ctx, id); err != nil || reading == nil || len(reading.Scans) == 0 {
		return err
	}
	if err := checkOCR(); err != nil {
		return err
	}
	return domain.Errorf(domain.TooLarge, "the PDF has more scanned pages than wamcp reads").WithRemedy(ShowScans)
}

// failures remembers the messages whose files this process could not read, or not in time.
type failures struct {
	mu  sync.Mutex
	ids map[domain.MessageID]bool
}

func (f *failures) add(id domain.MessageID) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.ids == nil || len(f.ids) > maxFailuresKept {
		f.ids = map[domain.MessageID]bool{}
	}
	f.ids[id] = true
}

func (f *failures) putLast(ids []domain.MessageID) []domain.MessageID {
	f.mu.Lock()
	defer f.mu.Unlock()
	var fresh, failed []domain.MessageID
	for _, id := range ids {
		if f.ids[id] {
			failed = append(failed, id)
		} else {
			fresh = append(fresh, id)
		}
	}
	return slices.Concat(fresh, failed)
}
