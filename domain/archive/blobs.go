package archive

import (
	"context"

	"wamcp/domain"
)

func (w *writer) keepBlob(b domain.HistoryBlob) {
	w.exec(`INSERT OR IGNORE INTO history_blobs (id, link, kind, position, progress, request, at, ticket)
		VALUES (?, (SELECT ifnull(max(id), 0) FROM links), ?, ?, ?, ?, unixepoch(), ?)`, b.ID, b.Kind, b.Order, b.Progress, b.Request, b.Ticket)
}

// PendingBlobs lists the history that waits to be downloaded, in order of arrival.
func (r *Reader) PendingBlobs() (all []domain.HistoryBlob) {
	var b domain.HistoryBlob
	r.each(`SELECT id, kind, position, progress, request, ticket FROM history_blobs WHERE state = 'pending' ORDER BY seq`, nil,
		func() { all = append(all, b) }, &b.ID, &b.Kind, &b.Order, &b.Progress, &b.Request, &b.Ticket)
	return all
}

// FailBlob records a failed download. If the failure looked final for the third time,
// the blob is given up as lost, which FailBlob reports.
func (a *Archive) FailBlob(ctx context.Context, id string, looksFinal bool) (lost bool, err error) {
	if !looksFinal {
		return false, nil
	}
	err = a.write(ctx, Retention{}, func(w *writer) error {
		w.exec(`UPDATE history_blobs SET refusals = refusals + 1 WHERE id = ?`, id)
		lost = w.exec(`UPDATE history_blobs SET state = 'lost', at = unixepoch(), ticket = NULL WHERE id = ? AND refusals >= 3`, id)
		return nil
	})
	return lost, err
}

// Piece is a blob with its content.
type Piece struct {
	Blob  domain.HistoryBlob
	Batch domain.Batch
	// Asked is the anchor of the request that an on-demand blob answers, if that is known.
	Asked *domain.Anchor
}

// ApplyHistory stores pieces, all or none, with the evidence that they give, and marks them done.
func (a *Archive) ApplyHistory(ctx context.Context, keep Retention, pieces ...Piece) error {
	return a.write(ctx, keep, func(w *writer) error {
		for _, piece := range pieces {
			w.apply(piece.Batch)
			w.vouch(piece)
			w.exec(`UPDATE history_blobs SET state = 'done', at = unixepoch(), ticket = NULL WHERE id = ?`, piece.Blob.ID)
		}
		return nil
	})
}

func (w *writer) vouch(piece Piece) {
	var link, linkedAt int64
	w.one(`SELECT l.id, l.linked_at FROM history_blobs b JOIN links l ON l.id = b.link WHERE b.id = ?`, args{piece.Blob.ID}, &link, &linkedAt)
	for _, extent := range piece.Batch.History.Chats {
		chat := w.ensure(extent.Chat)
		span, source := extentSpan(extent), sourceOnDemand
		switch piece.Blob.Kind {
		case domain.HistoryBootstrap:
			span.Stop, source = max(span.Stop, linkedAt), sourceBootstrap
		case domain.HistoryRecent, domain.HistoryFull:
			span.Stop, source = max(span.Stop, linkedAt), sourceSync
		case domain.HistoryOnDemand:
			if piece.Asked != nil && w.partyAt(piece.Asked.Chat) == chat {
				span.Stop = seconds(piece.Asked.Time) + 1
			}
		default:
			continue
		}
		if span.Start < span.Stop {
			w.addSpan(chat, source, link, span)
		}
	}
}

// extentSpan is what a piece of a conversation vouches for by itself. That leaves out its first
// and last seconds, which may hold more messages.
func extentSpan(extent domain.HistoryChat) Span {
	span := Span{Start: seconds(extent.Oldest) + 1, Stop: seconds(extent.Newest)}
	switch {
	case extent.Start:
		span.Start = dawn
	case extent.Oldest.IsZero():
		span.Start = dusk
	}
	return span
}
