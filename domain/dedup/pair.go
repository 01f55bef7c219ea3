package dedup

import (
	"slices"

	"wamcp/domain"
)

// Match says that two fingerprints, given by their indexes, are copies of one message.
type Match struct {
	Fresh, Stored int
	// Guessed marks an edited or deleted message that could as well be another of the stored ones.
	Guessed bool
}

// A pairRule reports whether two fingerprints of one minute may be copies of one message.
type pairRule func(a, b *Fingerprint) bool

// pairRules has the strongest first, so that a weak rule never takes the copy that a strong one would find.
var pairRules = []pairRule{
	func(a, b *Fingerprint) bool { return a.Sender == b.Sender && identical(a, b) && a.Second == b.Second },
	func(a, b *Fingerprint) bool { return a.Sender == b.Sender && identical(a, b) },
	func(a, b *Fingerprint) bool { return mayShareSender(a, b) && identical(a, b) },
	SpelledAlike,
	func(a, b *Fingerprint) bool { return alike(a, b) && a.Missing && b.Missing && a.Second == b.Second },
	func(a, b *Fingerprint) bool {
		return alike(a, b) && (sameHash(a.Name, b.Name) || sameHash(a.Text, b.Text))
	},
	alike,
	func(a, b *Fingerprint) bool { return mayShareSender(a, b) && sameHash(a.Ends, b.Ends) },
	func(a, b *Fingerprint) bool { return mayShareSender(a, b) && sameHash(a.Head, b.Head) },
	func(a, b *Fingerprint) bool { return mayShareSender(a, b) && (mayStandFor(a, b) || mayStandFor(b, a)) },
	func(a, b *Fingerprint) bool { return mayHaveArrived(a, b) && a.Second == b.Second },
	mayHaveArrived,
}

// Pair finds the copies among two lists of the fingerprints of one minute, each in its own order.
// No fingerprint is used twice, so a message that was sent twice needs two copies.
func Pair(fresh, stored []Fingerprint) (matches []Match) {
	freshTaken, storedTaken := make([]bool, len(fresh)), make([]bool, len(stored))
	take := func(rule pairRule) {
		firstFree := 0
		for f := range fresh {
			for firstFree < len(stored) && storedTaken[firstFree] {
				firstFree++
			}
			for s := firstFree; s < len(stored) && !freshTaken[f]; s++ {
				if !storedTaken[s] && rule(&fresh[f], &stored[s]) {
					freshTaken[f], storedTaken[s] = true, true
					matches = append(matches, Match{Fresh: f, Stored: s})
				}
			}
		}
	}
	for _, rule := range pairRules {
		take(rule)
	}
	unchanged := len(matches)
	take(mayBeChanged)
	// Such a match is a guess if an unpaired stored message fits as well.
	for i := unchanged; i < len(matches); i++ {
		match := &matches[i]
		for s := range stored {
			match.Guessed = match.Guessed || !storedTaken[s] && mayBeChanged(&fresh[match.Fresh], &stored[s])
		}
	}
	return matches
}

// PairCertain is [Pair] without the guesses.
func PairCertain(fresh, stored []Fingerprint) []Match {
	return slices.DeleteFunc(Pair(fresh, stored), func(match Match) bool { return match.Guessed })
}

func sameHash(a, b int64) bool { return a != 0 && a == b }

func identical(a, b *Fingerprint) bool {
	return a.Class == ClassWords && a.Hash == b.Hash || sameHash(a.Content, b.Content) || a.Class == ClassNotice && sameHash(a.Text, b.Text)
}

// alike reports whether two messages without words are of the same sort. Only their order tells such messages apart.
func alike(a, b *Fingerprint) bool {
	switch {
	case a.Class != b.Class, a.Class == ClassWords, a.Missing != b.Missing:
		return false
	case a.Class == ClassNotice, a.Class == ClassCall:
		return true // exports and WhatsApp disagree on whose these are
	}
	return mayShareSender(a, b) && (a.Class != ClassMedia || a.Type == b.Type || isAnyFile(a) || isAnyFile(b))
}

// isAnyFile reports whether fp may be any type of media: the export left the type out, or it is a document, which may be a photo.
func isAnyFile(fp *Fingerprint) bool {
	kind := domain.MessageTypes[fp.Type]
	return kind == domain.UnsupportedMessage || kind == domain.DocumentMessage
}

// mayStandFor reports whether a is what an export writes for b when it cannot describe it.
func mayStandFor(a, b *Fingerprint) bool {
	return a.Class == ClassUnknown && !a.Missing && (b.Class == ClassMedia || b.Class == ClassCall || b.Class == ClassLocation)
}

// mayHaveArrived reports whether one message may be what the other was waiting for.
func mayHaveArrived(a, b *Fingerprint) bool {
	return (a.Missing || b.Missing) && a.Class != ClassNotice && b.Class != ClassNotice && mayShareSender(a, b)
}

// mayBeChanged reports whether one message may be the other after an edit or a deletion.
func mayBeChanged(a, b *Fingerprint) bool {
	if a.Class == ClassNotice || b.Class == ClassNotice || !mayShareSender(a, b) {
		return false
	}
	// Nothing marks an event whose title or description has changed.
	areEvents := a.is(domain.EventMessage) && b.is(domain.EventMessage)
	return areEvents || a.Deleted || b.Deleted || (a.Edited || b.Edited) && a.Class == b.Class
}

func mayShareSender(a, b *Fingerprint) bool {
	return a.Sender == b.Sender || mayBe(a, b) || mayBe(b, a) || isRecut(a, b)
}

// mayBe reports whether a's sender, not yet identified, may be b's. Two unidentified senders that are both stored differ.
func mayBe(a, b *Fingerprint) bool {
	isNew := a.Sender < Nobody
	return (a.Doubt == Anybody || a.Doubt == AnybodyButOwner && b.Sender != Owner) && (isNew || b.Doubt == Identified)
}
