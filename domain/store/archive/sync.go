package archive

import (
	"wamcp/domain"
)

// SQL on history_blobs: whether a blob is part of the first sync, and the order in which the phone sends the stages of that.
const (
	isFirstSync = `kind IN ('bootstrap', 'recent', 'full')`
	syncStage   = `CASE kind WHEN 'bootstrap' THEN 1 WHEN 'recent' THEN 2 ELSE 3 END`
)

// Sync reports on the present link.
func (r *Reader) Sync() domain.Sync {
	sync := r.history().sync
	if !sync.LastPieceAt.IsZero() {
		sync.LastPieceAt = sync.LastPieceAt.In(r.view.Zone)
	}
	return sync
}

// AwaitsFirstSync reports whether a piece of the first sync has been announced and is not stored yet.
func (b Bookkeeping) AwaitsFirstSync() bool {
	return b.exists(`SELECT 1 FROM history_blobs WHERE state = 'pending' AND ` + isFirstSync)
}

func (r *Reader) syncOf(link int64) (s domain.Sync) {
	var kind domain.HistoryKind
	var done, pending, lost, positions, lastPosition, progress int
	var at int64
	var recentUnfinished bool
	r.each(`SELECT kind, sum(state = 'done'), sum(state = 'pending'), sum(state = 'lost'), count(DISTINCT nullif(position, 0)),
			max(position), max(iif(state = 'done', progress, 0)), max(at)
		FROM history_blobs WHERE link = ? AND `+isFirstSync+`
		GROUP BY kind ORDER BY `+syncStage, args{link}, func() {
		s.Done += done
		s.Pending += pending
		s.Lost += lost
		s.Skipped = s.Skipped || kind != domain.HistoryBootstrap && positions < lastPosition || recentUnfinished
		recentUnfinished = kind == domain.HistoryRecent && progress > 0 && progress < 100
		if done > 0 {
			s.Stage, s.Percent = kind, progress
		}
		if last := r.time(at); last.After(s.LastPieceAt) {
			s.LastPieceAt = last
		}
	}, &kind, &done, &pending, &lost, &positions, &lastPosition, &progress, &at)
	return s
}
