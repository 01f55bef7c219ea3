package importer

import (
	"cmp"
	"slices"

	"wamcp/domain/dedup"
)

// A decision says what to do with an entry that shares its minute with stored messages.
type decision struct {
	Entry int64
	// Copy is the position of the stored copy, or 0 for a new message.
	Copy    int64
	Guessed bool
	// Second is the time of the stored message that a new one follows or, if Early, precedes.
	Second int64
	Early  bool
}

// pair matches the entries with their stored copies, and records the decisions.
func (o *overlap) pair(names *nameMap) error {
	var left window // unpaired in the window before
	err := o.windows(func(w window) {
		for i := range w.fresh {
			names.attributeEntry(&w.fresh[i])
		}
		for i := range w.stored {
			names.attributeStored(&w.stored[i])
		}
		rest := o.pairWithin(w)
		rest.stored = o.pairAcross(left.fresh, rest.stored, false)
		rest.fresh = o.pairAcross(rest.fresh, left.stored, true)
		left = rest
	})
	return cmp.Or(err, o.decisions.err)
}

// pairWithin pairs the two sides of a window, and returns what it leaves unpaired.
func (o *overlap) pairWithin(w window) (rest window) {
	copies, taken := make([]*dedup.Fingerprint, len(w.fresh)), make([]bool, len(w.stored))
	for _, match := range dedup.Pair(w.fresh, w.stored) {
		copies[match.Fresh], taken[match.Stored] = &w.stored[match.Stored], true
		o.decide(decision{Entry: w.fresh[match.Fresh].Position, Copy: w.stored[match.Stored].Position, Guessed: match.Guessed})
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
// minute, or a crowded minute was cut. It returns what is left of the later window: fresh, or else stored.
func (o *overlap) pairAcross(fresh, stored []dedup.Fingerprint, freshIsLater bool) []dedup.Fingerprint {
	fresh = slices.DeleteFunc(fresh, func(entry dedup.Fingerprint) bool {
		i := slices.IndexFunc(stored, func(message dedup.Fingerprint) bool { return straddles(&entry, &message) })
		if i >= 0 {
			o.decide(decision{Entry: entry.Position, Copy: stored[i].Position, Guessed: true})
			stored = slices.Delete(stored, i, i+1)
		}
		return i >= 0
	})
	if freshIsLater {
		return fresh
	}
	return stored
}

func straddles(entry, message *dedup.Fingerprint) bool {
	near := entry.Minute() == message.Minute() ||
		!message.Imported && (entry.Minute() == (message.Second+clockSlack)/60 || entry.Minute() == (message.Second-clockSlack)/60)
	return near && entry.Hash == message.Hash && (entry.Sender == message.Sender || entry.Doubt != dedup.Identified && entry.Long)
}

func (o *overlap) decide(d decision) { o.decisions.add(d.Entry, 0, 0, &d) }
