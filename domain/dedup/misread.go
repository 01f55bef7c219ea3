package dedup

import (
	"hash/maphash"
	"strings"

	"wamcp/domain"
)

// Spelling has the hashes of an imported message as its file wrote it. They find a copy that was read differently:
// WhatsApp's words taken for the sender's, a message for a notice, or part of a name for text.
type Spelling struct {
	// Body is the hash of all that follows the sender's name.
	Body int64
	// Line also has the name, wherever that was taken to end. Opening has the name and the first of several lines.
	Line, Opening int64
	// Label is the hash of the name, and Head of its part before ": " if it has one.
	Label, Head int64
}

// Spell sets the Spelling of a message whose text is text. For a stored message, that is also its body.
func (fp *Fingerprint) Spell(label, body, text string) {
	switch {
	case body != text:
		fp.Spelling.Body = hashOf(body)
	case fp.Class == ClassWords:
		fp.Spelling.Body = fp.Hash
	default:
		fp.Spelling.Body = fp.Text
	}
	head, tail, isLong := strings.Cut(label, ": ")
	fp.Spelling.Label = hashOfName(label)
	rest := fp.Spelling.Body
	if isLong {
		fp.Spelling.Head = hashOfName(head)
		body = tail + ":" + body
		rest = hashOf(body)
	} else if before, after, hasColon := strings.Cut(body, ": "); label == "" && hasColon {
		head, body, rest = before, after, hashOf(after)
	}
	if rest != 0 {
		fp.Spelling.Line = hashOfName(head) ^ rest
	}
	if first, _, hasMore := strings.Cut(body, "\n"); hasMore && strings.Contains(first, ":") {
		fp.Spelling.Opening = hashOfName(head) ^ hashOf(first)
	}
}

// hashOfName is for names, which have one spelling. It differs from hashOf, so that the two never cancel out.
func hashOfName(name string) int64 { return int64(maphash.String(nameSeed, name)) }

var nameSeed = maphash.MakeSeed()

func (fp *Fingerprint) is(kind domain.MessageType) bool { return domain.MessageTypes[fp.Type] == kind }

func (fp *Fingerprint) isPlainText() bool { return fp.Class == ClassWords && fp.is(domain.TextMessage) }

// SpelledAlike reports whether an entry and a stored message come from the same line of an export.
func SpelledAlike(entry, stored *Fingerprint) bool {
	a, b := &entry.Spelling, &stored.Spelling
	// Votes and the fields of an event change from one export to the next.
	hasFields := entry.is(domain.PollMessage) || entry.is(domain.EventMessage)
	return sameHash(a.Line, b.Line) || hasFields && stored.isPlainText() && sameHash(a.Opening, b.Opening) ||
		sameHash(a.Body, b.Body) && (entry.Class == ClassNotice || stored.Class == ClassNotice || mayShareSender(entry, stored))
}

// isRecut reports whether the sender's name in one message is the start of that in the other, up to a colon.
func isRecut(a, b *Fingerprint) bool {
	return sameHash(a.Spelling.Head, b.Spelling.Label) || sameHash(a.Spelling.Label, b.Spelling.Head)
}

// Correction is what an entry has right and its stored copy has not.
type Correction int8

const (
	NoCorrection Correction = iota
	// CorrectName says that the sender's name ends at another colon.
	CorrectName
	// CorrectAll says that the copy is to become the entry.
	CorrectAll
)

// CorrectionOf compares an entry with the message that it was paired with.
// Plain text never corrects a kind, since a file that has lost its invisible marks reads as that.
func CorrectionOf(entry, stored *Fingerprint) Correction {
	differs := entry.Class != stored.Class || entry.Type != stored.Type || entry.Text != stored.Text
	isUnread := stored.isPlainText() || stored.Class == ClassNotice || stored.Class == ClassMedia && stored.Content == 0
	recut := isRecut(entry, stored)
	switch {
	case !stored.Imported:
		return NoCorrection
	case stored.Missing && !entry.Missing,
		differs && isUnread && !entry.isPlainText() && SpelledAlike(entry, stored),
		recut && isUnread && stored.Class == ClassMedia && entry.Class == ClassMedia:
		return CorrectAll
	case recut:
		return CorrectName
	}
	return NoCorrection
}
