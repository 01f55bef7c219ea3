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
	State domain.State
	// ExpectsMore is set while something says that more is to come. More may come without it.
	ExpectsMore bool
	linkedAt    time.Time
}

// IsStopped reports whether the connection has ended in a way that waiting does not mend.
func (p SyncProgress) IsStopped() bool {
	return p.State.Connection != domain.Connected && p.State.Connection != domain.Connecting && p.State.Problem != domain.Unreachable
}

// IsStalled reports whether more was expected, and the phone has sent nothing for longer than it usually pauses.
func (p SyncProgress) IsStalled(now time.Time) bool {
	return p.ExpectsMore && now.Sub(p.linkedAt) > maxPause && now.Sub(p.LastPieceAt) > maxPause
}

// SyncProgress says how the first sync stands. It asks the process that holds the connection, but not WhatsApp.
func (s *Service) SyncProgress(ctx context.Context) (p SyncProgress, err error) {
	report, err := s.connection.Report(ctx)
	if err != nil {
		return p, err
	}
	err = s.gate.ReadUnrestricted(ctx, func(r *archive.Reader) error {
		p = SyncProgress{Totals: r.Totals(), Sync: r.Sync(), State: report.State, linkedAt: r.LinkedAt()}
		return nil
	})
	p.ExpectsMore = report.Connection != domain.Connected || !report.NamesLoaded || p.Done+p.Lost == 0 || p.Pending > 0 || p.IsUnderWay()
	return p, err
}

// FollowSync reports on the phone's first history until it has been quiet for a while, since
// the phone does not always say when it has finished. It fails if the connection ends for good.
func (s *Service) FollowSync(ctx context.Context, quiet time.Duration, show func(SyncProgress)) (SyncProgress, error) {
	var last SyncProgress
	for moved := time.Now(); ; {
		now, err := s.SyncProgress(ctx)
		if err != nil {
			return last, err
		}
		if now.Done != last.Done || now.Pending != last.Pending {
			moved = time.Now()
		}
		last = now
		show(now)

		if now.IsStopped() || time.Since(moved) > maxPause || !now.ExpectsMore && time.Since(moved) > quiet {
			return last, now.State.Err()
		}
		if err := pause(ctx); err != nil {
			return last, err
		}
	}
}
