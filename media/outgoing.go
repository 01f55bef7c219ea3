package media

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"image"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gabriel-vasile/mimetype"

	"wamcp/domain"
	"wamcp/media/extract"
	"wamcp/media/opus"
	"wamcp/media/picture"
)

// Form is how a file shows in a chat.
type Form string

// The forms. AsAudio is a music file, with no waveform.
const (
	AsImage    Form = "image"
	AsVideo    Form = "video"
	AsVoice    Form = "voice"
	AsAudio    Form = "audio"
	AsDocument Form = "document"
)

const (
	maxVoice       = 15 * time.Minute
	voiceMime      = "audio/ogg; codecs=opus"
	thumbnailSide  = 72
	asDocumentHint = `Send it with "as": "document".`
)

// playable lists the types that every phone shows in a form.
var playable = map[Form][]string{
	AsImage: {"image/jpeg", "image/png"},
	AsVideo: {"video/mp4", "video/3gpp"},
	AsAudio: {"audio/mpeg", "audio/mp4", "audio/aac", "audio/amr", "audio/ogg"},
}

// Outfit readies the file at path to be sent in a form, or by its content given none. For a voice note
// it may rewrite the file. The caller adds the size and the hash.
func Outfit(ctx context.Context, path, name string, as Form) (*domain.OutgoingFile, error) {
	mimeType, err := sniff(path, name)
	if err != nil {
		return nil, err
	}
	as = cmp.Or(as, formOf(mimeType))
	if types, limited := playable[as]; limited && !slices.Contains(types, mimeType) {
		return nil, domain.Errorf(domain.InvalidRequest, "the file is %s, and as %s WhatsApp takes only %s", mimeType, as, strings.Join(types, ", ")).
			WithHint(asDocumentHint)
	}
	file := &domain.OutgoingFile{Type: domain.MessageType(as), Media: domain.Media{Mime: mimeType}}
	switch as {
	case AsDocument:
		if file.Name = name; filepath.Ext(name) == "" {
			file.Name += extension(mimeType)
		}
	case AsVoice:
		file.Type, file.Mime, file.Voice = domain.AudioMessage, voiceMime, true
		if err := Measure(path, file); !errors.Is(err, opus.ErrNotOpus) {
			return file, err
		}
		// The conversion stops just past the limit, so that measuring refuses what is longer.
		voice, err := extract.VoiceNote(ctx, path, maxVoice+time.Second)
		if err == nil {
			err = os.WriteFile(path, voice, 0o600)
		}
		if err != nil {
			return nil, err
		}
	default:
	}
	return file, Measure(path, file)
}

// sniff goes by the content, and by the name only where the content could be several things.
func sniff(path, name string) (string, error) {
	detected, err := mimetype.DetectFile(path)
	if err != nil {
		return "", err
	}
	found, _, _ := strings.Cut(detected.String(), ";")
	if slices.Contains([]string{"text/plain", "text/csv", "application/zip", "application/x-ole-storage"}, found) {
		for mimeType, ending := range extensions {
			if strings.EqualFold(filepath.Ext(name), ending) && formOf(mimeType) == AsDocument {
				return mimeType, nil
			}
		}
	}
	// An M4A file often has the brand of a video.
	if found == "audio/x-m4a" || slices.Contains(playable[AsVideo], found) && strings.EqualFold(filepath.Ext(name), ".m4a") {
		return "audio/mp4", nil
	}
	return found, nil
}

func formOf(mimeType string) Form {
	switch {
	case slices.Contains(playable[AsImage], mimeType):
		return AsImage
	case slices.Contains(playable[AsVideo], mimeType):
		return AsVideo
	case strings.HasPrefix(mimeType, "audio/"):
		return AsVoice
	}
	return AsDocument
}

// Measure adds what a phone draws before it has downloaded a picture or a voice note.
func Measure(path string, file *domain.OutgoingFile) error {
	switch {
	case file.Type == domain.ImageMessage:
		if err := measureImage(path, file); err != nil {
			return domain.Errorf(domain.InvalidRequest, "%s", domain.AsError(err).Message).WithHint(asDocumentHint)
		}
	case file.Voice:
		sound, err := readVoice(path)
		switch {
		case errors.Is(err, opus.ErrTooLong):
			return domain.Errorf(domain.TooLarge, "a voice note may last %.0f minutes", maxVoice.Minutes()).WithHint(asDocumentHint)
		case errors.Is(err, opus.ErrDamaged):
			return domain.Errorf(domain.InvalidRequest, "%v", opus.ErrDamaged).WithHint(asDocumentHint)
		case err != nil:
			return err
		}
		file.Seconds, file.Waveform = max(1, int(sound.Duration().Round(time.Second)/time.Second)), sound.Waveform()
	}
	return nil
}

func measureImage(path string, file *domain.OutgoingFile) error {
	content, err := os.Open(path)
	if err != nil {
		return err
	}
	defer content.Close()
	small, err := picture.Load(content, thumbnailSide)
	if err != nil {
		return err
	}
	if _, err := content.Seek(0, io.SeekStart); err != nil {
		return err
	}
	size, _, err := image.DecodeConfig(content)
	if err != nil {
		return err
	}
	file.Width, file.Height = size.Width, size.Height
	if turned := (small.Rect.Dx() > small.Rect.Dy()) != (size.Width > size.Height); turned {
		file.Width, file.Height = size.Height, size.Width
	}
	file.Thumbnail, err = picture.JPEG(small)
	return err
}

func readVoice(path string) (opus.Sound, error) {
	content, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return opus.Decode(bufio.NewReader(content), maxVoice)
}
