package extract

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/settings"
	"wamcp/media/opus"
	"wamcp/media/speech"
)

// Speech transcribes with whisper.cpp if a model is set, and otherwise with an endpoint.
type Speech struct {
	settings.Speech
	// EngineFolder holds the whisper.cpp that wamcp installed, if it did. That comes before any other.
	EngineFolder string
	// LanguageModel is the path of a small model that tells a recording's language. It need not exist.
	LanguageModel string
	// Usual is the language of a recording that is not clearly in another. The default is Portuguese.
	Usual domain.Language
	// Offline forbids an endpoint on another machine.
	Offline bool
	// Unasked is set for work that nobody asked for. It runs at low priority, and uses no endpoint.
	Unasked bool
}

// Check returns nil if speech can be transcribed.
func (s Speech) Check() error {
	switch {
	case s.WhisperModel != "":
		if _, err := os.Stat(s.WhisperModel); err != nil {
			return domain.Errorf(domain.ProcessorUnavailable, "the file that whisper_model names cannot be found").WithRemedy(SetWhisperModel)
		}
		_, err := s.engine().find()
		return err
	case s.URL == "", s.Unasked:
		return domain.Errorf(domain.ProcessorUnavailable, "no speech recognition is set up").WithRemedy(SetUpSpeech)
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
	return tooLarge("the recording is longer than the %.0f hours that are transcribed", MaxSpeech.Hours())
}

// listener turns the pieces of one recording into words.
type listener struct {
	processor string
	longest   time.Duration
	hear      func(context.Context, opus.Sound, speech.Sounds) (string, error)
}

func (p Processors) readSpeech(ctx context.Context, s source) (reading domain.Reading, err error) {
	if err := p.Speech.Check(); err != nil {
		return reading, err
	}
	raw, done, err := decode(ctx, s)
	if err != nil {
		return reading, err
	}
	defer done()
	l := p.Speech.endpointListener(s.Language)
	if p.Speech.WhisperModel != "" {
		l = p.Speech.whisperListener(s.Input)
	}
	reading = domain.Reading{Processor: l.processor, Language: cmp.Or(s.Language, domain.AnyLanguage)}
	if p.Speech.isRemote() {
		reading.Note = p.Speech.whereAudioGoes()
	}
	var lines []string
	var wordless []span
	var at time.Duration
	for piece, err := range speech.Pieces(raw, l.longest) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return reading, err
		}
		sounds := speech.Judge(piece)
		words, err := l.hear(ctx, piece, sounds)
		switch {
		case err != nil:
			return reading, err
		case words != "":
			lines = append(lines, words)
		case sounds != speech.Steady:
			wordless = addSpan(wordless, span{at, at + piece.Duration()})
		}
		at += piece.Duration()
	}
	reading.Text = strings.Join(lines, "\n")
	if len(wordless) > 0 {
		addNote(&reading, "There is sound in which no words could be made out: "+listSpans(wordless)+".")
	}
	return reading, nil
}

// span is a part of a recording.
type span struct{ from, to time.Duration }

func addSpan(spans []span, next span) []span {
	if last := len(spans) - 1; last >= 0 && spans[last].to == next.from {
		spans[last].to = next.to
		return spans
	}
	return append(spans, next)
}

func listSpans(spans []span) string {
	const most = 10
	clock := func(at time.Duration) string {
		return fmt.Sprintf("%d:%02d", at/time.Minute, at%time.Minute/time.Second)
	}
	var parts []string
	for _, s := range spans[:min(len(spans), most)] {
		parts = append(parts, clock(s.from)+" to "+clock(s.to))
	}
	if len(spans) > most {
		parts = append(parts, fmt.Sprintf("and %d more parts", len(spans)-most))
	}
	return strings.Join(parts, ", ")
}
