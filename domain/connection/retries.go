package connection

import (
	"maps"
	"slices"
	"time"

	"wamcp/domain"
)

// retries holds, by ID, when each blob that failed to download is tried next. A new session tries all at once.
type retries map[string]retry

type retry struct {
	failures int
	at       time.Time
}

// postpone waits a second after the first failure, and twice as long after each further one.
func (r retries) postpone(id string, failures int, longest time.Duration) {
	r[id] = retry{failures, time.Now().Add(min(time.Second<<min(failures-1, 20), longest))}
}

// due returns the blobs that need not wait, and forgets those that are no longer among blobs.
func (r retries) due(blobs []domain.HistoryBlob) []domain.HistoryBlob {
	maps.DeleteFunc(r, func(id string, _ retry) bool {
		return !slices.ContainsFunc(blobs, func(blob domain.HistoryBlob) bool { return blob.ID == id })
	})
	return slices.DeleteFunc(blobs, func(blob domain.HistoryBlob) bool { return time.Now().Before(r[blob.ID].at) })
}

// next fires when the first blob is due, and never if none waits.
func (r retries) next() <-chan time.Time {
	if len(r) == 0 {
		return nil
	}
	first := slices.MinFunc(slices.Collect(maps.Values(r)), func(a, b retry) int { return a.at.Compare(b.at) })
	return time.After(time.Until(first.at))
}
