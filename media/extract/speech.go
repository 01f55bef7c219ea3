package extract

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/settings"
	"wamcp/media/opus"
)

// Speech transcribes with whisper.cpp if a model is set, and otherwise with an endpoint.
type Speech struct {
	settings.Speech
	// Offline forbids an endpoint on another machine.
	Offline bool
}

// Check returns nil if speech can be transcribed.
func (s Speech) Check() error {
	switch {
	case s.WhisperModel != "":
		if _, err := os.Stat(s.WhisperModel); err != nil {
			return domain.Errorf(domain.ProcessorUnavailable, "the file that whisper_model names cannot be found").WithRemedy(SetWhisperModel)
		}
		_, err := whisper.find()
		return err
	case s.URL == "":
		return domain.Errorf(domain.ProcessorUnavailable, "no speech recognition is set up").WithRemedy(SetUpSpeech, whisper.install())
	case s.Offline && s.isRemote():
		return domain.Errorf(domain.ProcessorUnavailable, "the speech endpoint is not used offline").WithRemedy(AllowSpeechHost)
	}
	return nil
}

// CheckLength refuses a recording that is too long to transcribe.
func CheckLength(length time.Duration) error {
	if length > MaxSpeech {
		return errTooLong()
	}
	return nil
}

func errTooLong() error {
	return tooLarge("the recording is longer than the %.0f minutes that are transcribed", MaxSpeech.Minutes())
}

func (p Processors) readSpeech(ctx context.Context, s source) (reading domain.Reading, err error) {
	if err := p.Speech.Check(); err != nil {
		return reading, err
	}
	sound, err := decode(ctx, s)
	if err != nil {
		return reading, err
	}
	reading.Language = cmp.Or(s.Language, anyLanguage)
	if p.Speech.WhisperModel != "" {
		reading.Processor = whisper.name
		reading.Text, err = p.Speech.runWhisper(ctx, s.Scratch, sound, reading.Language)
		return reading, err
	}
	reading.Processor = "speech_endpoint"
	if p.Speech.isRemote() {
		reading.Note = p.Speech.whereAudioGoes()
	}
	reading.Text, err = p.Speech.post(ctx, sound, s.Language)
	return reading, err
}

func decode(ctx context.Context, s source) (opus.Sound, error) {
	sound, err := opus.Decode(bufio.NewReader(s.file), MaxSpeech)
	switch {
	case err == nil:
		return sound, nil
	case errors.Is(err, opus.ErrTooLong):
		return nil, errTooLong()
	case errors.Is(err, opus.ErrDamaged):
		return nil, unreadable("%v", opus.ErrDamaged)
	}
	if _, err := ffmpeg.find(); err != nil {
		return nil, err
	}
	samples, err := runFFmpeg(ctx, s.Scratch, s.Path, soundContainers, "-vn", "-t", fmt.Sprint(MaxSpeech.Seconds()+1), "-ar", fmt.Sprint(opus.Rate), "-ac", "1", "-f", "s16le")
	if err != nil || len(samples) == 0 {
		return nil, unreadable("ffmpeg found no sound in the file: it has none, or is damaged")
	}
	sound = make(opus.Sound, len(samples)/2)
	if _, err := binary.Decode(samples, binary.LittleEndian, []int16(sound)); err != nil {
		return nil, err
	}
	return sound, CheckLength(sound.Duration())
}

// runWhisper passes WAV and looks for the result: given Opus, whisper-cli fails and exits with 0.
func (s Speech) runWhisper(ctx context.Context, dir string, sound opus.Sound, language string) (string, error) {
	if err := os.WriteFile(filepath.Join(dir, "sound.wav"), sound.WAV(), 0o600); err != nil {
		return "", err
	}
	_, failure := whisper.run(ctx, dir, nil, "-m", s.WhisperModel, "-f", "sound.wav", "-l", language, "-np", "-otxt", "-of", "words")
	words, missing := os.ReadFile(filepath.Join(dir, "words.txt"))
	if failure != nil || missing != nil {
		return "", domain.Errorf(domain.ProcessorUnavailable, "whisper.cpp gave no transcript").
			WithHint("Check that whisper_model is a whole ggml model, and that it knows the language.")
	}
	return strings.Join(strings.Fields(string(words)), " "), nil
}
