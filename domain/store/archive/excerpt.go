package archive

import (
	"slices"

	"wamcp/domain"
)

// Rule chooses the messages of an excerpt: those with IDs or, given none, those that pass all the other tests that are set.
type Rule struct {
	// IDs of other chats are passed over.
	IDs []domain.MessageID
	// Query is read as in a search, but no typo is corrected, and a message needs all of it.
	Query   string
	Senders []domain.PersonID
	Types   []domain.MessageType
	// Context adds so many messages before and after each chosen one, within the period.
	Context int
}

// Excerpt is which of a chat's messages a range has.
type Excerpt struct {
	// Chosen does not count the context. Omitted counts the other messages of the period.
	Chosen, Omitted int
	// keys and places run in step, oldest first.
	keys   []int64
	places []Place
}

// Place is how a message of an excerpt stands among those that are left out.
type Place struct {
	// OmittedAfter is set only for the last message.
	OmittedBefore, OmittedAfter int
	IsContext                   bool
}

// PlaceOf returns the place of a range's message, counted from 0. It is zero unless the range is an excerpt.
func (selected Range) PlaceOf(index int) Place {
	if selected.Excerpt == nil {
		return Place{}
	}
	return selected.Excerpt.places[selected.skip+index]
}

func (selected Range) keys() []int64 {
	if selected.Excerpt == nil {
		return nil
	}
	return selected.Excerpt.keys[selected.skip:][:selected.Count]
}

// Holds reports whether a message is in any part of an excerpt.
func (r *Reader) Holds(e *Excerpt, id domain.MessageID) bool {
	if id == "" {
		return false
	}
	m, found := r.rowOfRef(refOf(id))
	_, isKept := slices.BinarySearch(e.keys, m.key)
	return found && isKept
}

// MessageAcross returns a message that names its chat.
func (r *Reader) MessageAcross(id domain.MessageID) (domain.Message, error) {
	m, err := r.message(id)
	if err != nil {
		return domain.Message{}, err
	}
	return r.showAcross(&m), nil
}

// Excerpt picks the messages that a rule chooses in a chat and a period. Of more than limit, the newest are kept.
func (r *Reader) Excerpt(chat domain.ChatID, period domain.Period, rule Rule, limit int) (Range, error) {
	all, err := r.selection(Filter{Chat: chat, Period: period, OldestFirst: true, Limit: streamedRows})
	if err != nil {
		return Range{}, err
	}
	var chosen []int64
	if len(rule.IDs) > 0 {
		chosen, err = r.keysNamed(rule.IDs, all)
	} else {
		chosen, err = r.keysFound(Filter{Chat: chat, Period: period, Query: rule.Query, Senders: rule.Senders, Types: rule.Types, OldestFirst: true, Limit: tallyChunk})
	}
	if err != nil {
		return Range{}, err
	}
	selected := Range{Period: period, selection: all}
	keys := r.withContext(chosen, rule.Context, all)
	if len(keys) > limit {
		keys = keys[len(keys)-limit:]
		selected.Cut = true
		selected.Period.From = r.time(secondOf(keys[0]))
	}
	selected.Count = len(keys)
	selected.Excerpt = r.place(keys, chosen, all)
	return selected, r.err
}

// keysNamed gives, in order, the keys of those among some messages that are in s.
func (r *Reader) keysNamed(ids []domain.MessageID, s selection) (keys []int64, err error) {
	for _, id := range ids {
		m, err := r.message(id)
		if err != nil {
			return nil, err
		}
		if r.party(m.chat).id == s.chat && m.key >= s.from && m.key < s.to {
			keys = append(keys, m.key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys), nil
}

// keysFound gives the keys of all that f finds. Unlike a page of a search, it has no bound on what it reads.
func (r *Reader) keysFound(f Filter) (keys []int64, err error) {
	s, err := r.selection(f)
	if err != nil {
		return nil, err
	}
	if f.Query == "" { // without the search index, which may be being built
		return r.intColumn(`SELECT key FROM messages m WHERE `+r.where(s)+` ORDER BY key`, s.from, s.to), r.err
	}
	p, err := r.plan(f, maxFilesListed)
	if err != nil {
		return nil, err
	}
	for r.err == nil {
		var found []int64
		var resume int64
		if p.Literal != "" {
			rows, position := r.scanForLiteral(p.Literal, s)
			found, resume = mapped(rows, func(m row) int64 { return m.key }), position.Key
		} else {
			found, resume = r.keysOf(p.all, s)
		}
		keys = append(keys, found...)
		if len(found) == s.Limit {
			resume = found[len(found)-1]
		}
		if resume == 0 {
			break
		}
		s.from = resume + 1
	}
	return keys, r.err
}

// withContext adds to some keys, which are in order, the n before and after each in s.
func (r *Reader) withContext(chosen []int64, n int, s selection) (keys []int64) {
	if n == 0 {
		return chosen
	}
	between := `SELECT key FROM messages m WHERE ` + r.where(s) + ` ORDER BY key`
	for i, key := range chosen {
		from, to := s.from, s.to
		if i > 0 {
			from = keys[len(keys)-1] + 1
		}
		if i+1 < len(chosen) {
			to = chosen[i+1]
		}
		before := r.intColumn(between+` DESC LIMIT ?`, from, key, n)
		slices.Reverse(before)
		keys = append(append(keys, before...), key)
		keys = append(keys, r.intColumn(between+` LIMIT ?`, key+1, to, n)...)
	}
	return keys
}

// place counts the messages of s that lie between keys.
func (r *Reader) place(keys, chosen []int64, s selection) *Excerpt {
	e := &Excerpt{keys: keys, places: make([]Place, len(keys))}
	count := `SELECT count(*) FROM messages m WHERE ` + r.where(s)
	omit := func(from, to int64) int {
		n := int(r.number(count, from, to))
		e.Omitted += n
		return n
	}
	from := s.from
	for i, key := range keys {
		_, isChosen := slices.BinarySearch(chosen, key)
		if isChosen {
			e.Chosen++
		}
		e.places[i] = Place{OmittedBefore: omit(from, key), IsContext: !isChosen}
		from = key + 1
	}
	if after := omit(from, s.to); len(keys) > 0 {
		e.places[len(keys)-1].OmittedAfter = after
	}
	return e
}
