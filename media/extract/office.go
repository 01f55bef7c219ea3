package extract

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/media/document"
)

// readOffice returns [document.ErrUnknown] for a zip of separate files.
func readOffice(ctx context.Context, s source) (domain.Reading, error) {
	reading, err := document.Office(stoppable{ctx, s.file}, s.size, maxText)
	var kind document.UnreadKind
	switch {
	case err == nil, errors.Is(err, document.ErrUnknown):
		return reading, err
	case errors.As(err, &kind):
		return reading, unreadKind(string(kind))
	case errors.Is(err, document.ErrPassword):
		return reading, needsPassword("document")
	case errors.Is(err, document.ErrTooLarge):
		return reading, tooLarge("the document unpacks to more than 128 MiB")
	case errors.Is(err, document.ErrTooIntricate):
		return reading, tooLarge("the document has too many styles, lists or other elements, or they lie too deep, to be read within the limit on memory")
	case errors.Is(err, document.ErrTooManyFiles):
		return reading, tooLarge("the zip holds more than %d files, or their list takes more than 32 MiB", document.MaxZipFiles)
	case errors.Is(err, zip.ErrFormat):
		return reading, damaged("zip or Office document")
	}
	return reading, damaged("document")
}

// stoppable holds a reader that takes no context to the time limit.
type stoppable struct {
	ctx  context.Context
	file io.ReaderAt
}

func (s stoppable) ReadAt(into []byte, offset int64) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.file.ReadAt(into, offset)
}

func needsPassword(what string) error {
	return domain.Errorf(domain.MediaUnavailable, "the %s is protected by a password", what).
		WithHint("wamcp takes no passwords. Ask the sender for a copy without one.").WithRemedy(OpenFile)
}

func damaged(what string) error {
	return domain.Errorf(domain.MediaUnavailable, "the %s is damaged or incomplete", what).WithHint("Ask the sender to send it again.").WithRemedy(OpenFile)
}

// readCompound reads a DOC, XLS or PPT. A DOCX, XLSX or PPTX with a password starts as they do.
func readCompound(ctx context.Context, s source) (reading domain.Reading, err error) {
	compound, err := document.InspectCompound(s.file)
	switch {
	case err != nil:
		return salvage(ctx, s)
	case compound.IsEncrypted && compound.Format == "xls":
		// Excel also encrypts a workbook that is only protected against changes, with a key that LibreOffice knows.
		if reading, err = convertOffice(ctx, s, "xls", "xlsx"); err != nil {
			return reading, needsPassword("document")
		}
		return reading, nil
	case compound.IsEncrypted:
		return reading, needsPassword("document")
	case compound.Format == "":
		return reading, cmp.Or(refuseKind(s), unreadKind("an OLE container with no Word, Excel or PowerPoint document in it"))
	}
	return convertOffice(ctx, s, compound.Format, compound.Format+"x")
}

// salvage tries a container that is not in order. Some programs write such files, and LibreOffice reads many of them.
func salvage(ctx context.Context, s source) (domain.Reading, error) {
	// Unless it is given the format, LibreOffice takes what it cannot open for plain text.
	from, filter := "doc", "MS Word 97"
	switch ending := strings.ToLower(path.Ext(s.Name)); {
	case s.Mime == "application/vnd.ms-excel", strings.HasPrefix(ending, ".xl"):
		from, filter = "xls", "MS Excel 97"
	case s.Mime == "application/vnd.ms-powerpoint", strings.HasPrefix(ending, ".pp"):
		from, filter = "ppt", "MS PowerPoint 97"
	}
	reading, err := convertOffice(ctx, s, from, from+"x", "--infilter="+filter)
	switch {
	case domain.HasCode(err, domain.ProcessorUnavailable):
		return reading, domain.Errorf(domain.ProcessorUnavailable, "the document is damaged or incomplete, and libreoffice, which may read some of it, is not installed").
			WithHint("Ask the sender to send it again. To try libreoffice: %s", libreOffice.install())
	case domain.HasCode(err, domain.MediaUnavailable), err == nil && strings.TrimSpace(reading.Text) == "":
		return reading, damaged("document")
	}
	addNote(&reading, "The file is damaged or incomplete, so its text may be too.")
	return reading, err
}

func readRTF(ctx context.Context, s source) (domain.Reading, error) {
	return convertOffice(ctx, s, "rtf", "docx")
}

// officeSettings keeps a document from running macros and from loading what it links to.
const officeSettings = `<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
</item>
</oor:items>`

// convertOffice has LibreOffice convert a copy, under a throwaway profile so that a running one is left alone.
func convertOffice(ctx context.Context, s source, from, to string, options ...string) (reading domain.Reading, err error) {
	if _, err := libreOffice.find(); err != nil {
		return reading, err
	}
	home := filepath.Join(s.Scratch, "profile")
	content, err := io.ReadAll(s.file)
	err = errors.Join(err, os.WriteFile(filepath.Join(s.Scratch, "file."+from), content, 0o600), os.MkdirAll(filepath.Join(home, "user"), 0o700),
		os.WriteFile(filepath.Join(home, "user", "registrymodifications.xcu"), []byte(officeSettings), 0o600))
	if err != nil {
		return reading, err
	}
	homeURL := url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(home))}
	args := slices.Concat([]string{"-env:UserInstallation=" + homeURL.String(), "--headless"}, options, []string{"--convert-to", to, "file." + from})
	if _, err := libreOffice.run(ctx, s.Scratch, nil, args...); err != nil {
		return reading, err
	}
	// It exits with 0 whether or not it converted anything.
	converted, err := open(Input{Path: filepath.Join(s.Scratch, "file."+to)})
	if err != nil {
		return reading, unreadable("LibreOffice could not open the document: it is damaged, or LibreOffice was installed without its Writer, Calc or Impress")
	}
	defer converted.file.Close()
	reading, err = readOffice(ctx, converted)
	reading.Processor = libreOffice.name
	return reading, err
}
