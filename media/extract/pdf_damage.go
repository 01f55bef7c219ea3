package extract

import (
	"bytes"
	"errors"
	"io"

	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"

	"wamcp/domain"
)

// The faults of one page, which leave the others readable.
var (
	errBadPage   = errors.New("the page is damaged")
	errHeavyPage = errors.New("the page needs more than the PDF reader's 1 GiB of memory")
)

func isPageFault(err error) bool { return errors.Is(err, errBadPage) || errors.Is(err, errHeavyPage) }

// isPDF reports whether a file that starts with head is a PDF. Web servers put a byte order mark, blank lines or their own warnings before one.
func isPDF(head []byte, statedType string) bool {
	before, after, found := bytes.Cut(head, []byte("%PDF-"))
	return found && (statedType == "application/pdf" || len(bytes.Trim(before, "\uFEFF \t\r\n")) == 0 || bytes.Contains(after, []byte(" 0 obj")))
}

// errNotOpened names the cause for which PDFium refused a file.
func errNotOpened(refusal error, s source) error {
	switch {
	case errors.Is(refusal, pdfiumerrors.ErrPassword):
		return domain.Errorf(domain.MediaUnavailable, "the PDF needs a password").WithHint("Ask for a copy without one.").WithRemedy(OpenFile)
	case errors.Is(refusal, pdfiumerrors.ErrSecurity):
		return unreadable("the PDF is encrypted for a certificate or a rights manager, which wamcp cannot use")
	case isCrash(refusal):
		return errHeavyPDF()
	}
	return errDamagedPDF(s)
}

func errHeavyPDF() error { return tooLarge("the PDF needs more than the reader's 1 GiB of memory") }

func errDamagedPDF(s source) error {
	damaged := domain.Errorf(domain.MediaUnavailable, "the PDF is damaged")
	if isCutShort(s) {
		return damaged.WithHint("The file is cut short: its end is missing. Ask for it to be sent again.")
	}
	return damaged.WithRemedy(OpenFile)
}

// errOfPage is the error for a file of which the page that failed was all that could be had.
func errOfPage(fault error, s source) error {
	if errors.Is(fault, errHeavyPage) {
		return errHeavyPDF()
	}
	return errDamagedPDF(s)
}

// isCutShort reports whether a PDF lacks its closing mark, which a signature or padding may follow, but no object.
func isCutShort(s source) bool {
	const tailSize = 1 << 16
	tail, err := io.ReadAll(io.NewSectionReader(s.file, max(s.size-tailSize, 0), tailSize))
	mark := max(bytes.LastIndex(tail, []byte("%%EOF")), bytes.LastIndex(tail, []byte("startxref")))
	return err == nil && (mark < 0 || bytes.Contains(tail[mark:], []byte(" 0 obj")))
}
