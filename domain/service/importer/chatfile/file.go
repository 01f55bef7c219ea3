// Package chatfile reads the files that WhatsApp's "Export chat" writes on Android, iOS and the web.
//
// The format escapes nothing and states neither its date order nor its time zone. So Open reads the
// whole file first, which finds every fault in the text before a caller has stored anything, and
// Entries then streams it. Neither holds more than one message in memory.
package chatfile

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/importer/source"
)

// Source is the "Export chat" file as a kind of import.
type Source struct{}

// Recognises accepts every path: an export may have any name, and Open says why something else is not one.
func (Source) Recognises(string) bool { return true }

// File is an open export, and its one chat. Its methods are safe for concurrent use.
type File struct {
	source.Summary
	storage   *storage
	zone      *time.Location
	dialect   dialect
	checksums []uint32
}

// Open checks and summarises the export at path: a text file or a zip, whatever its name, or an unzipped folder.
// A refusal is a domain.Error with the code InvalidRequest or TooLarge. The caller closes the File.
func (Source) Open(ctx context.Context, path string, opts source.Options) (source.File, error) {
	switch opts.DateOrder {
	case "", source.DayFirst, source.MonthFirst, source.YearFirst:
	default:
		return nil, refuse("%q is not a date order", opts.DateOrder).WithRemedy(GiveDateOrder)
	}
	store, err := openStorage(ctx, path, opts)
	if err != nil {
		return nil, err
	}
	f := &File{storage: store, zone: cmp.Or(opts.Zone, time.Local), dialect: dialect{held: store.held}}
	if err := f.summarise(ctx, opts); err != nil {
		defer store.Close()
		if store.isZip {
			err = cmp.Or(store.findZipDamage(ctx), err)
		}
		return nil, err
	}
	return f, nil
}

func (f *File) Chats() []source.Chat { return []source.Chat{f} }

// Describe returns the summary. Its SHA256 is that of the file given or, for a folder, of the chat's text.
func (f *File) Describe() source.Summary { return f.Summary }

// OpenAttachment opens the file that an Entry names, from the zip or from beside the chat's text.
// The error matches fs.ErrNotExist if the export holds no regular file of that name.
func (f *File) OpenAttachment(name string) (io.ReadCloser, error) {
	if !isPlainName(name) {
		return nil, errNoAttachment
	}
	return f.storage.openAttachment(name)
}

// errNoAttachment leaves out the name, which is chat content and must not reach a log.
var errNoAttachment = fmt.Errorf("the export does not hold the attachment: %w", fs.ErrNotExist)

func (f *File) Close() error { return f.storage.Close() }

// Entries streams the entries in file order, which is not always the order of their times.
// It can be ranged more than once. An error ends it, and means that the file could not be read
// again or has changed since Open. The entries before it are as Open found them.
func (f *File) Entries() iter.Seq2[source.Entry, error] {
	return func(yield func(source.Entry, error) bool) {
		if err := f.stream(yield); err != nil {
			yield(source.Entry{}, err)
		}
	}
}

func (f *File) stream(yield func(source.Entry, error) bool) error {
	text, err := f.storage.openText()
	if err != nil {
		return err
	}
	defer text.Close()

	scan := newScanner(&blockReader{text: text, sums: f.checksums})
	scan.longNames = f.dialect.longNames
	parser := entryParser{dialect: f.dialect}
	clock := clock{zone: f.zone}
	for scan.next() {
		wall, ok := scan.record.timestamp.wall(f.DateOrder)
		if !ok {
			return errChanged()
		}
		entry := parser.parse(scan.record).Entry
		entry.Time = clock.local(clock.instant(wall))
		if !yield(entry, nil) {
			return nil
		}
	}
	return scan.err
}

// Input past one of these limits is refused with domain.TooLarge.
const (
	// MaxFileBytes limits a zip, media included.
	MaxFileBytes = 16 << 30
	// MaxTextBytes limits the chat's text, zipped or not.
	MaxTextBytes = 2 << 30
	// MaxZipEntries limits the files in a zip or in a folder.
	MaxZipEntries = 100_000
	// MaxExpansion limits how many times its own size a zip may unpack to.
	// It applies once the contents pass ExpansionAllowance.
	MaxExpansion = 200
	// ExpansionAllowance is the number of bytes that any zip may unpack to.
	ExpansionAllowance = 32 << 20
	// MaxLineBytes limits a line. The 65,536 characters that WhatsApp allows take a quarter of it at most.
	MaxLineBytes = 1 << 20
	// MaxMessageBytes limits all the lines of one entry.
	MaxMessageBytes = 1 << 20
	// MaxSenders limits the distinct names that label entries.
	MaxSenders = 20_000
)

const (
	exportHint  = "In WhatsApp, open the chat, choose Export chat, and import the .txt or .zip that it gives you."
	smallerHint = "Export the chat without media, or split its text into smaller files and import each."
)

func refuse(format string, args ...any) *domain.Error {
	return domain.Errorf(domain.InvalidRequest, format, args...)
}

func errTextTooLarge() error {
	return domain.Errorf(domain.TooLarge, "the chat's text is larger than the limit of %d GiB", MaxTextBytes>>30).WithHint(smallerHint)
}

func errTooManyFiles(listing string) error {
	return domain.Errorf(domain.TooLarge, "the %s lists too many files: the limit is %d", listing, MaxZipEntries).WithHint(smallerHint)
}
