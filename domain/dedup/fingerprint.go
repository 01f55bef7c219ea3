// Package dedup tells which messages are copies of one another where they share no ID: those of an imported file,
// and those in the archive. The importer asks it about a file, and the archive about what WhatsApp brings later.
// It does no I/O of its own.
package dedup

import (
	"hash/maphash"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"wamcp/domain"
)

// Party is the archive's number for a person or a chat. During an import, a negative one is a person not yet stored.
type Party int64

// The parties that every archive has.
const (
	Nobody Party = 0
	Owner  Party = 1
)

// Doubt says who else a sender may turn out to be. Only a sender known by a name in a file has any.
type Doubt int8

const (
	Identified Doubt = iota
	AnybodyButOwner
	Anybody
)

// Class is what a message holds, as coarsely as an export may tell it.
type Class int8

const (
	ClassWords Class = iota
	ClassMedia
	ClassLocation
	ClassCall
	ClassNotice
	ClassDeleted
	ClassUnknown
)

// Fingerprint has the parts of a message on which two copies agree.
// It has a fixed size and holds no text. Its hashes are valid within one process, and zero where absent.
type Fingerprint struct {
	// Position is a stored message's key, or an entry's number in its file.
	Position int64
	Second   int64
	Sender   Party
	// Label identifies the sender's name in an imported message.
	Label int64
	// Hash is equal in all exact copies. It is the hash of the words, or else the class.
	Hash int64
	// Text is the hash of a caption or a notice, Name of a file's name, and Content of its bytes.
	Text, Name, Content int64
	// Head and Ends serve for words with mentions, which an export spells with the names that people had that day.
	// Head is the hash of the text before the first mention, and Ends of that text with the last word.
	Head, Ends int64
	// Spelling is set only while a file is compared with imported messages.
	Spelling Spelling
	// Type is an index in [domain.MessageTypes].
	Type  int8
	Class Class
	Doubt Doubt
	// Long marks words that are unlikely to be written twice by chance.
	Long            bool
	Edited, Deleted bool
	// Missing marks the placeholder of a message that the phone was still waiting for.
	Missing  bool
	Imported bool
}

const longWordsBytes = 20

// Minute is the time to the minute, which is all that some exports give.
func (fp *Fingerprint) Minute() int64 { return fp.Second / 60 }

// Weight is how strongly a second copy of fp suggests that the two are one message.
func (fp *Fingerprint) Weight() int {
	if fp.Long {
		return 2
	}
	return 1
}

// FingerprintOf takes a message whose mentions are spelt out. It leaves Position and Sender to the caller.
func FingerprintOf(in *domain.Incoming) Fingerprint {
	fp := Fingerprint{Second: max(in.Time.Unix(), 0), Class: classOf(in), Edited: in.Edited, Deleted: in.Deleted, Missing: in.Missing}
	fp.Type = int8(max(slices.Index(domain.MessageTypes, in.Type), 0))
	if fp.Class != ClassWords {
		fp.Hash, fp.Text = int64(fp.Class), hashOf(in.Text)
		if media := in.Details.Media; media != nil {
			fp.Name = hashOf(media.Name)
		}
		if in.File != nil && len(in.File.SHA256) > 0 {
			fp.Content = int64(maphash.Bytes(hashSeed, in.File.SHA256))
		}
		return fp
	}
	fp.Hash, fp.Long = hashOf(in.Text), len(in.Text) >= longWordsBytes
	if head, _, mentions := strings.Cut(in.Text, "@"); mentions && strings.TrimRightFunc(head, isWordPart) == head {
		words := strings.Fields(in.Text)
		fp.Head, fp.Ends = hashOf(head+"@"), hashOf(head+"@"+words[len(words)-1])
	}
	return fp
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func classOf(in *domain.Incoming) Class {
	switch {
	case in.Deleted && in.Text == "" && in.Details.Media == nil:
		return ClassDeleted
	case in.Type == domain.SystemMessage:
		return ClassNotice
	case in.Type == domain.CallMessage:
		return ClassCall
	case in.Type == domain.LocationMessage:
		return ClassLocation
	case in.Details.Media != nil, in.Type == domain.ContactMessage:
		return ClassMedia
	case in.Text == "", in.Details.Unsupported == "unknown":
		return ClassUnknown
	}
	return ClassWords
}

var hashSeed = maphash.MakeSeed()

// hashOf ignores blanks and invisible marks, which exporting and saving change.
func hashOf(text string) int64 {
	if text == "" {
		return 0
	}
	return int64(maphash.String(hashSeed, strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, norm.NFC.String(text))))
}
