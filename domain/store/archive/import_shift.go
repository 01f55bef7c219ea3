package archive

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

// The weight of coincidences that proves a shift: in general, and where they could hardly be more.
const (
	ampleWeight = 6
	scantWeight = 2
)

// shift says that some imported messages are later than their copies from WhatsApp, having been read in a wrong zone.
type shift struct {
	minutes int64
	// span holds those imported messages.
	span Span
	// weight and copies measure the evidence at hand.
	weight, copies int
}

func (s *shift) isSameAs(other shift) bool { return s.minutes == other.minutes && s.span == other.span }

// Weight is how much a coincidence with t says.
func (t *Trace) Weight() int {
	if t.Long {
		return 2
	}
	return 1
}

// knownShifts lists those that earlier arrivals have proved in a chat.
func (w *writer) knownShifts(chat int64) (all []shift) {
	var s shift
	w.each(`SELECT s.value, start, stop + max(s.value, 0) * 60 FROM imports, json_each(shifts) s WHERE chat = ?`, args{chat},
		func() { all = append(all, s) }, &s.minutes, &s.span.Start, &s.span.Stop)
	return all
}

// keepShift records a shift with the files that it was found in, and widens it to them.
func (w *writer) keepShift(chat int64, s *shift) {
	var file Span
	w.each(`UPDATE imports SET shifts = (SELECT json_group_array(value) FROM (SELECT value FROM json_each(shifts) UNION SELECT ?2))
		WHERE chat = ?1 AND start < ?4 AND stop > ?3 RETURNING start, stop + max(?2, 0) * 60`, args{chat, s.minutes, s.span.Start, s.span.Stop},
		func() { s.span = Span{min(s.span.Start, file.Start), max(s.span.Stop, file.Stop)} }, &file.Start, &file.Stop)
}

// findShifts looks around some messages from WhatsApp, oldest first, for proof that their imported copies are at another time.
func (w *writer) findShifts(chat int64, strays []Trace, known []shift) []shift {
	strays = slices.DeleteFunc(strays, func(t Trace) bool { return t.Class != ClassWords })
	prints := map[int64]bool{}
	for _, t := range strays {
		prints[t.Print] = true
	}
	hasStraysWords := func(span Span) bool {
		return slices.ContainsFunc(w.importedIn(chat, span), func(t Trace) bool { return prints[t.Print] })
	}
	if !slices.ContainsFunc(around(strays), hasStraysWords) {
		return nil
	}
	// In a quiet chat, the proof may have come a message at a time, and days apart.
	const neighbours = `messages m WHERE chat = ? AND NOT flags & ? AND `
	before := w.rows(neighbours+`key < ? ORDER BY key DESC LIMIT ?`, chat, int(flagImported), strays[0].Place, 2*ampleWeight)
	after := w.rows(neighbours+`key > ? ORDER BY key LIMIT ?`, chat, int(flagImported), strays[len(strays)-1].Place, 2*ampleWeight)
	slices.Reverse(before)
	var imported, fromWhatsApp []Trace
	for _, span := range around(slices.Concat(w.traces(before), strays, w.traces(after))) {
		imported = append(imported, w.importedIn(chat, span)...)
		fromWhatsApp = append(fromWhatsApp, w.fromWhatsAppIn(chat, span)...)
	}
	return provenShifts(loneWords(fromWhatsApp), loneWords(imported), known)
}

// around joins the stretches within MaxShift of traces, which are oldest first.
func around(traces []Trace) (spans []Span) {
	for _, t := range traces {
		span := Span{max(t.Minute()-MaxShift, 0) * 60, (t.Minute() + MaxShift + 1) * 60}
		if last := len(spans) - 1; last >= 0 && spans[last].Stop >= span.Start {
			spans[last].Stop = span.Stop
		} else {
			spans = append(spans, span)
		}
	}
	return spans
}

// loneWords keeps the traces whose words do not recur within MaxShift, so that a copy of them cannot be mistaken.
func loneWords(traces []Trace) (lone []Trace) {
	recurs := make([]bool, len(traces))
	previous := map[int64]int{}
	for i, t := range traces {
		if p, seen := previous[t.Print]; seen && t.Minute()-traces[p].Minute() <= MaxShift {
			recurs[p], recurs[i] = true, true
		}
		previous[t.Print] = i
	}
	for i, t := range traces {
		if t.Class == ClassWords && !recurs[i] {
			lone = append(lone, t)
		}
	}
	return lone
}

// provenShifts asks for much, since a false one would remove imported messages that have no other copy.
func provenShifts(fromWhatsApp, imported []Trace, known []shift) (proven []shift) {
	shifts, uncopied := countShifts(fromWhatsApp, imported)
	for _, s := range shifts {
		misses := 0
		for _, minute := range uncopied {
			if minute += s.minutes; minute >= imported[0].Minute() && minute <= imported[len(imported)-1].Minute() {
				misses++
			}
		}
		isAmple := s.weight >= ampleWeight && s.copies >= misses
		isWholeFile := s.weight > scantWeight && s.copies == len(imported) && misses == 0
		isOtherSeason := s.weight >= scantWeight && slices.ContainsFunc(slices.Concat(known, proven), func(other shift) bool {
			return max(other.minutes-s.minutes, s.minutes-other.minutes) == summerTime
		})
		isKnown := slices.ContainsFunc(known, func(other shift) bool {
			return other.minutes == s.minutes && other.span.Start < s.span.Stop && s.span.Start < other.span.Stop
		})
		if s.minutes != 0 && (isAmple || isWholeFile || isOtherSeason || isKnown) {
			proven = append(proven, s)
		}
	}
	return proven
}

// countShifts lists the shifts at which there are copies, weightiest first, and the minutes of the messages that have none.
func countShifts(fromWhatsApp, imported []Trace) (shifts []shift, uncopied []int64) {
	byPrint := map[int64][]Trace{}
	for _, t := range imported {
		byPrint[t.Print] = append(byPrint[t.Print], t)
	}
	byMinutes := map[int64]shift{}
	for _, t := range fromWhatsApp {
		i := slices.IndexFunc(byPrint[t.Print], func(other Trace) bool {
			minutes := other.Minute() - t.Minute()
			return minutes%ZoneStep == 0 && max(minutes, -minutes) <= MaxShift && mayShareSender(&t, &other)
		})
		if i < 0 {
			uncopied = append(uncopied, t.Minute())
			continue
		}
		copied := byPrint[t.Print][i]
		minutes := copied.Minute() - t.Minute()
		s, seen := byMinutes[minutes]
		if !seen {
			s = shift{minutes: minutes, span: Span{Start: copied.Second}}
		}
		s.span.Stop = copied.Second + 1
		s.weight += t.Weight()
		s.copies++
		byMinutes[minutes] = s
	}
	return slices.SortedFunc(maps.Values(byMinutes), byWeight), uncopied
}

func byWeight(a, b shift) int { return cmp.Or(b.weight-a.weight, cmp.Compare(a.minutes, b.minutes)) }
