package actions

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/gofrs/flock"

	"wamcp/domain"
	"wamcp/domain/profile"
)

// Confirm sends a pending action if its phrase comes back literally, and otherwise reports how
// the action stands. An error always means that this call sent nothing.
func (l *Ledger) Confirm(ctx context.Context, id domain.ActionID, phrase string) (Action, error) {
	settings, err := l.account.Settings()
	if err != nil {
		return Action{}, err
	}
	r, err := l.update(ctx, id, unchanged)
	if err != nil {
		return Action{}, err
	}
	if strings.TrimSpace(phrase) != r.Phrase {
		return Action{}, domain.Errorf(domain.ConfirmationMismatch, "confirmation_text is not this action's phrase").
			WithHint("This call sent nothing. Once the user agrees, give confirmation_phrase exactly as prepare returned it.")
	}
	if r.Status != Pending {
		return l.replay(ctx, r)
	}
	// All that can fail safely comes before the claim.
	if err := l.checkPolicy(ctx, r.Target.ChatID, settings); err != nil {
		return Action{}, err
	}
	if awaitsApproval(r, settings) {
		action, err := l.show(ctx, r)
		action.Status = AwaitingApproval
		return action, err
	}
	if err := l.account.Connection.Ready(ctx); err != nil {
		return Action{}, err
	}
	alive := profile.NewLock(l.path(id, lockFile))
	defer alive.Close()
	r, err = l.update(ctx, id, func(r *record) error { return l.claim(r, alive, settings) })
	switch {
	case err != nil:
		return Action{}, err
	case !alive.Locked():
		return l.replay(ctx, r)
	}
	return l.dispatch(context.WithoutCancel(ctx), r, alive, settings), nil
}

// claim makes this caller the only one that will ever dispatch r, if r is still pending.
// The winner holds alive until the outcome is written, which tells others that it has not died.
func (l *Ledger) claim(r *record, alive *flock.Flock, settings profile.Settings) error {
	if r.Status != Pending {
		return nil
	}
	if err := l.spendRate(settings); err != nil {
		return err
	}
	// Exclusive creation has one winner on every system, whatever becomes of locks and renames.
	// It is made durable along with the record, whose write syncs the folder.
	mark, err := os.OpenFile(l.path(r.ID, claimFile), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(mark.Sync(), mark.Close(), alive.Lock()); err != nil {
		return err
	}
	r.become(Dispatching, "", l.account.Now())
	return nil
}

// dispatch makes the one attempt. From here on nothing is an error, since an error invites a retry.
func (l *Ledger) dispatch(ctx context.Context, r *record, alive *flock.Flock, settings profile.Settings) Action {
	result := l.account.Connection.Send(ctx, r.Message, settings.AckTimeout)
	switch _, verified, _ := l.reload(ctx, r); {
	case verified:
		r.become(Sent, "", l.account.Now())
	case result.Verdict == domain.NotSent:
		r.become(Failed, result.Reason, l.account.Now())
	case result.Verdict == domain.Acknowledged:
		r.become(Unconfirmed, "WhatsApp acknowledged the message, but it could not be reloaded from the archive", l.account.Now())
	default:
		r.become(Unconfirmed, result.Reason, l.account.Now())
	}
	err := l.exclusively(ctx, func() error {
		return errors.Join(l.write(r), alive.Close(), os.Remove(l.path(r.ID, lockFile)))
	})
	action, showErr := l.show(ctx, r)
	if err := errors.Join(err, showErr); err != nil {
		l.account.Log.Error("an action's outcome was not recorded", "action", r.ID, "error", err)
		action.ID, action.Status, action.Sent = r.ID, r.Status, r.Status == Sent
		action.Warnings = append(action.Warnings, "The outcome could not be written to the ledger. Do not send the message again.")
	}
	return action
}

func (l *Ledger) replay(ctx context.Context, r *record) (Action, error) {
	if r.Status == Expired {
		return Action{}, errExpired()
	}
	action, err := l.show(ctx, r)
	action.Replayed = r.Status != Dispatching
	return action, err
}

func errExpired() error {
	return domain.Errorf(domain.ActionExpired, "the action expired before it was confirmed").WithHint("Nothing was sent. Prepare it again.")
}

// Cancel withdraws a pending action. Any other is returned as it stands.
func (l *Ledger) Cancel(ctx context.Context, id domain.ActionID) (Action, error) {
	r, err := l.update(ctx, id, func(r *record) error {
		if r.Status == Pending {
			r.become(Cancelled, "", l.account.Now())
		}
		return nil
	})
	if err != nil {
		return Action{}, err
	}
	return l.show(ctx, r)
}

// Approve records that a person agreed to a pending action, and how. It sends nothing.
func (l *Ledger) Approve(ctx context.Context, id domain.ActionID, how string) error {
	_, err := l.update(ctx, id, func(r *record) error {
		switch r.Status {
		case Pending:
			r.Approved, r.Steps = true, append(r.Steps, Step{At: l.account.Now(), Event: "approved", Detail: how})
			return nil
		case Expired:
			return errExpired()
		default:
			return domain.Errorf(domain.InvalidRequest, "the action is %s, and only a pending one can be approved", r.Status)
		}
	})
	return err
}
