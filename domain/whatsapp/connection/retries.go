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
	// eager also has it tried whenever a later blob is, since pieces are best stored in order.
	eager bool
}

// afterAccident postpones a blob that the network kept from us.
func (r retries) afterAccident(id string) {
	failures := r[id].failures + 1
	r[id] = retry{failures: failures, at: time.Now().Add(pauseAfter(failures, time.Second, time.Minute)), eager: true}
}

// afterRefusal postpones a blob that is gone or damaged.
func (r retries) afterRefusal(id string, refusals int) {
	r[id] = retry{at: time.Now().Add(pauseAfter(refusals, time.Second, time.Hour))}
}

// due returns the blobs that need not wait, and forgets those that are no longer among blobs.
func (r retries) due(blobs []domain.HistoryBlob) []domain.HistoryBlob {
	maps.DeleteFunc(r, func(id string, _ retry) bool {
		return !slices.ContainsFunc(blobs, func(blob domain.HistoryBlob) bool { return blob.ID == id })
	})
	return slices.DeleteFunc(blobs, func(blob domain.HistoryBlob) bool { return !r[blob.ID].eager && time.Now().Before(r[blob.ID].at) })
}

// next fires when the first blob is due, and never if none waits.
func (r retries) next() <-chan time.Time {
	if len(r) == 0 {
		return nil
	}
	first := slices.MinFunc(slices.Collect(maps.Values(r)), func(a, b retry) int { return a.at.Compare(b.at) })
	return time.After(time.Until(first.at))
}
