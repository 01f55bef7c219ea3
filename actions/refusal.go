package actions

import (
	"context"
	"slices"
	"time"

	"wamcp/domain"
)

const (
	refusedEvent = "refused"
	// noteTimeout is short, since the refusal may be that another process holds the ledger.
	noteTimeout = 200 * time.Millisecond
)

// noteRefusal records why a confirmation left an approved action pending, for the person who said yes.
func (l *Ledger) noteRefusal(ctx context.Context, id domain.ActionID, refusal error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), noteTimeout)
	defer cancel()
	failure := domain.AsError(refusal)
	detail := string(failure.Code) + ": " + failure.Message
	// The caller is told of the refusal, whether or not it can be recorded.
	_, _ = l.update(ctx, id, func(r *record) error {
		if r.Status == Pending && r.Approved && lastRefusal(r.Steps) != detail {
			r.Steps = append(r.Steps, Step{At: l.cfg.Now(), Event: refusedEvent, Detail: detail})
		}
		return nil
	})
}

// LastRefusal is the latest error that a confirmation met after a person's yes, as "code: message", or else empty.
func (a Action) LastRefusal() string { return lastRefusal(a.History) }

func lastRefusal(steps []Step) string {
	for _, step := range slices.Backward(steps) {
		if step.Event == refusedEvent {
			return step.Detail
		}
	}
	return ""
}
