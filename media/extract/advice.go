package extract

import (
	"encoding/json"

	"wamcp/domain"
)

// The remedies for a file that cannot be read, with their arguments.
const (
	OpenFile        domain.RemedyKind = "open_file"
	ShowPicture     domain.RemedyKind = "show_picture"
	ImportZip       domain.RemedyKind = "import_zip"
	SetUpSpeech     domain.RemedyKind = "set_up_speech" // how to install whisper.cpp
	SetWhisperModel domain.RemedyKind = "set_whisper_model"
	SetSpeechKey    domain.RemedyKind = "set_speech_key"
	AllowSpeechHost domain.RemedyKind = "allow_speech_host"
)

func unreadable(format string, args ...any) error {
	return domain.Errorf(domain.MediaUnavailable, format, args...).WithRemedy(OpenFile)
}

func tooLarge(format string, args ...any) error {
	return domain.Errorf(domain.TooLarge, format, args...).WithRemedy(OpenFile)
}

// Note is advice that a result shows as a plain string, once a front end has worded it.
type Note struct{ domain.Advice }

// MarshalJSON implements [json.Marshaler].
func (n Note) MarshalJSON() ([]byte, error) { return json.Marshal(n.Hint) }
