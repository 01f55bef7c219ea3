package history

import (
	"context"
	"time"

	"wamcp/domain"
	"wamcp/domain/account"
	"wamcp/domain/archive"
)

// readPatience is how long a read waits for a connection being made, rather than answer from a stale archive.
const readPatience = 4 * time.Second

// Read is [account.Account.Read] for answers that state their coverage.
func Read(ctx context.Context, a *account.Account, read func(*archive.Reader, Moment) error) error {
	report, err := a.Connection.Await(ctx, readPatience)
	if err != nil {
		return err
	}
	at := Moment{Now: a.Now(), Connected: report.Connection == domain.Connected}
	return a.Read(ctx, func(r *archive.Reader) error { return read(r, at) })
}
