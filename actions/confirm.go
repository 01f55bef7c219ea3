package actions

import (
	"context"
	"errors"
	"os"

	"github.com/gofrs/flock"

	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/store/locks"
)

// Confirm sends a pending action if its phrase comes back literally, and otherwise reports how
// the action stands. An error always means that this call sent nothing.
func (l *Ledger) Confirm(ctx context.Context, id domain.ActionID, phrase string) (Action, error) {
	l.confirming.RLock()
	defer l.confirming.RUnlock()
	// The caller may have waited for a person since its call began.
	ctx, err := l.cfg.Policies.Begin(ctx)
	if err != nil {
		return Action{}, err
	}
	r, err := l.update(ctx, id, unchanged)
	if err != nil {
		return Action{}, err
	}
	if !r.hasPhrase(phrase) {
		return Action{}, domain.Errorf(domain.ConfirmationMismatch, "confirmation_text is not this action's phrase").
			WithHint("This call sent nothing. Once the user agrees, give confirmation_phrase exactly as prepare returned it.")
	}
	if r.Permit != nil {
		return l.usePermit(ctx, r)
	}
	if r.Status != Pending {
		return l.replay(ctx, r)
	}
	// All that can fail safely comes before the claim.
	var ready staged
	rules, err := l.admit(ctx, r)
	if err == nil {
		ready, err = l.stage(ctx, r)
	}
	alive := locks.New(l.path(id, lockFile))
	defer alive.Close()
	if err == nil {
		r, err = l.update(ctx, id, func(r *record) (err error) {
			if r.Status != Pending {
				return nil
			}
			// Staging can take long, and the rules that count are those in force at the claim.
			if rules, err = l.admit(ctx, r); err != nil {
				return err
			}
			return l.claim(r, alive, rules)
		})
	}
	switch {
	case errors.Is(err, errUnapproved):
		return l.showAwaiting(ctx, r)
	case domain.HasCode(err, domain.ChangedSincePreview):
		return l.cancelChanged(ctx, id, err)
	case err != nil:
		l.noteRefusal(ctx, id, err)
		return Action{}, err
	case !alive.Locked():
		return l.replay(ctx, r)
	}
	return l.dispatch(context.WithoutCancel(ctx), r, ready, alive, rules), nil
}

// claim makes this caller the only one that will ever dispatch r, which is pending. The ledger is locked.
// The winner holds alive until the outcome is written, which tells other processes that it has not died.
func (l *Ledger) claim(r *record, alive *flock.Flock, rules policy.Policy) error {
	if err := l.checkRepeat(r, rules); err != nil {
		return err
	}
	if err := l.countDispatch(rules); err != nil {
		return err
	}
	// Exclusive creation has one winner on every system, even where locks or renames fail.
	// The mark becomes durable with the record, whose write syncs the folder.
	mark, err := os.OpenFile(l.path(r.ID, claimFile), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(mark.Sync(), mark.Close(), alive.Lock()); err != nil {
		return err
	}
	r.setStatus(Dispatching, "", l.cfg.Now())
	return nil
}

// showAwaiting answers a confirmation that lacks a person's yes, under the policy that has just asked for one.
func (l *Ledger) showAwaiting(ctx context.Context, r *record) (Action, error) {
	ctx, err := l.cfg.Policies.Begin(ctx)
	if err != nil {
		return Action{}, err
	}
	action, err := l.show(ctx, r)
	action.Status = AwaitingApproval
	return action, err
}

// replay reports the stored outcome of an action that is no longer pending.
func (l *Ledger) replay(ctx context.Context, r *record) (Action, error) {
	if r.Status == Expired {
		return Action{}, errExpired()
	}
	action, err := l.show(ctx, r)
	// The caller must learn the outcome even if read_allow has narrowed since, but not the content.
	rules, unknown := l.cfg.Policies.Current()
	if unknown != nil || l.checkReadable(ctx, r, rules) != nil {
		action = Action{ID: r.ID, Status: action.Status, Sent: action.Sent, Warnings: []string{"Only the outcome is shown: the action's chat cannot be read now."}}
	}
	action.Replayed = r.Status != Dispatching
	return action, err
}

func errExpired() error {
	return domain.Errorf(domain.ActionExpired, "the action expired before it was confirmed").WithHint("Nothing was sent. Prepare it again.")
}

// Cancel withdraws a pending action, and returns any other as it stands. It refuses one outside read_allow.
func (l *Ledger) Cancel(ctx context.Context, id domain.ActionID) (Action, error) {
	if _, err := l.Get(ctx, id); err != nil {
		return Action{}, err
	}
	return l.CancelUnrestricted(ctx, id)
}

// CancelUnrestricted is [Ledger.Cancel] without read_allow, for the owner and for wamcp's own sends.
func (l *Ledger) CancelUnrestricted(ctx context.Context, id domain.ActionID) (Action, error) {
	r, err := l.update(ctx, id, func(r *record) error {
		if r.Status == Pending {
			r.setStatus(Cancelled, "", l.cfg.Now())
		}
		return nil
	})
	if err != nil {
		return Action{}, err
	}
	return l.show(ctx, r)
}
