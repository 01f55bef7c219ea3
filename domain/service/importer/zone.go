package importer

import (
	"cmp"
	"context"
	"slices"
	"time"

	"wamcp/domain/store/archive"
)

// correctZone moves the messages of an earlier import of the file to their times in the present zone.
// The request must state this zone, unless messages from WhatsApp have confirmed it.
func (imp *chatImport) correctZone(ctx context.Context, past archive.PastImport, confirmed bool) error {
	zone, err := time.LoadLocation(past.Timezone)
	if err != nil {
		return err
	}
	opts := imp.opts
	opts.Zone, opts.DateOrder = zone, imp.file.DateOrder
	file, err := imp.source.Open(ctx, imp.Path, opts)
	if err != nil {
		return err
	}
	defer file.Close()
	earlier := *imp
	earlier.setChat(file.Chats()[imp.index])
	if !earlier.startsAs(past) {
		return imp.errOtherDateOrder(past)
	}
	moves, err := imp.findMoves(ctx, &earlier, past)
	if err != nil || len(moves) == 0 {
		return err
	}
	if !imp.ZoneStated && !confirmed {
		return refuse("this file is already in %q, read in the time zone %s, and would now be read in %s", past.Name, past.Timezone, imp.rules.Zone).
			WithRemedy(MoveToZone)
	}
	if err := imp.Archive.PlanMoves(ctx, imp.destination.Party, imp.file.SHA256, moves); err != nil {
		return err
	}
	imp.result.Moved = len(moves)
	return imp.Archive.FinishMoves(ctx, imp.keep)
}

// findMoves says where each message that was stored by the earlier reading of the file belongs.
func (imp *chatImport) findMoves(ctx context.Context, earlier *chatImport, past archive.PastImport) (moves []archive.Move, err error) {
	misplaced, err := earlier.importedCopies(ctx)
	if err != nil {
		return nil, err
	}
	var siblings []archive.PastImport
	err = imp.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) error {
		siblings = slices.DeleteFunc(r.ImportsInto(imp.destination.Party), func(p archive.PastImport) bool { return p.SHA256 == past.SHA256 })
		return nil
	})
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(siblings, func(p archive.PastImport) bool { return p.Timezone == past.Timezone }) {
		imp.result.warn("Other files of this chat were also read in %s. %s", past.Timezone, say(imp.voice, MoveOtherFiles))
	}
	// What the file shares with one in the present zone is in its place already.
	siblings = slices.DeleteFunc(siblings, func(p archive.PastImport) bool { return p.Timezone != imp.rules.Zone.String() })
	var placed map[int64]int64
	if len(siblings) > 0 {
		if placed, err = imp.importedCopies(ctx); err != nil {
			return nil, err
		}
	}
	err = imp.each(ctx, Comparing, func(number int64, e *entry) error {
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

// importedCopies maps the number of each entry to the position of its imported copy.
func (imp *chatImport) importedCopies(ctx context.Context) (map[int64]int64, error) {
	positions := map[int64]int64{}
	return positions, withOverlap(ctx, func(o *overlap) error {
		o.importedOnly = true
		var names *nameMap
		err := imp.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) (err error) {
			if err = imp.compare(ctx, r, o); err == nil {
				names, err = imp.identifySenders(r, o, false)
			}
			return err
		})
		if err == nil {
			err = o.pair(names)
		}
		var d decision
		for next := o.decisions.read(); err == nil && next(&d); {
			positions[d.Entry] = d.Copy
		}
		return cmp.Or(err, o.decisions.err)
	})
}
