package extract

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/gabriel-vasile/mimetype"

	"wamcp/domain"
)

type reader func(context.Context, source) (domain.Reading, error)

func (p Processors) readerFor(head []byte, statedType string) (reader, time.Duration) {
	switch {
	case len(head) == 0:
		return refuseEmpty, documentTimeout
	case isRecording(statedType): // a recording's transcript must come from its audio
		return p.readSpeech, speechTimeout
	case isZip(head):
		return p.readOfficeOrZip, documentTimeout
	}
	if read := p.documentReader(head, statedType); read != nil {
		return read, documentTimeout
	}
	return p.readSpeech, speechTimeout
}

// documentReader returns the reader for a file that is no zip, or nil if it is a recording.
func (p Processors) documentReader(head []byte, statedType string) reader {
	switch {
	case startsWith(head, "\xD0\xCF\x11\xE0"):
		return readCompound
	case startsWith(head, `{\rtf`):
		return readRTF
	case isPDF(head, statedType):
		return p.readPDF
	case pictureReader(head) != nil:
		return pictureReader(head)
	case startsWith(head, "ID3") && len(head) > 3 && head[3] >= '\t': // an MP3's tag has a version of 2 to 4 there
	case startsWith(head, "OggS"), startsWith(head, "#!AMR"), isRecording(http.DetectContentType(head)):
		return nil
	}
	return readPlain
}

func startsWith(head []byte, magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }

// isZip knows a zip by its first file or, if it has none, by its end.
func isZip(head []byte) bool { return startsWith(head, "PK\x03\x04") || startsWith(head, "PK\x05\x06") }

func isRecording(mime string) bool {
	return strings.HasPrefix(mime, "audio/") || strings.HasPrefix(mime, "video/")
}

func refuseEmpty(context.Context, source) (domain.Reading, error) {
	return domain.Reading{}, domain.Errorf(domain.MediaUnavailable, "the file is empty: it has 0 bytes").WithHint("Ask the sender to send it again.")
}

const unpackHint = "Ask the sender for the files themselves, or for a zip."

// archiveNames has the archives that are not read, by their usual extension.
var archiveNames = map[string]string{
	".rar": "a RAR archive", ".7z": "a 7z archive", ".tar": "a tar archive", ".gz": "a gzip archive", ".bz2": "a bzip2 archive",
	".xz": "an xz archive", ".zst": "a Zstandard archive", ".cab": "a CAB archive",
}

var kindNames = map[string]string{
	".exe": "a program for Windows", ".msi": "an installer for Windows", ".msg": "an Outlook message", ".dwg": "an AutoCAD drawing (DWG)",
	".psd": "a Photoshop picture (PSD)", ".p7s": "a digital signature (P7S)", ".sqlite": "an SQLite database",
}

// refuseKind returns an error that names the kind of a file that is not read, or nil if that is not known.
func refuseKind(s source) error {
	kind, err := mimetype.DetectReader(io.NewSectionReader(s.file, 0, s.size))
	if err != nil {
		return err
	}
	switch extension := kind.Extension(); {
	case archiveNames[extension] != "":
		return domain.AsError(unreadKind(archiveNames[extension])).WithHint(unpackHint)
	case kindNames[extension] != "":
		return unreadKind(kindNames[extension])
	case extension == "", strings.HasPrefix(kind.String(), "text/"):
		return nil
	default:
		return unreadKind(strings.ToUpper(extension[1:]) + " (" + kind.String() + ")")
	}
}

func unreadKind(name string) error {
	return unreadable("the file is not of a kind that wamcp reads: it is %s", name)
}
