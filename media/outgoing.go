package media

import (
	"bufio"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gabriel-vasile/mimetype"

	"wamcp/domain"
	"wamcp/media/extract"
	"wamcp/media/mp4"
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
	asDocumentHint = `Send it with "as": "document".`
)

// playable lists the types that each form allows.
var playable = map[Form][]string{
	AsImage: {"image/jpeg", "image/png", "image/webp"},
	AsVideo: {"video/mp4", "video/3gpp"},
	AsAudio: {"audio/mpeg", "audio/mp4", "audio/aac", "audio/amr", "audio/ogg"},
}

// Outgoing describes a file to send. Its size and hash are left unset.
type Outgoing struct {
	domain.OutgoingFile
	// BlankThumbnail is set for a video whose first frame could not be decoded.
	BlankThumbnail bool
	// Cleaned is set for a document that is a photo or a video, and has lost its location and other tags.
	Cleaned bool
}

// Prepare makes the file at path ready to be sent in a form. If as is empty, the content decides.
// It may rewrite a picture, a video or a voice note, but never a file that was asked for as a document.
func Prepare(ctx context.Context, path, name string, as Form) (*Outgoing, error) {
	mimeType, err := detectType(path, name)
	if err != nil {
		return nil, err
	}
	isDefault := as == ""
	if isDefault {
		head, err := readStart(path, 32)
		if err != nil {
			return nil, err
		}
		as = formOf(mimeType)
		if picture.IsAnimatedWebP(head) { // a JPEG would show only one frame
			as = AsDocument
		}
	}
	if types, limited := playable[as]; limited && !slices.Contains(types, mimeType) {
		return nil, domain.Errorf(domain.InvalidRequest, "the file is %s, and as %s WhatsApp takes only %s", mimeType, as, strings.Join(types, ", ")).
			WithHint(asDocumentHint)
	}
	file := &Outgoing{OutgoingFile: domain.OutgoingFile{Type: domain.MessageType(as), Media: domain.Media{Mime: mimeType}}}
	switch as {
	case AsDocument:
		file.Name = name
		if filepath.Ext(name) == "" {
			file.Name += extension(mimeType)
		}
		if isDefault && file.MayHoldLocation() {
			return file, file.cleanDocument(path)
		}
	case AsVoice:
		file.Type = domain.AudioMessage
		file.Mime = voiceMime
		file.Voice = true
		if err := file.Finish(ctx, path); !errors.Is(err, opus.ErrNotOpus) {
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
	}
	return file, file.Finish(ctx, path)
}

// detectType uses the name only if the content is ambiguous.
func detectType(path, name string) (string, error) {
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

// Finish adds what a phone draws before it has downloaded the file at path. It rewrites a picture as a JPEG,
// and takes the location and other tags out of a picture or a video. A file that it cannot decode is left as it is.
func (file *Outgoing) Finish(ctx context.Context, path string) error {
	switch {
	case file.Type == domain.ImageMessage:
		return file.finishPicture(path)
	case file.Type == domain.VideoMessage:
		return file.finishVideo(ctx, path)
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
		file.Seconds = wholeSeconds(sound.Duration())
		file.Waveform = sound.Waveform()
	}
	return nil
}

func (file *Outgoing) finishPicture(path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	ready, err := picture.ForSending(content)
	if err != nil {
		return domain.Errorf(domain.InvalidRequest, "%s", domain.AsError(err).Message).WithHint(asDocumentHint)
	}
	file.Mime = "image/jpeg"
	file.Width, file.Height = ready.Width, ready.Height
	file.Thumbnail = ready.Thumbnail
	return os.WriteFile(path, ready.JPEG, 0o600)
}

func (file *Outgoing) finishVideo(ctx context.Context, path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	video, content, err := mp4.ForSending(content)
	if err != nil {
		return domain.Errorf(domain.InvalidRequest, "%v", err).WithHint(asDocumentHint)
	}
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return err
	}
	file.Width, file.Height = video.Width, video.Height
	file.Seconds = wholeSeconds(video.Duration)
	frame, err := extract.FirstFrame(ctx, path)
	if err == nil {
		file.Thumbnail, err = picture.Thumbnail(frame)
	}
	// Only ffmpeg can decode a frame. Most people lack it, and their videos play all the same.
	if err != nil {
		file.BlankThumbnail = true
		file.Thumbnail, err = picture.BlankThumbnail(video.Width, video.Height)
	}
	return err
}

func wholeSeconds(d time.Duration) int { return max(1, int(d.Round(time.Second)/time.Second)) }

func readVoice(path string) (opus.Sound, error) {
	content, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return opus.Decode(bufio.NewReader(content), maxVoice)
}
