package archive

import (
	"slices"
	"time"

	"wamcp/domain"
)

// vouch stores the evidence that a piece of history gives. A conversation with no messages gives none,
// whatever it says of itself: phones answer "no more" with an empty page when they have more.
func (w *writer) vouch(piece Piece) {
	if piece.Blob.Kind == domain.HistoryOther {
		return
	}
	var link, linkedAt int64
	w.one(`SELECT l.id, l.linked_at FROM history_blobs b JOIN links l ON l.id = b.link WHERE b.id = ?`, args{piece.Blob.ID}, &link, &linkedAt)
	for _, extent := range piece.Batch.History.Chats {
		chat := w.ensure(extent.Chat)
		if extent.Oldest.IsZero() {
			if piece.Blob.Kind != domain.HistoryOnDemand {
				w.exec(`INSERT OR IGNORE INTO named_chats (chat) VALUES (?)`, chat)
			}
			continue
		}
		// The first and last seconds may hold more messages.
		span := Span{Start: seconds(extent.Oldest) + 1, Stop: seconds(extent.Newest)}
		source := sourceOnDemand
		switch {
		case piece.Blob.Kind == domain.HistoryBootstrap:
			span.Stop = max(span.Stop, linkedAt)
			source = sourceBootstrap
		case piece.Blob.Kind != domain.HistoryOnDemand:
			span.Stop = max(span.Stop, linkedAt)
			source = sourceSync
		case piece.Asked != nil && piece.Asked.ID != "" && w.partyAt(piece.Asked.Chat) == chat && !piece.Asked.Time.After(piece.Blob.At):
			span.Stop = w.anchorOf(piece, chat, extent) + 1
		}
		if span.Start < span.Stop {
			w.addSpan(chat, source, link, span)
		}
		if extent.Start {
			w.addSpan(chat, sourceStart, link, Span{dawn, span.Start})
		}
	}
}

// vouchForCommunity records that a community has no history to lack, unless WhatsApp has given a message of it.
func (w *writer) vouchForCommunity(chat int64, listed time.Time) {
	link := w.newestLink()
	w.addSpan(chat, sourceStart, link.id, Span{dawn, max(seconds(listed), link.linkedAt)})
	w.dropFalseStarts(idIs("chat", chat))
}

// anchorOf is the second of the message from which the phone paged back. An answer that names no request
// may be a late one to an earlier request, whose anchor is then the first stored message that follows it.
func (w *writer) anchorOf(piece Piece, chat int64, extent domain.HistoryChat) int64 {
	asked := seconds(piece.Asked.Time)
	page := piece.Batch.Messages
	if piece.Blob.Request != "" {
		return asked
	}
	for _, m := range w.anchorRows(chat, seconds(extent.Newest), len(page)+1) {
		if !slices.ContainsFunc(page, func(given domain.Incoming) bool { return given.ID == m.waID }) {
			return min(asked, secondOf(m.key))
		}
	}
	return asked
}

// dropFalseStarts stops believing that a chat starts where the phone said, if WhatsApp has given an older message of it.
// Notices and calls do not count: they also come apart from their chat's history. inChat is a condition on spans.chat.
func (w *writer) dropFalseStarts(inChat string) {
	w.exec(`DELETE FROM spans WHERE `+inChat+` AND source = ?1 AND EXISTS (
		SELECT 1 FROM messages m WHERE m.chat = spans.chat AND m.key >= 1 << ?2 AND m.key < (spans.stop - 1) << ?2
			AND m.type NOT IN (?3, ?4) AND NOT m.flags & ?5)`, sourceStart, slotBits, systemType, callType, int(flagImported|flagQuiet))
}
