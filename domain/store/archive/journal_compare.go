package archive

import (
	"cmp"
	"maps"
	"slices"

	"wamcp/domain"
)

// responseEvents has the changes of which each person's latest counts. Such a change is waiting until the journal has seen it
// on its target, which may take a merge of two chats.
var responseEvents = map[domain.ChangeKind]eventKind{
	domain.ChangeReaction: eventReacted, domain.ChangeVote: eventVoted, domain.ChangeEventAnswer: eventAnswered,
}

func isResponse(kind domain.ChangeKind) bool { return responseEvents[kind] != 0 }

// originalWording is the [appearance.wording] of a message that has not been edited.
const originalWording = -1

// appearance is what a reader sees of a message, as far as a change of it is news. Receipts, stars and names are not.
type appearance struct {
	flags flags
	text  string
	// wording is the time of the edit that gave the text, or originalWording.
	wording  int64
	attempts int
	content  content
	// responses are in the order in which they were made, with their actors as stored.
	responses []change
}

// content is what may be completed after a message has come, besides its text.
type content struct {
	kind    int
	hasFile bool
	poll    string
	call    domain.Call
}

func (t *txn) appearanceOf(m *row) appearance {
	a := appearance{flags: m.flags, text: m.text, wording: originalWording, content: content{kind: m.kind}}
	e, changes := t.extraOf(m), t.changesTo(m)
	attempts := map[change]bool{}
	for _, c := range changes {
		switch {
		case c.kind == domain.ChangeVote && e.Poll == nil, c.kind == domain.ChangeEventAnswer && e.Event == nil:
		case isResponse(c.kind) && !c.waiting:
			a.responses = append(a.responses, c)
		case t.isAttempt(m, c):
			attempts[change{kind: c.kind, at: c.at}] = true // it may be stored under both of a person's addresses
		case c.kind == domain.ChangeEdit && m.flags.has(flagEdited) && c.value == m.text:
			a.wording = c.at
		}
	}
	a.attempts = len(attempts)
	a.content.hasFile = e.Media != nil && t.hasFile(m.key)
	if e.Poll != nil {
		a.content.poll = t.encode(e.Poll)
	}
	if e.Call != nil {
		endCall(e.Call, changes)
		a.content.call = *e.Call
	}
	return a
}

// settleResponses ends the waiting of the reactions and votes on m.
func (w *writer) settleResponses(m *row) {
	for _, c := range w.changesTo(m) {
		if isResponse(c.kind) && c.waiting {
			w.exec(`UPDATE changes SET waiting = 0 WHERE `+isChange, c.key(m.waID)...)
		}
	}
}

// difference lists the events that lead from one appearance of a message to another.
func (t *txn) difference(ref int64, before, after appearance) (events []event) {
	add := func(kind eventKind, detail int64) {
		events = append(events, event{ref: ref, kind: kind, detail: detail})
	}
	isDeleted := after.flags.has(flagDeleted)
	switch {
	case isDeleted && !before.flags.has(flagDeleted):
		add(eventDeleted, 0)
	case isDeleted && after.text == "":
	case before.flags.has(flagMissing) && !after.flags.has(flagMissing):
		add(eventArrived, 0)
	case before.text != after.text && after.flags.has(flagEdited) && !isDeleted:
		add(eventEdited, before.wording)
	case before.text != after.text, before.content != after.content:
		add(eventUpdated, 0)
	}
	if isDeleted {
		return events
	}
	if after.attempts > before.attempts {
		add(eventAttempted, 0)
	}
	was, is := t.standing(before.responses), t.standing(after.responses)
	for _, by := range slices.SortedFunc(maps.Keys(is), func(a, b responder) int { return cmp.Compare(is[a].at, is[b].at) }) {
		if is[by].value != was[by].value {
			add(by.kind, by.actor)
		}
	}
	return events
}

// responder is a person and their way of responding.
type responder struct {
	kind  eventKind
	actor int64
}

// standing picks the responses that count from changes that come oldest first.
func (t *txn) standing(changes []change) map[responder]change {
	latest := map[responder]change{}
	for _, c := range changes {
		if isResponse(c.kind) {
			latest[responder{responseEvents[c.kind], t.party(c.actor).id}] = c
		}
	}
	return latest
}
