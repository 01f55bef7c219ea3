package archive

import (
	"time"

	"wamcp/domain"
)

// Sync is the progress of the history that the phone sends after linking.
type Sync struct {
	Stage   domain.HistoryKind `json:"stage,omitempty"`
	Percent int                `json:"percent,omitempty"`
	// Done, Pending and Lost count pieces of history.
	Done        int       `json:"pieces_done"`
	Pending     int       `json:"pieces_pending"`
	Lost        int       `json:"pieces_lost,omitempty"`
	LastPieceAt time.Time `json:"last_piece_at,omitzero"`

	// skipped is set when a piece has come before one that precedes it.
	skipped bool
}

// Whole reports whether the history received so far has no hole in it.
func (s Sync) Whole() bool { return s.Pending == 0 && s.Lost == 0 && !s.skipped }

// NamesEveryChat reports whether history has come, and none is missing that could hold an unknown chat.
func (s Sync) NamesEveryChat() bool { return s.Done > 0 && s.Whole() }

// IsUnderWay reports whether the phone has said that more pieces are to come.
func (s Sync) IsUnderWay() bool { return s.Percent > 0 && s.Percent < 100 }

// Sync reports on the present link.
func (r *Reader) Sync() Sync {
	sync := r.history().sync
	if !sync.LastPieceAt.IsZero() {
		sync.LastPieceAt = sync.LastPieceAt.In(r.view.Zone)
	}
	return sync
}

// AwaitsFirstSync reports whether a piece of the first sync has been announced and is not stored yet.
func (r *Reader) AwaitsFirstSync() bool {
	return r.number(`SELECT 1 FROM history_blobs WHERE state = 'pending' AND kind IN ('bootstrap', 'recent', 'full')`) == 1
}

func (r *Reader) syncOf(link int64) (s Sync) {
	var kind domain.HistoryKind
	var done, pending, lost, positions, lastPosition, progress int
	var at int64
	var recentUnfinished bool
	r.each(`SELECT kind, sum(state = 'done'), sum(state = 'pending'), sum(state = 'lost'), count(DISTINCT nullif(position, 0)),
			max(position), max(iif(state = 'done', progress, 0)), max(at)
		FROM history_blobs WHERE link = ? AND kind IN ('bootstrap', 'recent', 'full')
		GROUP BY kind ORDER BY kind = 'full', kind = 'recent'`, args{link}, func() {
		s.Done, s.Pending, s.Lost = s.Done+done, s.Pending+pending, s.Lost+lost
		s.skipped = s.skipped || kind != domain.HistoryBootstrap && positions < lastPosition || recentUnfinished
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
