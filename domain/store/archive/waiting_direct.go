package archive

import (
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/replies"
)

const (
	// maxJudged is how many of a chat's newest messages are read.
	maxJudged = 200
	// greetingLife is how long a greeting counts as the start of what is asked after it.
	greetingLife = 12 * hour
)

// findUnanswered reads a direct chat back to the owner's last answer: a message, or a reaction, which answers its target and all before it.
func (wr *waitReader) findUnanswered(w *wait) {
	for i := range maxJudged {
		m := wr.at(w.tail, i)
		if m == nil || m.sender == owner || wr.ownerReacted(m) {
			w.undecided = m == nil || m.flags.has(flagImported)
			return
		}
		kind := wr.kindOf(m)
		switch {
		case !wr.wantsAnswer(w.tail, i, kind):
			w.signOffs = append(w.signOffs, *m)
		case kind == replies.Greeting && len(w.open) > 0 && secondsBetween(m, &w.open[len(w.open)-1]) > greetingLife:
		default:
			w.open = append(w.open, *m)
			if !w.whole {
				return
			}
		}
	}
	// The rest is counted from the index, and taken to wait.
	wr.one(`SELECT count(*), ifnull(min(key), 0) FROM `+w.tail.source+` AND m.chat = ? AND m.key > ? AND m.key < ?`,
		args{w.tail.chat, wr.party(w.tail.chat).lastMine, w.tail.rows[maxJudged-1].key}, &w.older, &w.oldest)
	if w.older > 0 && len(w.open) == 0 {
		w.open = []row{*wr.at(w.tail, maxJudged)}
		w.older--
	}
}

// wantsAnswer judges the message at i, which is of some kind, by what came just before it.
func (wr *waitReader) wantsAnswer(t *tail, i int, kind replies.Kind) bool {
	if kind == replies.Content {
		return true
	}
	m, before := wr.at(t, i), wr.at(t, i+1)
	outOfTheBlue := before == nil || secondsBetween(before, m) > day
	switch {
	case kind == replies.Greeting:
		return before == nil || secondsBetween(before, m) > hour || !wr.isFarewell(m, before)
	case m.is(domain.StickerMessage): // it may say anything
		return outOfTheBlue
	case kind == replies.Assent && outOfTheBlue && replies.MayGreet(wr.wordsOf(m)):
		return true
	}
	return wr.carriesOn(t, i)
}

// carriesOn is [replies.CarriesOn] for the message at i, after the last few of the owner's turn before it.
func (wr *waitReader) carriesOn(t *tail, i int) bool {
	var said []string
	for n := range 3 {
		m := wr.at(t, i+1+n)
		if m == nil || m.sender != owner {
			break
		}
		said = append(said, wr.wordsOf(m))
	}
	slices.Reverse(said)
	return replies.CarriesOn(strings.Join(said, "\n"), wr.wordsOf(wr.at(t, i)), wr.names)
}

// isFarewell reports whether a greeting ends the exchange of the message before it, or only returns the owner's wishes.
func (wr *waitReader) isFarewell(greeting, before *row) bool {
	kind := wr.kindOf(before)
	if before.sender == owner {
		return replies.IsGoodNight(wr.wordsOf(greeting)) || kind == replies.Wish
	}
	return kind.Closes() && replies.IsGoodNight(wr.wordsOf(greeting))
}
