package actions

import "context"

// stage does, before the claim, whatever can fail with nothing sent. It may be repeated.
func (l *Ledger) stage(ctx context.Context, _ *record) error {
	return l.account.Connection.Ready(ctx)
}
