package actions

import (
	"context"

	"wamcp/domain"
)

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
