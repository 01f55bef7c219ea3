package history

import (
	"context"
	"time"

	"wamcp/domain"
	"wamcp/domain/account"
	"wamcp/domain/store/archive"
	"wamcp/domain/whatsapp/connection"
)

// readPatience is how long a read waits for a connection being made, and then for what is being stored,
// rather than answer from a stale archive.
const readPatience = 4 * time.Second

// Moment is when a question is asked, and up to when the connection had stored all that WhatsApp sent.
// Take it before the snapshot that answers the question.
type Moment struct {
	Now time.Time
	// SyncedAt is Now if nothing is missing, and zero with no connection.
	SyncedAt time.Time
	// current is set if nothing is missing. The times cannot show that: the computer's clock may be behind.
	current bool
}

// caughtUpAt is a Moment at which nothing is missing.
func caughtUpAt(now time.Time) Moment { return Moment{Now: now, SyncedAt: now, current: true} }

// afterLinking keeps a computer's clock that is behind from putting the present before the link.
func (m Moment) afterLinking(r *archive.Reader) Moment {
	if linkedAt := r.LinkedAt(); m.Now.Before(linkedAt) {
		m.Now = linkedAt
	}
	return m
}

// MomentOf takes the present Moment of an account whose connection is in the given state.
func MomentOf(ctx context.Context, a *account.Account, state domain.State, wait connection.Wait) Moment {
	at := Moment{Now: a.Now()}
	if state.Connection != domain.Connected {
		return at
	}
	intake := a.Connection.Intake(ctx, wait)
	if intake.Current {
		return caughtUpAt(at.Now)
	}
	at.SyncedAt = intake.StoredUpTo
	return at
}

// Read is [account.Account.Read] for answers that state their coverage. During the first sync it answers at once, and in part.
func Read(ctx context.Context, a *account.Account, read func(*archive.Reader, Moment) error) error {
	return readAfter(ctx, a, connection.Wait{Patience: readPatience}, read)
}

// ReadPatiently is [Read] for work that is not waited for call by call, such as an export.
func ReadPatiently(ctx context.Context, a *account.Account, read func(*archive.Reader, Moment) error) error {
	return readAfter(ctx, a, connection.Wait{Patience: readPatience, InFirstSync: true}, read)
}

func readAfter(ctx context.Context, a *account.Account, wait connection.Wait, read func(*archive.Reader, Moment) error) error {
	report, err := a.Connection.Await(ctx, readPatience)
	if err != nil {
		return err
	}
	at := MomentOf(ctx, a, report.State, wait)
	return a.Gate.Read(ctx, func(r *archive.Reader) error { return read(r, at) })
}
