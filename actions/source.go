package actions

import (
	"encoding/base64"
	"io"
	"net/url"
	"os"
	"regexp"
	"strings"

	"wamcp/actions/uploads"
	"wamcp/domain"
)

const (
	// MaxFile is the most that can be uploaded in the time of one call.
	MaxFile    = 100 << 20
	maxDataURL = 512 << 10
)

var urlScheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*://`)

// copySource is the one place that reads a draft's file. It copies the bytes to w and returns their name, if they have one.
// Each source checks what may be read from it, and says whether that makes the action risky.
func (p *plan) copySource(w io.Writer) (name string, err error) {
	switch source := strings.TrimSpace(p.File); {
	case source == "":
		return "", invalid("file is empty").WithHint("Give a path inside attach_dirs, a message, export or upload ID, an https URL or a data: URL.")
	case domain.IsID(domain.MessageID(source)):
		m, err := p.loadSource(domain.MessageID(source))
		if err != nil {
			return "", err
		}
		p.noteOrigin(m.Message)
		return p.copyMedia(w, m.Message)
	case isExport(source):
		return p.copyExport(w, source)
	case domain.IsID(domain.UploadID(source)):
		return p.copyUpload(w, domain.UploadID(source))
	case strings.HasPrefix(source, "data:"):
		return "", copyDataURL(w, source)
	case urlScheme.MatchString(source):
		return p.copyURL(w, source)
	default:
		return p.copyPath(w, source)
	}
}

// noteOrigin makes the action risky if it passes on a message from another chat.
func (p *plan) noteOrigin(m domain.Message) {
	p.record.warnOfRiskIf(m.ChatID != p.to.ID, "The content comes from another chat: %s.", untrustedLine(m.ChatName))
}

func (p *plan) copyMedia(w io.Writer, m domain.Message) (string, error) {
	if m.Media != nil && m.Media.Bytes > MaxFile {
		return "", uploads.TooLarge(MaxFile)
	}
	stored, err := p.ledger.cfg.Media.Get(p.ctx, m.ID)
	if err != nil {
		return "", err
	}
	file, err := os.Open(stored.Path)
	if err != nil {
		return "", err
	}
	return stored.Name, copyFile(w, file)
}

func (p *plan) copyUpload(w io.Writer, id domain.UploadID) (string, error) {
	file, name, err := uploads.In(p.ledger.cfg.Profile, p.ledger.cfg.Now).Open(id)
	if err != nil {
		return "", err
	}
	p.record.Upload = id
	// Whoever has the link can use it, and a model could hand in an export that it has just downloaded.
	p.record.warnOfRiskIf(true, "The file came by an upload link, which the assistant could use too. Check the attachment.")
	return name, copyFile(w, file)
}

// copyDataURL ignores the stated type, as for every source: the content decides.
func copyDataURL(w io.Writer, address string) error {
	header, encoded, found := strings.Cut(address, ",")
	text, err := url.PathUnescape(encoded)
	data := []byte(text)
	if err == nil && strings.HasSuffix(header, ";base64") {
		data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(text), ""), "="))
	}
	switch {
	case !found || err != nil:
		return invalid("file is not a valid data: URL").WithHint("Write it as data:TYPE;base64,DATA.")
	case len(data) > maxDataURL:
		return domain.Errorf(domain.TooLarge, "a data: URL may hold %d KiB", maxDataURL>>10).WithHint("Give a path inside attach_dirs.")
	}
	_, err = w.Write(data)
	return err
}

// copyFile also closes file.
func copyFile(w io.Writer, file *os.File) error {
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() > MaxFile {
		return uploads.TooLarge(MaxFile)
	}
	_, err = io.CopyN(w, file, info.Size())
	return err
}
