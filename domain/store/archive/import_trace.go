package archive

import (
	"hash/maphash"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"wamcp/domain"
)

// Party names a person or a chat for the length of an import.
type Party int64

// The parties with a fixed meaning.
const (
	Nobody = Party(nobody)
	Owner  = Party(owner)
)

// Doubt says whom else a sender known only from files may turn out to be.
type Doubt int8

// The degrees of doubt.
const (
	Identified Doubt = iota
	AnybodyElse
	AnybodyAtAll // the owner too
)

// Class is what a message holds, as coarsely as an export may tell it.
type Class int8

// The classes of message.
const (
	ClassWords Class = iota
	ClassMedia
	ClassLocation
	ClassCall
	ClassNotice
	ClassDeleted
	ClassUnknown
)

// Trace is what is left of a message once all that two copies may disagree on is set aside.
// It has a fixed size and holds no text. Its hashes are valid within one process, and zero where absent.
type Trace struct {
	// Place orders the traces of one source: a stored message's key, or an entry's number in its file.
	Place  int64
	Second int64
	Sender Party
	// Label is that of an imported message's sender.
	Label int64
	// Print is equal in all faithful copies: the hash of the words, or else the class.
	Print int64
	// Text is the hash of a caption or a notice, Name of a file's name, and Content of its bytes.
	Text, Name, Content int64
	// Head and Ends stand in for words with mentions, which are spelt with the names of the day.
	// They are the hashes of what comes before the first, and of that with the last word.
	Head, Ends int64
	Kind       int8
	Class      Class
	Doubt      Doubt
	// Long marks words that are unlikely to be written twice by chance.
	Long            bool
	Edited, Deleted bool
	Imported        bool
}

const longWordsBytes = 20

// Minute is the time of t as every export can give it.
func (t *Trace) Minute() int64 { return t.Second / 60 }

// TraceOf is the trace of a message whose mentions are spelt out, without its place and sender.
func TraceOf(in *domain.Incoming) Trace {
	t := Trace{Second: seconds(in.Time), Kind: int8(typeNumbers[in.Type]), Class: classOf(in), Edited: in.Edited, Deleted: in.Deleted}
	if t.Class != ClassWords {
		t.Print, t.Text = int64(t.Class), hashOf(in.Text)
		if media := in.Details.Media; media != nil {
			t.Name = hashOf(media.Name)
		}
		if in.File != nil && len(in.File.SHA256) > 0 {
			t.Content = int64(maphash.Bytes(traceSeed, in.File.SHA256))
		}
		return t
	}
	t.Print, t.Long = hashOf(in.Text), len(in.Text) >= longWordsBytes
	if head, _, mentions := strings.Cut(in.Text, "@"); mentions && strings.TrimRightFunc(head, isWordPart) == head {
		words := strings.Fields(in.Text)
		t.Head, t.Ends = hashOf(head+"@"), hashOf(head+"@"+words[len(words)-1])
	}
	return t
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

var traceSeed = maphash.MakeSeed()

// hashOf is blind to blanks and invisible marks, which exporting and saving change.
func hashOf(text string) int64 {
	if text == "" {
		return 0
	}
	return int64(maphash.String(traceSeed, strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, norm.NFC.String(text))))
}

// trace is the trace of a stored message. It reports false for what no export has:
// a placeholder, and the heading of an album.
func (t *txn) trace(m *row) (Trace, bool) {
	e := t.extraOf(m)
	in := domain.Incoming{
		Type: domain.MessageTypes[m.kind], Details: e.Details, Edited: m.flags.has(flagEdited), Deleted: m.flags.has(flagDeleted),
		Text: domain.ReplaceMentions(m.text, func(a domain.Address) string { return "@" + t.party(t.partyAt(a)).name }),
	}
	if e.Media != nil && !e.Media.Omitted {
		in.File = &domain.File{}
		t.one(`SELECT sha256 FROM files WHERE key = ?`, args{m.key}, &in.File.SHA256)
	}
	trace := TraceOf(&in)
	trace.Place, trace.Second, trace.Sender = m.key, secondOf(m.key), Party(t.party(m.sender).id)
	trace.Imported, trace.Label = m.flags.has(flagImported), labelOf(m)
	return trace, !m.flags.has(flagMissing) && (e.Notice == nil || e.Notice.Kind != domain.NoticeAlbum)
}
