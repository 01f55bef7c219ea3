package extract

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"wamcp/domain"
	"wamcp/domain/store/files"
	"wamcp/domain/text"
	"wamcp/media/document"
)

// The limits on unpacking a zip. The files that are read take MaxBytes at most, together.
const (
	maxZipReads = 200
	// Past zipAllowance, a zip's contents may have maxZipRatio times its size.
	zipAllowance = 32 << 20
	maxZipRatio  = 200
	// zipReserve is kept from the time limit, so that what has been read by then is not lost.
	zipReserve = 10 * time.Second
	maxZipName = 200 // characters
)

// zipEntry is a file in a zip. Its name is only ever shown.
type zipEntry struct {
	*zip.File
	name string
}

func (p Processors) readOfficeOrZip(ctx context.Context, s source) (domain.Reading, error) {
	reading, err := readOffice(ctx, s)
	if !errors.Is(err, document.ErrUnknown) {
		return reading, err
	}
	archive, err := document.OpenZip(s.file, s.size)
	if err != nil {
		return reading, err
	}
	entries := listZip(archive)
	if err := checkZip(entries, s.size); err != nil {
		return reading, err
	}
	z := zipReader{Processors: p, zip: s, room: MaxBytes}
	return z.read(ctx, entries)
}

// listZip leaves out folders, and what macOS and Windows put in them by themselves.
func listZip(archive *zip.Reader) (entries []zipEntry) {
	for _, file := range archive.File {
		name := strings.ReplaceAll(norm.NFC.String(document.ZipName(file)), `\`, "/")
		base := strings.ToLower(path.Base(name))
		isClutter := strings.Contains("/"+name, "/__MACOSX/") || strings.HasPrefix(base, "._") || slices.Contains([]string{".ds_store", "thumbs.db", "desktop.ini"}, base)
		if !isClutter && !file.Mode().IsDir() && !strings.HasSuffix(name, "/") {
			entries = append(entries, zipEntry{file, text.Excerpt(text.OneLine(name), maxZipName)})
		}
	}
	return entries
}

// checkZip refuses a zip as a whole. It can trust the stated sizes, because archive/zip fails a file that outgrows its own.
func checkZip(entries []zipEntry, size int64) error {
	room := uint64(max(zipAllowance, size*maxZipRatio))
	hasPlain := false
	for _, entry := range entries {
		if entry.UncompressedSize64 > room {
			return tooLarge("the zip unpacks to more than %d times its size", maxZipRatio)
		}
		room -= entry.UncompressedSize64
		hasPlain = hasPlain || !document.IsEncrypted(entry.File)
	}
	switch {
	case len(entries) == 0:
		return unreadable("the zip holds no files")
	case !hasPlain:
		return needsPassword("zip")
	case isChatExport(entries):
		return domain.Errorf(domain.MediaUnavailable, "the file is a zip that holds a chat exported from WhatsApp, which is imported and not read as a document").
			WithRemedy(ImportZip).WithRemedy(OpenFile)
	}
	return nil
}

// zipReader reads the files of one zip in turn.
type zipReader struct {
	Processors
	zip     source
	reading domain.Reading
	text    strings.Builder
	report  zipReport
	// reads counts the files that were unpacked, and room is how many bytes may still be.
	reads int
	room  uint64
	// lacksProgram says that something was left out which a program that is not installed may read.
	lacksProgram bool
}

func (z *zipReader) read(ctx context.Context, entries []zipEntry) (domain.Reading, error) {
	inTime := ctx
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		inTime, cancel = context.WithDeadline(ctx, deadline.Add(-zipReserve))
		defer cancel()
	}
	var first *domain.Error
	for _, entry := range entries {
		reading, err := z.readEntry(inTime, entry)
		switch {
		case ctx.Err() != nil:
			return domain.Reading{}, ctx.Err()
		case err == nil:
			z.keep(entry, reading)
			continue
		case inTime.Err() != nil:
			err = tooLarge("the time for one zip ran out")
		}
		var refusal *domain.Error
		if !errors.As(err, &refusal) { // a fault of this machine, such as a full disk
			return domain.Reading{}, err
		}
		if first == nil || refusal.Code == domain.ProcessorUnavailable {
			first = refusal
		}
		z.lacksProgram = z.lacksProgram || refusal.Code == domain.ProcessorUnavailable
		z.report.leaveOut(entry.name, refusal)
	}
	if z.text.Len() == 0 {
		refusal := domain.Errorf(first.Code, "no file in the zip could be read. %s", strings.TrimSuffix(z.report.String(), "."))
		refusal.Advice = first.Advice
		return domain.Reading{}, refusal
	}
	z.reading.Text, z.reading.Processor, z.reading.Note = z.text.String(), "zip", z.report.String()
	if z.lacksProgram {
		z.reading.Missing = MissingPrograms(ctx, z.zip.Language)
	}
	return z.reading, nil
}

// MissingPrograms names those that the files in a zip may need, and that cannot be used now.
func MissingPrograms(ctx context.Context, language string) (names []string) {
	if CheckOCR(ctx, language) != nil {
		names = append(names, tesseract.name)
	}
	if _, err := libreOffice.find(); err != nil {
		names = append(names, libreOffice.name)
	}
	return names
}

func (z *zipReader) keep(entry zipEntry, reading domain.Reading) {
	if len(reading.Scans) > 0 { // the pages of a PDF in a zip cannot be shown
		addNote(&reading, fmt.Sprintf("Scanned pages not read as text: %d.", len(reading.Scans)))
		z.lacksProgram = true
	}
	words := strings.TrimSpace(reading.Text)
	z.text.WriteString("# " + entry.name + "\n" + words + "\n\n")
	switch {
	case z.text.Len() > maxText:
		addNote(&reading, "Its text is cut short.")
	case words == "" && len(reading.Scans) == 0:
		addNote(&reading, "No words were found in it.")
	}
	z.reading.Language = cmp.Or(z.reading.Language, reading.Language)
	z.report.remark(entry.name, reading.Note)
}

func (z *zipReader) readEntry(ctx context.Context, entry zipEntry) (reading domain.Reading, err error) {
	if err := cmp.Or(z.checkEntry(entry), ctx.Err()); err != nil {
		return reading, err
	}
	z.reads++
	z.room -= entry.UncompressedSize64
	dir, err := os.MkdirTemp(z.zip.Scratch, "")
	if err != nil {
		return reading, err
	}
	defer os.RemoveAll(dir)
	in := Input{Path: filepath.Join(dir, "entry"), Name: entry.name, Language: z.zip.Language, Scratch: filepath.Join(dir, "scratch")}
	if strings.EqualFold(path.Ext(entry.name), ".pdf") {
		in.Mime = "application/pdf"
	}
	if err := cmp.Or(os.Mkdir(in.Scratch, 0o700), unpack(ctx, entry, in.Path)); err != nil {
		return reading, err
	}
	s, err := open(in)
	if err != nil {
		return reading, err
	}
	defer s.file.Close()
	return z.readUnpacked(ctx, s)
}

func (z *zipReader) checkEntry(entry zipEntry) error {
	switch {
	case document.IsEncrypted(entry.File):
		return needsPassword("file")
	case entry.Mode()&fs.ModeSymlink != 0:
		return unreadable("the file is only a link to another")
	case slices.Contains(recordingExtensions, strings.ToLower(path.Ext(entry.name))):
		return errRecordingInZip()
	case z.text.Len() > maxText:
		return tooLarge("the zip's text had reached 500 kB")
	case z.reads >= maxZipReads:
		return tooLarge("only %d files of a zip are read", maxZipReads)
	case entry.UncompressedSize64 > z.room:
		return tooLarge("only %d MiB of a zip are unpacked", MaxBytes>>20)
	}
	return nil
}

// recordingExtensions spare the unpacking of most recordings. Others are known by their content.
var recordingExtensions = []string{".opus", ".ogg", ".mp3", ".m4a", ".aac", ".wav", ".amr", ".mp4", ".mov", ".3gp", ".avi", ".mkv"}

func errRecordingInZip() error { return unreadable("recordings in a zip are not transcribed") }

// readUnpacked has no way to the speech readers, nor back to the reader of zips.
func (z *zipReader) readUnpacked(ctx context.Context, s source) (reading domain.Reading, err error) {
	head, err := io.ReadAll(io.NewSectionReader(s.file, 0, 1024))
	switch {
	case err != nil:
		return reading, err
	case len(head) == 0:
		return refuseEmpty(ctx, s)
	case isZip(head):
		if reading, err = readOffice(ctx, s); errors.Is(err, document.ErrUnknown) {
			err = unreadable("a zip inside a zip is not opened")
		}
		return reading, err
	}
	read := z.documentReader(head, s.Mime)
	if read == nil {
		return reading, errRecordingInZip()
	}
	return read(ctx, s)
}

func unpack(ctx context.Context, entry zipEntry, path string) error {
	content, err := entry.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return unreadable("the file is compressed by a method that wamcp does not read")
	} else if err != nil {
		return damaged("file")
	}
	defer content.Close()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, files.WithContext(ctx, content))
	if _, isOfDisk := errors.AsType[*fs.PathError](err); err != nil && !isOfDisk {
		err = damaged("file")
	}
	return cmp.Or(err, file.Close())
}
