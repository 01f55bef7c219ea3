package archive

import "wamcp/domain"

// Match says that two traces, given by their indexes, are copies of one message.
type Match struct {
	Fresh, Stored int
	// Guessed marks an edited or deleted message that could as well be another of the stored ones.
	Guessed bool
}

// likeness is a reason to take two traces of one minute for copies of one message.
type likeness func(a, b *Trace) bool

// likenesses has the strongest first, so that a weak one never takes the copy that a strong one would find.
var likenesses = []likeness{
	func(a, b *Trace) bool { return a.Sender == b.Sender && identical(a, b) && a.Second == b.Second },
	func(a, b *Trace) bool { return a.Sender == b.Sender && identical(a, b) },
	func(a, b *Trace) bool { return mayShareSender(a, b) && identical(a, b) },
	func(a, b *Trace) bool { return alike(a, b) && (shared(a.Name, b.Name) || shared(a.Text, b.Text)) },
	alike,
	func(a, b *Trace) bool { return mayShareSender(a, b) && shared(a.Ends, b.Ends) },
	func(a, b *Trace) bool { return mayShareSender(a, b) && shared(a.Head, b.Head) },
	func(a, b *Trace) bool { return mayShareSender(a, b) && (mayHide(a, b) || mayHide(b, a)) },
}

// Pair finds the copies among two lists of the traces of one minute, each in its own order.
// No trace is used twice, so a message that was sent twice needs two copies.
func Pair(fresh, stored []Trace) []Match {
	p := pairing{fresh: fresh, stored: stored, freshTaken: make([]bool, len(fresh)), storedTaken: make([]bool, len(stored))}
	for _, like := range likenesses {
		p.take(like)
	}
	unchanged := len(p.matches)
	p.take(changed)
	// What is left over of the stored ones may be what was really changed.
	for i := unchanged; i < len(p.matches); i++ {
		match := &p.matches[i]
		for s := range stored {
			match.Guessed = match.Guessed || !p.storedTaken[s] && changed(&fresh[match.Fresh], &stored[s])
		}
	}
	return p.matches
}

type pairing struct {
	fresh, stored           []Trace
	freshTaken, storedTaken []bool
	matches                 []Match
}

func (p *pairing) take(like likeness) {
	firstFree := 0
	for f := range p.fresh {
		for firstFree < len(p.stored) && p.storedTaken[firstFree] {
			firstFree++
		}
		for s := firstFree; s < len(p.stored) && !p.freshTaken[f]; s++ {
			if !p.storedTaken[s] && like(&p.fresh[f], &p.stored[s]) {
				p.freshTaken[f], p.storedTaken[s] = true, true
				p.matches = append(p.matches, Match{Fresh: f, Stored: s})
			}
		}
	}
}

func shared(a, b int64) bool { return a != 0 && a == b }

func identical(a, b *Trace) bool {
	return a.Class == ClassWords && a.Print == b.Print || shared(a.Content, b.Content) || a.Class == ClassNotice && shared(a.Text, b.Text)
}

// alike holds for messages without words of their own, which only their order tells apart.
func alike(a, b *Trace) bool {
	switch {
	case a.Class != b.Class, a.Class == ClassWords:
		return false
	case a.Class == ClassNotice, a.Class == ClassCall:
		return true // exports and WhatsApp disagree on whose these are
	}
	return mayShareSender(a, b) && (a.Class != ClassMedia || a.Kind == b.Kind || isAnyFile(a) || isAnyFile(b))
}

// isAnyFile holds where the type of media was left out, and for a document, which may be a photo by its name.
func isAnyFile(t *Trace) bool {
	kind := domain.MessageTypes[t.Kind]
	return kind == domain.UnsupportedMessage || kind == domain.DocumentMessage
}

// mayHide reports whether a is what an export leaves of b when it has no wording for it.
func mayHide(a, b *Trace) bool {
	return a.Class == ClassUnknown && (b.Class == ClassMedia || b.Class == ClassCall || b.Class == ClassLocation)
}

func changed(a, b *Trace) bool {
	if a.Class == ClassNotice || b.Class == ClassNotice || !mayShareSender(a, b) {
		return false
	}
	return a.Deleted || b.Deleted || (a.Edited || b.Edited) && a.Class == b.Class
}

func mayShareSender(a, b *Trace) bool { return a.Sender == b.Sender || mayBe(a, b) || mayBe(b, a) }

// mayBe holds when a's sender has yet to be recognised. Two that are both stored are known to differ.
func mayBe(a, b *Trace) bool {
	isNew := a.Sender < Nobody
	return (a.Doubt == AnybodyAtAll || a.Doubt == AnybodyElse && b.Sender != Owner) && (isNew || b.Doubt == Identified)
}
