package extract

import (
	"bytes"
	"context"
	"net/http"
	"strings"
	"time"

	"wamcp/domain"
)

type reader func(context.Context, source) (domain.Reading, error)

func (p Processors) readerFor(head []byte, statedType string) (reader, time.Duration) {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	sniffed := http.DetectContentType(head)
	switch {
	case isRecording(statedType): // a recording's transcript must come from its audio
		return p.readSpeech, speechTimeout
	case starts("PK\x03\x04"):
		return readOffice, documentTimeout
	case starts("\xD0\xCF\x11\xE0"), starts(`{\rtf`):
		return readOldOffice, documentTimeout
	case isPDF(head, statedType):
		return p.readPDF, documentTimeout
	case pictureReader(head) != nil:
		return pictureReader(head), documentTimeout
	case starts("OggS"), starts("#!AMR"), isRecording(sniffed):
		return p.readSpeech, speechTimeout
	}
	return readPlain, documentTimeout
}

func isRecording(mime string) bool {
	return strings.HasPrefix(mime, "audio/") || strings.HasPrefix(mime, "video/")
}
