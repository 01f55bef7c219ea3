package archive

import (
	"fmt"
	"slices"

	"wamcp/domain"
	"wamcp/domain/replies"
	"wamcp/domain/text"
)

const (
	// sameBreath is how long after a promise the owner's next words do not yet keep it.
	sameBreath = 5 * minute
	// maxFiles is how many files of a question are named.
	maxFiles = 3
)

// sequel is what has followed a message of the owner's.
type sequel struct {
	// answers has the kinds of the other side's next turn, none of which is content.
	answers []replies.Kind
	// files and lastSaid are the owner's own.
	files    []row
	lastSaid *row
}

// findOwnersQuestions reads a chat back to the other side's last content, for the owner's questions, requests and promises.
func (wr *waitReader) findOwnersQuestions(w *wait) {
	w.whole = true
	var after sequel
	inOwnTurn := false
	for i := range maxJudged {
		m := wr.at(w.tail, i)
		if m == nil {
			w.undecided = true
			return
		}
		if m.sender == owner {
			if !wr.addQuestion(w, m, &after) {
				return
			}
			inOwnTurn = true
			continue
		}
		kind := wr.kindOf(m)
		if kind == replies.Content || wr.carriesOn(w.tail, i) {
			w.undecided = m.flags.has(flagImported)
			return
		}
		if inOwnTurn {
			after.answers, inOwnTurn = nil, false
		}
		after.answers = append(after.answers, kind)
	}
	w.atLeast = true
}

// addQuestion adds a message of the owner's to a wait, if it is still open. It returns false if the message settles all before it.
func (wr *waitReader) addQuestion(w *wait, m *row, after *sequel) bool {
	details := wr.extraOf(m).Details
	expects := replies.Nothing
	if !details.Forwarded && details.Poll == nil && details.Event == nil {
		expects = wr.expectationOf(m)
	}
	isKept := expects == replies.Promise && (len(after.files) > 0 || after.lastSaid != nil && secondsBetween(m, after.lastSaid) > sameBreath)
	if expects > replies.Settled && !isKept {
		answers := slices.Clone(after.answers)
		if slices.ContainsFunc(wr.reactionsTo(m), func(c change) bool { return c.actor != owner }) {
			answers = append(answers, replies.Confirmation)
		}
		if !slices.ContainsFunc(answers, expects.IsMetBy) {
			if len(w.open) == 0 {
				w.reason, w.files, w.acknowledged = reasonOf(expects), after.files, slices.ContainsFunc(answers, replies.Kind.Closes)
			}
			w.open = append(w.open, *m)
		}
	}
	switch {
	case details.Media != nil && !m.is(domain.StickerMessage) && !m.is(domain.AudioMessage):
		after.files = append(after.files, *m)
	case after.lastSaid == nil && expects < replies.Promise && wr.kindOf(m) == replies.Content && !replies.Opens(m.text):
		after.lastSaid = m
	}
	return expects != replies.Settled
}

func reasonOf(expects replies.Expectation) domain.WaitReason {
	switch expects {
	case replies.Promise:
		return domain.OwnersPromise
	case replies.Request:
		return domain.OwnersRequest
	}
	return domain.OwnersQuestion
}

// narrowToAsked leaves out the rest of each group in which the owner's last post mentions people, since only they can answer it without a quote.
func (wr *waitReader) narrowToAsked(groups []*tail) []*tail {
	for _, last := range wr.rows(`json_each(?) j CROSS JOIN parties p ON p.id = j.value CROSS JOIN messages m ON m.key = last_mine AND m.chat = p.id`, wr.encode(chatsOf(groups))) {
		asked := wr.mentionedIn(&last)
		if len(asked) == 0 {
			continue
		}
		t := groups[slices.IndexFunc(groups, func(t *tail) bool { return t.chat == last.chat })]
		source := t.source + fmt.Sprintf(` AND m.key > %d AND (m.flags & 2 OR m.sender IN %s)`, last.key-firstKey(day), sqlList(append(asked, owner)))
		if newest := wr.rows(source+` AND m.chat = ? AND m.key < ? ORDER BY m.key DESC LIMIT 1`, t.chat, wr.end); len(newest) > 0 {
			t.source, t.rows = source, newest
		}
	}
	return groups
}

// describeQuestion adds what the owner waits for, and how far the newest such message got.
func (wr *waitReader) describeQuestion(waiting *domain.Waiting, w *wait) {
	m := w.newest()
	waiting.Reason, waiting.Acknowledged = w.reason, w.acknowledged
	for _, file := range slices.Backward(w.files) {
		if name := wr.extraOf(&file).Media.Name; name != "" && len(waiting.Files) < maxFiles {
			waiting.Files = append(waiting.Files, text.Excerpt(name, excerptLength))
		}
	}
	if m.flags.has(flagImported) {
		return
	}
	waiting.Delivery = domain.Accepted
	for _, c := range wr.changesTo(m) {
		switch {
		case wr.party(c.actor).id == owner:
		case c.kind == domain.ChangeRead && waiting.ReadAt.IsZero():
			waiting.Delivery, waiting.ReadAt = domain.Read, wr.timeOrZero(c.at/1000)
		case c.kind == domain.ChangeDelivered && waiting.Delivery == domain.Accepted:
			waiting.Delivery = domain.Delivered
		}
	}
}
