package importer

import (
	"context"
	"database/sql"
	"errors"

	"wamcp/domain/dedup"

	_ "modernc.org/sqlite"

	"wamcp/domain/store/archive"
)

// the scratch database

// overlap has the messages of both sides in the time that the file and the chat share. It is kept in SQLite's temporary tables,
// which sort it in bounded memory and vanish with the process. They hold no text.
type overlap struct {
	db *sql.DB
	tx *sql.Tx
	// fresh has the file's entries, with the index of the sender as Label, and stored the chat's messages.
	fresh, stored *table
	// decisions has a row for each entry that is not simply new.
	decisions *table
	// importedOnly leaves the messages from WhatsApp out of stored.
	importedOnly bool
}

func openOverlap(ctx context.Context) (*overlap, error) {
	db, err := sql.Open("sqlite", ":memory:?_pragma=temp_store(FILE)")
	if err != nil {
		return nil, err
	}
	o := &overlap{db: db}
	if o.tx, err = db.BeginTx(ctx, nil); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	o.fresh = newTable(o.tx, "fresh")
	o.stored = newTable(o.tx, "stored")
	o.decisions = newTable(o.tx, "decisions")
	return o, nil
}

func (o *overlap) close() {
	_ = o.tx.Rollback() // nothing here is meant to last
	_ = o.db.Close()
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
			fp := dedup.FingerprintOf(&e.Incoming)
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
type window struct{ fresh, stored []dedup.Fingerprint }

// windowSize bounds memory, and the pairing, which is quadratic in it.
const windowSize = 256

// windows goes through the overlap by minute. A crowded minute is cut in the order of hashes,
// so that exact copies still come together. The window is reused.
func (o *overlap) windows(visit func(window)) error {
	fresh, stored := o.fresh.fingerprints(), o.stored.fingerprints()
	var w window
	var minute int64
	flush := func() {
		sortByPosition(w.fresh)
		sortByPosition(w.stored)
		visit(w)
		w.fresh, w.stored = w.fresh[:0], w.stored[:0]
	}
	for fresh.ok || stored.ok {
		order := compareCursors(fresh, stored)
		next := fresh
		if order > 0 {
			next = stored
		}
		if next.fingerprint.Minute() != minute || len(w.fresh)+len(w.stored) >= windowSize {
			flush()
			minute = next.fingerprint.Minute()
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
