package archive

import (
	"slices"

	"wamcp/domain"
)

// factImported is the fact whose time is the latest at which a message that files have brought to a chat,
// finished or not, can have been sent. It allows for a wrong zone.
const factImported = "imported"

// noteArrival remembers a message from WhatsApp that falls where a file may have been before it.
func (w *writer) noteArrival(m *row) {
	until, cached := w.importedUntil[m.chat]
	if !cached {
		_, at := w.fact(m.chat, factImported)
		until = at / 1000
		w.importedUntil[m.chat] = until
	}
	if secondOf(m.key)/60*60 < until {
		w.arrivals = append(w.arrivals, m.key)
	}
}

// supersedeImported puts the arrivals in the place of their imported copies. It waits for
// the end of the transaction, so that all the messages of a minute are paired at once.
func (w *writer) supersedeImported() {
	arrived := map[int64][]Trace{}
	slices.Sort(w.arrivals)
	for _, key := range slices.Compact(w.arrivals) {
		if m, found := w.rowAt(key); found {
			if trace, ok := w.trace(&m); ok {
				arrived[m.chat] = append(arrived[m.chat], trace)
			}
		}
	}
	w.arrivals = nil
	for chat, fresh := range arrived {
		w.supersedeIn(chat, fresh)
	}
}

// supersedeIn looks for the copies of a chat's arrivals at their own time, and where a wrong zone has put them.
func (w *writer) supersedeIn(chat int64, fresh []Trace) {
	unshifted := shift{span: Span{0, dusk}}
	copies, strays := w.copiesAt(chat, fresh, &unshifted)
	known := w.knownShifts(chat)
	found := w.findShifts(chat, strays, known)
	if len(known)+len(found) == 0 {
		w.supersedeAll(copies)
		return
	}
	var discovered []shift
	for i := range found {
		s := &found[i]
		if w.keepShift(chat, s); !slices.ContainsFunc(known, s.isSameAs) {
			discovered = append(discovered, *s)
		}
	}
	// The best attested goes first, since any shift finds some messages that are alike by chance.
	shifts := slices.Concat(found, known, []shift{unshifted})
	slices.SortStableFunc(shifts, func(a, b shift) int { return b.weight - a.weight })
	seen := map[int64]bool{}
	for _, t := range fresh {
		seen[t.Place] = true
	}
	for _, s := range shifts {
		copies, fresh = w.copiesAt(chat, fresh, &s)
		w.supersedeAll(copies)
	}
	// What came before there was proof is still doubled.
	for _, s := range discovered {
		earlier := w.fromWhatsAppIn(chat, Span{s.span.Start/60*60 - s.minutes*60, s.span.Stop - s.minutes*60 + 60})
		copies, _ = w.copiesAt(chat, slices.DeleteFunc(earlier, func(t Trace) bool { return seen[t.Place] }), &s)
		w.supersedeAll(copies)
		for _, pair := range copies {
			seen[pair.kept] = true
		}
	}
}

// twins are the keys of an imported message and of its copy from WhatsApp.
type twins struct{ imported, kept int64 }

