package chatfile

import (
	"iter"
	"time"

	"wamcp/domain"
)

// Entry is a message or a notice. Its strings have been through domain.Plain.
type Entry struct {
	// Line is where the entry starts in the chat's text, counting from 1.
	Line int
	Time time.Time
	// Sender is empty for a notice, whose Type is domain.SystemMessage.
	Sender string
	// Type is domain.UnsupportedMessage where the export does not say what a message held,
	// as with the media that Android leaves out.
	Type domain.MessageType
	// Text is the words, caption or poll question, without WhatsApp's markers.
	Text    string
	Details domain.Details
	// Attachment is the name to give to OpenAttachment. The export may not hold that file.
	Attachment string
	Edited     bool
	Deleted    bool
}

// Entries streams the entries in file order, which is not always the order of their times.
// It can be ranged more than once. An error ends it, and means that the file could not be read
// again or has changed since Open. The entries before it are as Open found them.
func (f *File) Entries() iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		if err := f.stream(func(e Entry) bool { return yield(e, nil) }); err != nil {
			yield(Entry{}, err)
		}
	}
}

func (f *File) stream(yield func(Entry) bool) error {
	text, err := f.source.openText()
	if err != nil {
		return err
	}
	defer text.Close()

	scan := newScanner(f.checksums.guard(text))
	read := interpreter{groupLabel: f.groupLabel}
	clock := clock{zone: f.zone}
	for scan.next() {
		wall, ok := scan.record.stamp.wall(f.DateOrder)
		if !ok {
			return errChanged()
		}
		entry := read.interpret(scan.record).Entry
		entry.Time = clock.local(clock.instant(wall))
		if !yield(entry) {
			return nil
		}
	}
	return scan.err
}
