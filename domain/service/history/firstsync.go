package history

import (
	"context"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// maxPause is how long the phone may pause while it says that more is coming.
const maxPause = 2 * time.Minute

// SyncProgress is how far the first sync has got.
type SyncProgress struct {
	domain.Totals
	domain.Sync
}

// FollowSync reports on the phone's first history until it has been quiet for a while, since
// the phone does not always say when it has finished. It fails if the connection ends for good.
func (s *Service) FollowSync(ctx context.Context, quiet time.Duration, show func(SyncProgress)) (SyncProgress, error) {
	var last SyncProgress
	for moved := time.Now(); ; {
		report, err := s.connection.Report(ctx)
		if err != nil {
			return last, err
		}
		var now SyncProgress
		err = s.gate.ReadUnrestricted(ctx, func(r *archive.Reader) error {
			now = SyncProgress{r.Totals(), r.Sync()}
			return nil
		})
		if err != nil {
			return last, err
		}
		if now.Done != last.Done || now.Pending != last.Pending {
			moved = time.Now()
		}
		last = now
		show(now)

		expectsMore := report.Connection != domain.Connected || !report.NamesLoaded ||
			now.Done+now.Lost == 0 || now.Pending > 0 || now.IsUnderWay()
		hasEnded := report.Connection != domain.Connected && report.Connection != domain.Connecting && report.Problem != domain.Unreachable
		if hasEnded || time.Since(moved) > maxPause || !expectsMore && time.Since(moved) > quiet {
			return last, report.Err()
		}
		if err := pause(ctx); err != nil {
			return last, err
		}
	}
}
