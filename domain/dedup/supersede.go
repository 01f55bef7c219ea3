package dedup

import (
	"math"
	"slices"
)

// Chat is one chat of the archive, inside the transaction that stores messages from WhatsApp.
// Its lists are oldest first.
type Chat interface {
	Imported(span Span) []Fingerprint
	FromWhatsApp(span Span) []Fingerprint
	// Neighbours lists up to n messages from WhatsApp before the position first, and up to n after last.
	Neighbours(first, last int64, n int) (before, after []Fingerprint)
	// Shifts lists those that earlier transactions saved.
	Shifts() []Shift
	// SaveShift records a shift with the files that it overlaps, and returns its span widened to those files.
	SaveShift(shift Shift) Span
	// Replace removes an imported message in favour of its copy from WhatsApp. Both are positions.
	Replace(imported, kept int64)
}

// Supersede replaces the imported copies of messages that have just come from WhatsApp, given oldest first.
// It looks for them at their own time, and where a wrong time zone has put them.
func Supersede(chat Chat, fresh []Fingerprint) {
	unshifted := Shift{Span: Span{0, math.MaxInt64}}
	copies, unpaired := copiesAt(chat, fresh, &unshifted)
	known := chat.Shifts()
	found := findShifts(chat, unpaired, known)
	if len(known)+len(found) == 0 {
		replaceAll(chat, copies)
		return
	}
	var discovered []Shift
	for i := range found {
		s := &found[i]
		s.Span = chat.SaveShift(*s)
		if !slices.ContainsFunc(known, func(k Shift) bool { return k.Minutes == s.Minutes && k.Span == s.Span }) {
			discovered = append(discovered, *s)
		}
	}
	// The best supported shift goes first, since any shift finds some messages that are alike by chance.
	shifts := slices.Concat(found, known, []Shift{unshifted})
	slices.SortStableFunc(shifts, func(a, b Shift) int { return b.weight - a.weight })
	seen := map[int64]bool{}
	for _, fp := range fresh {
		seen[fp.Position] = true
	}
	for _, s := range shifts {
		copies, fresh = copiesAt(chat, fresh, &s)
		replaceAll(chat, copies)
	}
	// Messages that came before a shift was proved still have their imported copies.
	for _, s := range discovered {
		earlier := chat.FromWhatsApp(Span{s.Span.Start/60*60 - s.Minutes*60, s.Span.Stop - s.Minutes*60 + 60})
		copies, _ = copiesAt(chat, slices.DeleteFunc(earlier, func(fp Fingerprint) bool { return seen[fp.Position] }), &s)
		replaceAll(chat, copies)
		for _, pair := range copies {
			seen[pair.kept] = true
		}
	}
}

// duplicate has the positions of an imported message and of its copy from WhatsApp.
type duplicate struct{ imported, kept int64 }

// copiesAt pairs messages from WhatsApp, oldest first, with the imported ones that lie a shift later.
// It returns those that have no copy there, and adds the weight of the others to s.
func copiesAt(chat Chat, fresh []Fingerprint, s *Shift) (copies []duplicate, rest []Fingerprint) {
	for len(fresh) > 0 {
		n := 1
		for n < len(fresh) && fresh[n].Minute() == fresh[0].Minute() {
			n++
		}
		var imported []Fingerprint
		if span := MinuteSpan(fresh[0].Minute() + s.Minutes); span.overlaps(s.Span) {
			imported = chat.Imported(span)
		}
		paired := make([]bool, n)
		for _, match := range PairCertain(fresh[:n], imported) {
			kept, copied := &fresh[match.Fresh], &imported[match.Stored]
			copies = append(copies, duplicate{copied.Position, kept.Position})
			paired[match.Fresh] = true
			if kept.Class == ClassWords && kept.Hash == copied.Hash {
				s.weight += kept.Weight()
			}
		}
		for i := range n {
			if !paired[i] {
				rest = append(rest, fresh[i])
			}
		}
		fresh = fresh[n:]
	}
	return copies, rest
}

func replaceAll(chat Chat, copies []duplicate) {
	for _, pair := range copies {
		chat.Replace(pair.imported, pair.kept)
	}
}
