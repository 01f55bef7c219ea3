package history

import (
	"context"
	"time"

	"wamcp/domain/store/archive"
)

// recentSync is well above the half minute at which a connection records that it is caught up.
const recentSync = 90 * time.Second

type asStoredKey struct{}

// AsStored marks a call whose reads take the archive as it is, and wait for neither WhatsApp nor the process that holds the connection.
//
// If the archive was caught up a moment ago, their coverage speaks for the time up to then, and the caller must show
// its SyncedAt. Otherwise the time since is a gap.
func AsStored(ctx context.Context) context.Context {
	return context.WithValue(ctx, asStoredKey{}, true)
}

func isAsStored(ctx context.Context) bool { return ctx.Value(asStoredKey{}) != nil }

// storedMoment is the Moment that the archive's own record supports.
func storedMoment(r *archive.Reader, now time.Time) Moment {
	synced := r.SyncedAt()
	switch {
	case now.Sub(synced).Abs() > recentSync:
		return Moment{Now: now}
	case synced.After(now):
		return caughtUpAt(now)
	}
	return caughtUpAt(synced)
}
