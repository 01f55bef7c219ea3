// Package chatfile reads the files that WhatsApp's "Export chat" writes on Android, iOS and the web.
//
// The format escapes nothing and states neither its date order nor its time zone. So Open surveys the
// whole file once, which finds every fault in the text before a caller has stored anything, and
// Entries then streams it. Neither holds more than one message in memory.
package chatfile

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"time"

	"wamcp/domain"
)

// Options supplies what an export does not state.
type Options struct {
	// DateOrder overrides every kind of evidence but the digits. If empty, the file decides.
	DateOrder DateOrder
	// Zone is the time zone of the phone when it exported. If nil, it is the system's.
	Zone *time.Location
	// Title is the name that the file had, if its path has another.
	Title string
	// MaxUnpacked, if not 0, bounds the bytes of all that a zip holds.
	MaxUnpacked int64
}

// Summary is what the survey of an export found.
type Summary struct {
	// ChatName comes from the export's name or its opening notices. It is empty if neither tells.
	ChatName string
	// SHA256 is the hash, in hex, of the file given or, for a folder, of the chat's text.
	SHA256 string

	DateOrder DateOrder
	// DateEvidence says what settled DateOrder, as a clause that can follow "because".
	DateEvidence string
	// HasSeconds is false where times are given to the minute, as on Android.
	HasSeconds bool

	// Count is the number of entries, notices included. It is at least 1.
	Count int
	// First and Last are the times of the first and last entries, which are not always the extremes.
	First, Last time.Time
	// Earliest and Latest are the extremes.
	Earliest, Latest time.Time
	// From and Through bound the stretch that the file speaks for, which leaves out entries that are far out of place.
	From, Through time.Time

	// NamesFiles reports whether any entry has an Attachment.
	NamesFiles bool

	// Senders is in order of first appearance.
	Senders []Sender
	// Owner is the sender whom the file marks as the one who exported it, if any.
	Owner string
	// Group reports more than two senders, or a notice that only groups have.
	Group bool

	// SkippedLines counts the lines of text before the first entry, which belong to none.
	SkippedLines int
	// QuotedEntries counts lines that look like messages of another export and were kept as
	// part of the message above them. Many of them suggest files of different formats joined.
	QuotedEntries int
	// Leaps counts the times that the dates go back by more than a day, known notices aside. The first is on LeapLine.
	Leaps, LeapLine int
}

// Sender is a name that wrote in the chat.
type Sender struct {
	Name     string
	Messages int
}

// File is an open export. Its methods are safe for concurrent use.
type File struct {
	Summary
	source     source
	zone       *time.Location
	groupLabel string
	checksums  checksums
}

// Open surveys the export at path: a text file or a zip, whatever its name, or an unzipped folder.
// A refusal is a domain.Error with the code InvalidRequest or TooLarge. The caller closes the File.
func Open(ctx context.Context, path string, opts Options) (*File, error) {
	switch opts.DateOrder {
	case "", DayFirst, MonthFirst, YearFirst:
	default:
		return nil, domain.Errorf(domain.InvalidRequest, "%q is not a date order", opts.DateOrder).WithHint(dateOrderHint)
	}
	src, err := openSource(ctx, path, opts)
	if err != nil {
		return nil, err
	}
	f := &File{source: src, zone: cmp.Or(opts.Zone, time.Local)}
	if err := f.survey(ctx, opts.DateOrder); err != nil {
		defer src.Close()
		return nil, src.explain(ctx, err)
	}
	return f, nil
}

// OpenAttachment opens the file that an Entry names, from the zip or from beside the chat's text.
// The error matches fs.ErrNotExist if the export holds no regular file of that name.
func (f *File) OpenAttachment(name string) (io.ReadCloser, error) {
	if !isPlainName(name) {
		return nil, errNoAttachment
	}
	return f.source.openAttachment(name)
}

// errNoAttachment leaves out the name, which is chat content and must not reach a log.
var errNoAttachment = fmt.Errorf("the export does not hold the attachment: %w", fs.ErrNotExist)

// Close releases the file.
func (f *File) Close() error { return f.source.Close() }
