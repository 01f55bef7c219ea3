package archive

import (
	"context"
	"slices"

	"wamcp/domain/dedup"
)

// movesPerWrite keeps the transactions short enough for a live connection to write between them.
const movesPerWrite = 1000

// Move sends the imported message at a position to another minute.
type Move struct{ Position, Minute int64 }

// IsNeeded reports whether the message is in another minute now.
func (m Move) IsNeeded() bool { return secondOf(m.Position)/60 != m.Minute }

// PlanMoves withdraws the coverage of a file that was read in a wrong zone, and records where its messages belong.
// [Archive.FinishMoves] then takes them there.
func (a *Archive) PlanMoves(ctx context.Context, chat dedup.Party, sha256 string, moves []Move) error {
	return a.update(ctx, WriteOptions{}, func(w *writer) {
		w.exec(`DELETE FROM imports WHERE chat = ? AND sha256 = ?`, w.party(int64(chat)).id, sha256)
		for _, move := range moves {
			w.exec(`INSERT INTO import_moves (ref, second) SELECT ref, ? FROM messages WHERE key = ? AND flags & ?`,
				move.Minute*60+secondOf(move.Position)%60, move.Position, int(flagImported))
		}
	})
}

// FinishMoves makes the planned moves, those that an interruption left included. The messages keep their IDs.
func (a *Archive) FinishMoves(ctx context.Context, opts WriteOptions) error {
	im := a.Import(ImportPlan{Keep: opts})
	for {
		moves, err := Query(ctx, a, Unrestricted, (*Reader).nextMoves)
		if err != nil || len(moves) == 0 {
			return err
		}
		if err := im.write(ctx, func(w *writer) { w.makeMoves(moves) }); err != nil {
			return err
		}
	}
}

// plannedMove is a row of import_moves.
type plannedMove struct{ seq, ref, second int64 }

// nextMoves stops at the end of a minute if it can, since a minute's messages are paired together.
func (r *Reader) nextMoves() []plannedMove {
	var move plannedMove
	moves := collect(r.txn, `SELECT seq, ref, second FROM import_moves ORDER BY seq LIMIT ?`, args{movesPerWrite},
		&move, &move.seq, &move.ref, &move.second)
	if len(moves) == movesPerWrite {
		if i := slices.IndexFunc(moves, func(other plannedMove) bool { return other.second/60 == move.second/60 }); i > 0 {
			return moves[:i]
		}
	}
	return moves
}

// makeMoves also removes the messages that WhatsApp has already brought to their new time.
func (w *writer) makeMoves(moves []plannedMove) {
	type chatMinute struct{ chat, minute int64 }
	moved := map[chatMinute][]row{}
	for _, move := range moves {
		if m, found := w.rowOfRef(move.ref); found && m.flags.has(flagImported) {
			w.rekey(&m, w.freeKey(move.second, afterOthers))
			at := chatMinute{m.chat, move.second / 60}
			moved[at] = append(moved[at], m)
		}
	}
	chats := map[int64]bool{}
	for at, rows := range moved {
		chats[at.chat] = true
		unpaired := slices.DeleteFunc(dedupChat{w, at.chat}.FromWhatsApp(dedup.MinuteSpan(at.minute)), func(f dedup.Fingerprint) bool {
			return w.exists(`SELECT 1 FROM retired_refs WHERE key = ?`, f.Position) // it has replaced another already
		})
		imported := w.importedFingerprints(rows)
		for _, match := range dedup.PairCertain(unpaired, imported) {
			w.supersede(imported[match.Stored].Position, unpaired[match.Fresh].Position)
		}
	}
	for chat := range chats {
		w.recount(chat)
	}
	w.exec(`DELETE FROM import_moves WHERE seq <= ?`, moves[len(moves)-1].seq)
}
