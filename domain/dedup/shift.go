package dedup

import (
	"cmp"
	"maps"
	"slices"
)

const (
	// MaxShift is the most minutes by which a wrong time zone is looked for. A whole day would
	// take a daily greeting for evidence.
	MaxShift = 23 * 60
	// ZoneStep is the number of minutes that divides the difference between any two zones.
	ZoneStep = 15
	// summerTime is the minutes by which a file's shift may change within it.
	summerTime = 60
)

// The weight of copies that proves a shift: in general, and where the file is short or another shift supports it.
const (
	ampleWeight = 6
	scantWeight = 2
)

// Span is the seconds from Start up to, and not including, Stop.
type Span struct{ Start, Stop int64 }

// MinuteSpan is the span of a minute since 1970.
func MinuteSpan(minute int64) Span { return Span{minute * 60, minute*60 + 60} }

func (s Span) overlaps(other Span) bool { return s.Start < other.Stop && other.Start < s.Stop }

// Shift says that some imported messages are later than their copies from WhatsApp, having been read in a wrong zone.
type Shift struct {
	Minutes int64
	// Span holds those imported messages.
	Span Span
	// weight and copies measure the evidence found in this transaction.
	weight, copies int
}

// findShifts looks around some messages from WhatsApp, oldest first, for proof that their imported copies are at another time.
func findShifts(chat Chat, unpaired []Fingerprint, known []Shift) []Shift {
	unpaired = slices.DeleteFunc(unpaired, func(fp Fingerprint) bool { return fp.Class != ClassWords })
	hashes := map[int64]bool{}
	for _, fp := range unpaired {
		hashes[fp.Hash] = true
	}
	hasTheirWords := func(span Span) bool {
		return slices.ContainsFunc(chat.Imported(span), func(fp Fingerprint) bool { return hashes[fp.Hash] })
	}
	if !slices.ContainsFunc(around(unpaired), hasTheirWords) {
		return nil
	}
	// In a quiet chat, the proof may have come a message at a time, and days apart.
	before, after := chat.Neighbours(unpaired[0].Position, unpaired[len(unpaired)-1].Position, 2*ampleWeight)
	var imported, fromWhatsApp []Fingerprint
	for _, span := range around(slices.Concat(before, unpaired, after)) {
		imported = append(imported, chat.Imported(span)...)
		fromWhatsApp = append(fromWhatsApp, chat.FromWhatsApp(span)...)
	}
	return provenShifts(uniqueWords(fromWhatsApp), uniqueWords(imported), known)
}

// around merges the spans within MaxShift of fingerprints, which are oldest first.
func around(fingerprints []Fingerprint) (spans []Span) {
	for _, fp := range fingerprints {
		span := Span{max(fp.Minute()-MaxShift, 0) * 60, (fp.Minute() + MaxShift + 1) * 60}
		if last := len(spans) - 1; last >= 0 && spans[last].Stop >= span.Start {
			spans[last].Stop = span.Stop
		} else {
			spans = append(spans, span)
		}
	}
	return spans
}

// uniqueWords keeps the fingerprints whose words do not recur within MaxShift, so that a copy of them cannot be mistaken.
func uniqueWords(fingerprints []Fingerprint) (unique []Fingerprint) {
	recurs := make([]bool, len(fingerprints))
	previous := map[int64]int{}
	for i, fp := range fingerprints {
		if p, seen := previous[fp.Hash]; seen && fp.Minute()-fingerprints[p].Minute() <= MaxShift {
			recurs[p], recurs[i] = true, true
		}
		previous[fp.Hash] = i
	}
	for i, fp := range fingerprints {
		if fp.Class == ClassWords && !recurs[i] {
			unique = append(unique, fp)
		}
	}
	return unique
}

// provenShifts requires strong evidence, since a false shift would remove imported messages that have no other copy.
func provenShifts(fromWhatsApp, imported []Fingerprint, known []Shift) (proven []Shift) {
	shifts, uncopied := countShifts(fromWhatsApp, imported)
	for _, s := range shifts {
		misses := 0
		for _, minute := range uncopied {
			minute += s.Minutes
			if minute >= imported[0].Minute() && minute <= imported[len(imported)-1].Minute() {
				misses++
			}
		}
		isAmple := s.weight >= ampleWeight && s.copies >= misses
		isWholeFile := s.weight > scantWeight && s.copies == len(imported) && misses == 0
		isOtherSeason := s.weight >= scantWeight && slices.ContainsFunc(slices.Concat(known, proven), func(other Shift) bool {
			return max(other.Minutes-s.Minutes, s.Minutes-other.Minutes) == summerTime
		})
		isKnown := slices.ContainsFunc(known, func(other Shift) bool { return other.Minutes == s.Minutes && other.Span.overlaps(s.Span) })
		if s.Minutes != 0 && (isAmple || isWholeFile || isOtherSeason || isKnown) {
			proven = append(proven, s)
		}
	}
	return proven
}

// countShifts lists the shifts at which there are copies, best supported first, and the minutes of the messages that have none.
func countShifts(fromWhatsApp, imported []Fingerprint) (shifts []Shift, uncopied []int64) {
	byHash := map[int64][]Fingerprint{}
	for _, fp := range imported {
		byHash[fp.Hash] = append(byHash[fp.Hash], fp)
	}
	byMinutes := map[int64]Shift{}
	for _, fp := range fromWhatsApp {
		i := slices.IndexFunc(byHash[fp.Hash], func(other Fingerprint) bool {
			minutes := other.Minute() - fp.Minute()
			return minutes%ZoneStep == 0 && max(minutes, -minutes) <= MaxShift && mayShareSender(&fp, &other)
		})
		if i < 0 {
			uncopied = append(uncopied, fp.Minute())
			continue
		}
		copied := byHash[fp.Hash][i]
		minutes := copied.Minute() - fp.Minute()
		s, seen := byMinutes[minutes]
		if !seen {
			s = Shift{Minutes: minutes, Span: Span{Start: copied.Second}}
		}
		s.Span.Stop = copied.Second + 1
		s.weight += fp.Weight()
		s.copies++
		byMinutes[minutes] = s
	}
	byWeight := func(a, b Shift) int { return cmp.Or(b.weight-a.weight, cmp.Compare(a.Minutes, b.Minutes)) }
	return slices.SortedFunc(maps.Values(byMinutes), byWeight), uncopied
}
