package importer

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"

	_ "modernc.org/sqlite" // the scratch database

	"wamcp/domain/dedup"
	"wamcp/domain/store/archive"
)

// overlap has the messages of both sides in the time that the file and the chat share. It is kept in SQLite's temporary tables,
// which sort it in bounded memory and vanish with the process. They hold no text.
type overlap struct {
	// fresh has the file's entries, whose Label counts the file's senders from 1, and stored the chat's messages.
	fresh, stored *table
	// decisions has a row for each entry that is not simply new.
	decisions *table
	// importedOnly leaves the messages from WhatsApp out of stored.
	importedOnly bool
}

// withOverlap calls use with an empty overlap, which lasts until it returns.
func withOverlap(ctx context.Context, use func(*overlap) error) error {
	db, err := sql.Open("sqlite", ":memory:?_pragma=temp_store(FILE)")
	if err != nil {
		return err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // nothing here is meant to last
	return use(&overlap{fresh: newTable(tx, "fresh"), stored: newTable(tx, "stored"), decisions: newTable(tx, "decisions")})
}

// compare fills the overlap.
func (imp *chatImport) compare(ctx context.Context, r *archive.Reader, o *overlap) error {
	// A minute more on each side, since WhatsApp and the phone may put a message on either side of a minute's end.
	shared := archive.Span{Start: (imp.span.Start/60 - 1) * 60, Stop: ((imp.span.Stop-1)/60 + 2) * 60}
	var first, last int64
	for fp := range r.Fingerprints(imp.destination.Party, shared) {
		if imp.mayHold(&fp) && (fp.Imported || !o.importedOnly) {
			last = fp.Minute()
			if o.stored.rows == 0 {
				first = last
			}
			o.stored.addFingerprint(&fp)
		}
	}
	if o.stored.rows == 0 {
		return nil
	}
	senders := map[string]int64{}
	for i, sender := range imp.file.Senders {
		senders[sender.Name] = int64(i + 1)
	}
	return imp.each(ctx, Comparing, func(number int64, e *entry) error {
		if minute := e.Time.Unix() / 60; minute >= first-1 && minute <= last+1 {
			fp := e.fingerprint()
			fp.Position, fp.Label = number, senders[e.Label]
			o.fresh.addFingerprint(&fp)
		}
		return o.fresh.err
	})
}

// clockSlack is the seconds by which WhatsApp and the phone may differ on the time of a message.
const clockSlack = 5

// mayHold reports whether a stored message lies within the file. One on the minute may have come without seconds.
func (imp *chatImport) mayHold(fp *dedup.Fingerprint) bool {
	start := imp.span.Start - clockSlack
	if fp.Second%60 == 0 {
		start = imp.span.Start / 60 * 60
	}
	return fp.Second >= start && fp.Second < imp.span.Stop+clockSlack || !imp.file.HasSeconds && fp.Minute() == imp.span.Start/60
}

// window is a minute of both sides, each in its own order, or part of a crowded minute.
type window struct {
	fresh, stored []dedup.Fingerprint
	minute        int64
}

// windowSize bounds memory, and the pairing, which is quadratic in it.
const windowSize = 256

// windows goes through the overlap by minute. A crowded minute is cut in the order of hashes,
// so that exact copies still come together. The window is reused.
func (o *overlap) windows(visit func(window)) error {
	fresh, stored := o.fresh.fingerprints(), o.stored.fingerprints()
	var w window
	flush := func() {
		slices.SortFunc(w.fresh, byPosition)
		slices.SortFunc(w.stored, byPosition)
		visit(w)
		w.fresh, w.stored = w.fresh[:0], w.stored[:0]
	}
	for fresh.ok || stored.ok {
		order := compareCursors(fresh, stored)
		next := fresh
		if order > 0 {
			next = stored
		}
		if next.fingerprint.Minute() != w.minute || len(w.fresh)+len(w.stored) >= windowSize {
			flush()
			w.minute = next.fingerprint.Minute()
		}
		if order <= 0 {
			w.fresh = append(w.fresh, fresh.take())
		}
		if order >= 0 {
			w.stored = append(w.stored, stored.take())
		}
	}
	flush()
	return errors.Join(o.fresh.err, o.stored.err)
}

// A decision says what to do with an entry that shares its minute with stored messages.
type decision struct {
	Entry int64
	// Copy is the position of the stored copy, or 0 for a new message.
	Copy       int64
	Guessed    bool
	Correction dedup.Correction
	// Second is the time of the stored message that a new one follows or, if Early, precedes.
	Second int64
	Early  bool
}

// pair matches the entries with their stored copies, and records the decisions.
func (o *overlap) pair(names *nameMap) error {
	var left window // unpaired in the window before, or earlier in its minute
	err := o.windows(func(w window) {
		for i := range w.fresh {
			if entry := &w.fresh[i]; entry.Label != 0 {
				names.attribute(entry, names.sender(int(entry.Label-1)))
			}
		}
		for i := range w.stored {
			names.attributeStored(&w.stored[i])
		}
		rest := o.pairWithin(w)
		left.fresh, rest.stored = o.pairAcross(left.fresh, rest.stored)
		rest.fresh, left.stored = o.pairAcross(rest.fresh, left.stored)
		left = window{carryOver(left.fresh, rest.fresh, w.minute), carryOver(left.stored, rest.stored, w.minute), w.minute}
	})
	return cmp.Or(err, o.decisions.err)
}

// carryOver keeps the leftovers of a crowded minute beyond the next window, since a copy that was misread has another hash.
func carryOver(earlier, latest []dedup.Fingerprint, minute int64) []dedup.Fingerprint {
	const most = 4 * windowSize
	if len(earlier) == 0 || earlier[0].Minute() != minute {
		return latest
	}
	return append(earlier[max(0, len(earlier)+len(latest)-most):], latest...)
}

// pairWithin pairs the two sides of a window, and returns what it leaves unpaired.
func (o *overlap) pairWithin(w window) (rest window) {
	copies, taken := make([]*dedup.Fingerprint, len(w.fresh)), make([]bool, len(w.stored))
	for _, match := range dedup.Pair(w.fresh, w.stored) {
		copies[match.Fresh], taken[match.Stored] = &w.stored[match.Stored], true
		entry, message := &w.fresh[match.Fresh], &w.stored[match.Stored]
		o.decide(decision{Entry: entry.Position, Copy: message.Position, Guessed: match.Guessed, Correction: dedup.CorrectionOf(entry, message)})
	}
	// The copies show where in the minute the new entries belong, which a file without seconds does not say.
	firstCopy := slices.IndexFunc(copies, func(fp *dedup.Fingerprint) bool { return fp != nil })
	neighbour := firstCopy
	for i, entry := range w.fresh {
		if copies[i] != nil {
			neighbour = i
			continue
		}
		rest.fresh = append(rest.fresh, entry)
		if firstCopy >= 0 {
			o.decide(decision{Entry: entry.Position, Second: copies[neighbour].Second, Early: i < firstCopy})
		}
	}
	for i, message := range w.stored {
		if !taken[i] {
			rest.stored = append(rest.stored, message)
		}
	}
	return rest
}

// pairAcross pairs the leftovers of two windows where WhatsApp's clock and the phone's straddle the end of a
// minute, or a crowded minute was cut. It returns what is left of each.
func (o *overlap) pairAcross(fresh, stored []dedup.Fingerprint) (freshLeft, storedLeft []dedup.Fingerprint) {
	if len(stored) == 0 {
		return fresh, stored
	}
	for _, entry := range fresh {
		i := 0
		for i < len(stored) && !straddles(&entry, &stored[i]) {
			i++
		}
		if i == len(stored) {
			freshLeft = append(freshLeft, entry)
			continue
		}
		message := &stored[i]
		o.decide(decision{
			Entry: entry.Position, Copy: message.Position, Guessed: entry.Hash == message.Hash, Correction: dedup.CorrectionOf(&entry, message),
		})
		stored = slices.Delete(stored, i, i+1)
	}
	return freshLeft, stored
}

func straddles(entry, message *dedup.Fingerprint) bool {
	if entry.Minute() == message.Minute() && dedup.SpelledAlike(entry, message) {
		return true
	}
	near := entry.Minute() == message.Minute() ||
		!message.Imported && (entry.Minute() == (message.Second+clockSlack)/60 || entry.Minute() == (message.Second-clockSlack)/60)
	return near && entry.Hash == message.Hash && (entry.Sender == message.Sender || entry.Doubt != dedup.Identified && entry.Long)
}

func (o *overlap) decide(d decision) { o.decisions.add(d.Entry, 0, 0, &d) }
