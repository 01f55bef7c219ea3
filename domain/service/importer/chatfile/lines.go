package chatfile

import (
	"bufio"
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"wamcp/domain"
)

// lineReader gives the lines of a text, whatever ends them.
type lineReader struct {
	scanner *bufio.Scanner
	text    string
	number  int
	// unterminated marks a last line with no line end.
	unterminated bool
}

func newLineReader(r io.Reader) *lineReader {
	l := &lineReader{scanner: bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))}
	l.scanner.Buffer(make([]byte, 16<<10), MaxLineBytes+len("\r\n"))
	l.scanner.Split(l.split)
	return l
}

func (l *lineReader) next() bool {
	// After a failed read, the scanner would still give what it has buffered.
	if !l.scanner.Scan() || l.scanner.Err() != nil {
		return false
	}
	l.text = l.scanner.Text()
	l.number++
	return true
}

func (l *lineReader) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := lineEnd(data)
	switch {
	case end > MaxLineBytes, end < 0 && len(data) > MaxLineBytes:
		return 0, nil, bufio.ErrTooLong
	case end < 0 && atEOF && len(data) > 0:
		l.unterminated = true
		return len(data), data, nil
	case end < 0, !atEOF && end == len(data)-1 && data[end] == '\r':
		return 0, nil, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	}
	return end + 1, data[:end], nil
}

func lineEnd(data []byte) int {
	line, _, found := bytes.Cut(data, []byte("\n"))
	if cr := bytes.IndexByte(line, '\r'); cr >= 0 || !found {
		return cr
	}
	return len(line)
}

// checkEncoding refuses a line that is not UTF-8, unless the file merely ends inside a character,
// which it then replaces.
func (l *lineReader) checkEncoding() error {
	if utf8.ValidString(l.text) {
		return nil
	}
	for cut := len(l.text) - 1; l.unterminated && cut >= max(0, len(l.text)-utf8.UTFMax); cut-- {
		if !utf8.FullRuneInString(l.text[cut:]) && utf8.ValidString(l.text[:cut]) {
			l.text = l.text[:cut] + "\ufffd"
			return nil
		}
	}
	return refuse("line %d is not UTF-8 text", l.number).
		WithHint("Import the file as the phone wrote it, or open it in a text editor and save it with the encoding UTF-8.")
}

// err is why next returned false, or nil at the end of the text.
func (l *lineReader) err() error {
	if errors.Is(l.scanner.Err(), bufio.ErrTooLong) {
		return domain.Errorf(domain.TooLarge, "line %d is longer than the limit of %d MiB", l.number+1, MaxLineBytes>>20).
			WithHint("No WhatsApp message is that long. " + exportHint)
	}
	return l.scanner.Err()
}

// readFailure is err, unless the fault lies in the text itself.
func (l *lineReader) readFailure() error {
	if errors.Is(l.scanner.Err(), bufio.ErrTooLong) {
		return nil
	}
	return l.scanner.Err()
}

const blockBytes = 64 << 10

// blockReader detects a file that changes between passes, by a CRC for each block of its text and one for its end.
// The first pass records them. A later one fails before it gives any byte that differs.
type blockReader struct {
	text      io.Reader
	recording bool
	sums      []uint32
	block     bytes.Buffer
}

func (r *blockReader) Read(p []byte) (int, error) {
	if r.block.Len() > 0 {
		return r.block.Read(p)
	}
	_, err := io.CopyN(&r.block, r.text, blockBytes)
	switch sum := crc32.ChecksumIEEE(r.block.Bytes()); {
	case err != nil && !errors.Is(err, io.EOF):
		r.block.Reset()
		return 0, err
	case r.recording:
		r.sums = append(r.sums, sum)
	case len(r.sums) == 0 || r.sums[0] != sum:
		r.block.Reset()
		return 0, errChanged()
	default:
		r.sums = r.sums[1:]
	}
	return r.block.Read(p)
}

func errChanged() error {
	return refuse("the file changed while it was being read").WithHint("Wait until it is fully saved or downloaded, then import it again.")
}
