package importer

import (
	"context"
	"slices"
	"time"

	"wamcp/domain/service/importer/chatfile"
	"wamcp/domain/store/archive"
)

// correctZone moves the messages of an earlier import of the file to their times in the present zone.
// It needs the person's word that this zone is right, unless messages from WhatsApp have confirmed it.
func (j *job) correctZone(ctx context.Context, past archive.PastImport, confirmed bool) error {
	zone, err := time.LoadLocation(past.Timezone)
	if err != nil {
		return err
	}
	earlier := *j
	options := chatfile.Options{DateOrder: j.file.DateOrder, Zone: zone, Title: j.title, MaxUnpacked: j.maxUnpacked}
	if earlier.file, err = chatfile.Open(ctx, j.Path, options); err != nil {
		return err
	}
	defer earlier.file.Close()
	earlier.span = earlier.spanOf(earlier.file.Earliest, earlier.file.Latest)
	if earlier.vouchedSpan().Start != past.Span.Start {
		return j.errOtherDateOrder(past)
	}
	moves, err := j.findMoves(ctx, &earlier, past)
	if err != nil || len(moves) == 0 {
		return err
	}
	if !j.ZoneStated && !confirmed {
		return refuse("this file is already in %q, read in the time zone %s, and would now be read in %s", past.Name, past.Timezone, j.view.Zone).
			WithHint("Give --timezone the zone that the phone was in when it exported, and the messages will be moved to it. Nothing was changed.")
	}
	if err := j.Archive.PlanMoves(ctx, j.destination.Party, j.file.SHA256, moves); err != nil {
		return err
	}
	j.result.Moved = len(moves)
	return j.Archive.FinishMoves(ctx, j.keep)
}

// findMoves says where each message that was stored by the earlier reading of the file belongs.
func (j *job) findMoves(ctx context.Context, earlier *job, past archive.PastImport) (moves []archive.Move, err error) {
	misplaced, err := earlier.importedCopies(ctx)
	if err != nil {
		return nil, err
	}
	var siblings []archive.PastImport
	err = j.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) error {
		siblings = slices.DeleteFunc(r.ImportsInto(j.destination.Party), func(p archive.PastImport) bool { return p.SHA256 == past.SHA256 })
		return nil
	})
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(siblings, func(p archive.PastImport) bool { return p.Timezone == past.Timezone }) {
		j.result.warn("Other files of this chat were also read in %s. If that is wrong for them too, import each again with --timezone.", past.Timezone)
	}
	// What the file shares with one in the present zone is in its place already.
	siblings = slices.DeleteFunc(siblings, func(p archive.PastImport) bool { return p.Timezone != j.view.Zone.String() })
	var placed map[int64]int64
	if len(siblings) > 0 {
		if placed, err = j.importedCopies(ctx); err != nil {
			return nil, err
		}
	}
	err = j.each(ctx, Comparing, func(number int64, e *entry) error {
		second := e.Time.Unix()
		isShared := func(p archive.PastImport) bool { return p.Span.Start/60 <= second/60 && second < p.Span.Stop }
		if placed[number] != 0 && slices.ContainsFunc(siblings, isShared) {
			return nil
		}
		if move := (archive.Move{Position: misplaced[number], Minute: second / 60}); move.Position != 0 && move.IsNeeded() {
			moves = append(moves, move)
		}
		return nil
	})
	return moves, err
}

// importedCopies has the places of the imported messages that the file's entries are copies of, by the entries' numbers.
func (j *job) importedCopies(ctx context.Context) (map[int64]int64, error) {
	o, err := openOverlap(ctx)
	if err != nil {
		return nil, err
	}
	defer o.close()
	o.importedOnly = true
	var people *cast
	err = j.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) (err error) {
		if err := j.compare(ctx, r, o); err != nil {
			return err
		}
		people, err = j.recognise(r, o, false)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := o.pair(people); err != nil {
		return nil, err
	}
	places := map[int64]int64{}
	var f fate
	for next := o.fates.read(); next(&f); {
		places[f.Entry] = f.Copy
	}
	return places, o.fates.err
}