// copiesAt pairs messages from WhatsApp, oldest first, with the imported ones that lie a shift later.
// It returns those that have no copy there, and adds the weight of the others to s.
func (w *writer) copiesAt(chat int64, fresh []Trace, s *shift) (copies []twins, rest []Trace) {
	for len(fresh) > 0 {
		n := 1
		for n < len(fresh) && fresh[n].Minute() == fresh[0].Minute() {
			n++
		}
		var imported []Trace
		if span := minuteSpan(fresh[0].Minute() + s.minutes); span.Start < s.span.Stop && span.Stop > s.span.Start {
			imported = w.importedIn(chat, span)
		}
		paired := make([]bool, n)
		for _, match := range certainPairs(fresh[:n], imported) {
			kept, copied := &fresh[match.Fresh], &imported[match.Stored]
			copies = append(copies, twins{copied.Place, kept.Place})
			paired[match.Fresh] = true
			if kept.Class == ClassWords && kept.Print == copied.Print {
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

func certainPairs(fromWhatsApp, imported []Trace) []Match {
	return slices.DeleteFunc(Pair(fromWhatsApp, imported), func(match Match) bool { return match.Guessed })
}

func minuteSpan(minute int64) Span { return Span{minute * 60, minute*60 + 60} }

func (w *writer) supersedeAll(copies []twins) {
	for _, pair := range copies {
		w.supersede(pair.imported, pair.kept)
	}
}

func (w *writer) fromWhatsAppIn(chat int64, span Span) []Trace {
	return w.traces(w.rows(`messages m WHERE chat = ? AND key >= ? AND key < ? AND NOT flags & ? ORDER BY key`,
		chat, firstKey(span.Start), firstKey(span.Stop), int(flagImported)))
}

func (w *writer) importedIn(chat int64, span Span) []Trace {
	return w.importedTraces(w.rows(`messages m WHERE chat = ? AND key >= ? AND key < ? AND flags & ? ORDER BY key`,
		chat, firstKey(span.Start), firstKey(span.Stop), int(flagImported)))
}

// importedTraces also says whom else the senders of some imported messages of one chat may be.
func (w *writer) importedTraces(rows []row) (traces []Trace) {
	doubt := Identified // until it has been needed
	for i := range rows {
		trace, _ := w.trace(&rows[i])
		if w.party(int64(trace.Sender)).origin == importedSender {
			if doubt == Identified {
				doubt = AnybodyAtAll
				if w.number(`SELECT 1 FROM labels WHERE chat = ? AND person = ?`, rows[i].chat, owner) == 1 {
					doubt = AnybodyElse
				}
			}
			trace.Doubt = doubt
		}
		traces = append(traces, trace)
	}
	return traces
}

func (w *writer) supersede(importedKey, keptKey int64) {
	w.flush()
	imported, _ := w.rowAt(importedKey)
	kept, _ := w.rowAt(keptKey)
	if w.isOnlyOriginal(&imported, &kept) {
		return
	}
	deleted := kept.flags.has(flagDeleted)
	lacksFile := w.extraOf(&kept).Media != nil && !w.extraOf(&kept).ViewOnce && !w.hasFile(keptKey)
	if deleted && w.KeepDeleted && kept.flags.has(flagHollow) {
		kept.kind, kept.text, kept.extra, kept.flags = imported.kind, imported.text, imported.extra, kept.flags&^flagHollow
		w.exec(`UPDATE OR IGNORE files SET key = ? WHERE key = ?`, keptKey, importedKey)
		w.rewrite(&kept)
	} else if !deleted && lacksFile && w.exec(`UPDATE files SET key = ? WHERE key = ?`, keptKey, importedKey) {
		e := w.extraOf(&kept)
		e.Media = w.extraOf(&imported).Media
		kept.extra = w.encode(e)
		w.rewrite(&kept)
	}
	w.erase(&imported, nil)
	w.exec(`DELETE FROM changes WHERE bucket = ? AND wa_id = ?`, bucketOf(imported.waID), imported.waID)
	w.retire(&imported, &kept)
	w.exec(`UPDATE parties SET messages = messages - 1,
			last_key = iif(last_key = ?2, (SELECT max(key) FROM messages WHERE chat = ?1), last_key),
			last_mine = iif(last_mine = ?2, ?3, last_mine)
		WHERE id = ?1`, kept.chat, importedKey, keptKey)
}

// isOnlyOriginal reports whether an imported message has the words that a late change took from its copy in history.
func (t *txn) isOnlyOriginal(imported, kept *row) bool {
	const altered = flagEdited | flagDeleted
	return kept.flags.has(altered) && !imported.flags.has(altered) && slices.ContainsFunc(t.lateChanges(kept), func(c change) bool {
		return (c.kind == domain.ChangeRevoke) == kept.flags.has(flagDeleted)
	})
}

func (t *txn) hasFile(key int64) bool { return t.number(`SELECT 1 FROM files WHERE key = ?`, key) == 1 }
