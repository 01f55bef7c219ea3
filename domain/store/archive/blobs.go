package archive

import (
	"cmp"
	"context"
	"iter"
	"time"

	"wamcp/domain"
)

const (
	// maxRefusals is how many failed downloads mark a blob as lost, so that nobody waits for it. It is still tried for blobLifetime seconds.
	maxRefusals  = 5
	blobLifetime = 14 * 24 * 60 * 60
)

// storeBlob records an announcement. A blob that is uploaded again replaces the one that failed, and inherits its
// count of failures and the request that it answers. If it names the failed one, it has the same content and inherits its time too.
func (w *writer) storeBlob(b domain.HistoryBlob) {
	link := w.newestLink().id
	var refusals, earlier int64
	var request string
	announced := seconds(b.At)
	w.each(`UPDATE history_blobs SET state = 'replaced', ticket = NULL
		WHERE state IN ('pending', 'lost') AND link = ?1 AND NOT EXISTS (SELECT 1 FROM history_blobs WHERE id = ?2)
			AND (id = ?3 OR refusals > 0 AND kind IN ('recent', 'full') AND position > 0 AND (kind, position, progress) = (?4, ?5, ?6))
		RETURNING refusals, request, iif(id = ?3, announced_at, ?7)`, args{link, b.ID, b.Replaces, b.Kind, b.Order, b.Progress, announced},
		func() { refusals = max(refusals, earlier) }, &earlier, &request, &announced)
	w.exec(`INSERT INTO history_blobs (id, link, kind, position, progress, request, at, announced_at, refusals, ticket)
		VALUES (?, ?, ?, ?, ?, ?, unixepoch(), ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET ticket = excluded.ticket WHERE ticket NOTNULL`,
		b.ID, link, b.Kind, b.Order, b.Progress, cmp.Or(b.Request, request), announced, refusals, b.Ticket)
}

// BlobsToFetch lists the history that can still be downloaded, in order of arrival.
func (b Bookkeeping) BlobsToFetch() (all []domain.HistoryBlob) {
	var blob domain.HistoryBlob
	var announced int64
	b.each(`SELECT id, kind, position, progress, request, ticket, announced_at FROM history_blobs WHERE ticket NOTNULL ORDER BY seq`, nil, func() {
		blob.At = time.Unix(announced, 0)
		all = append(all, blob)
	}, &blob.ID, &blob.Kind, &blob.Order, &blob.Progress, &blob.Request, &blob.Ticket, &announced)
	return all
}

// RefuseBlob records that a blob was found gone or damaged, and returns how often it has been.
func (a *Archive) RefuseBlob(ctx context.Context, id string) (refusals int, err error) {
	err = a.update(ctx, WriteOptions{}, func(w *writer) {
		refusals = int(w.number(`UPDATE history_blobs SET refusals = refusals + 1 WHERE id = ? RETURNING refusals`, id))
		if refusals >= maxRefusals {
			w.exec(`UPDATE history_blobs SET state = 'lost', at = unixepoch() WHERE id = ? AND state = 'pending'`, id)
			w.exec(`UPDATE history_blobs SET ticket = NULL WHERE id = ? AND announced_at < unixepoch() - ?`, id, blobLifetime)
		}
	})
	return refusals, err
}

// Piece is a blob with its content.
type Piece struct {
	Blob  domain.HistoryBlob
	Batch domain.Batch
	// Asked is the anchor of the request that an on-demand blob answers, if that is known.
	Asked *domain.Anchor
}

// storedParts says which other parts of its first sync were stored before a piece. The phone sends the newest
// part first, so an older one is there only if this piece had to be downloaded again.
type storedParts struct{ newer, older bool }

func (w *writer) storedPartsAround(blobID string) (stored storedParts) {
	w.one(`WITH parts AS (
			SELECT id, link, state, position, `+syncStage+` AS stage
			FROM history_blobs WHERE `+isFirstSync+`)
		SELECT ifnull(max((other.stage, other.position) < (piece.stage, piece.position)), 0),
			ifnull(max((other.stage, other.position) > (piece.stage, piece.position)), 0)
		FROM parts piece JOIN parts other USING (link) WHERE piece.id = ? AND other.state = 'done'`,
		args{blobID}, &stored.newer, &stored.older)
	return stored
}

// ApplyHistory stores pieces, all or none, with the evidence that they give, and marks them done.
// A partial piece gives no evidence, and leaves its blob pending. pieces runs inside the transaction.
func (a *Archive) ApplyHistory(ctx context.Context, opts WriteOptions, pieces iter.Seq[Piece]) error {
	return a.update(ctx, opts, func(w *writer) {
		for piece := range pieces {
			w.storedParts = w.storedPartsAround(piece.Blob.ID)
			w.apply(piece.Batch)
			if piece.Batch.History.Partial {
				continue
			}
			w.storeEvidence(piece)
			w.exec(`UPDATE history_blobs SET state = 'done', at = unixepoch(), ticket = NULL WHERE id = ?`, piece.Blob.ID)
		}
		w.dropFalseStarts("chat > 0")
	})
}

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
