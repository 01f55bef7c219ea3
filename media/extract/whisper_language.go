package extract

import (
	"cmp"
	"context"
	"os"
	"strconv"
	"strings"
	"time"

	"wamcp/media/opus"
)

// How sure a model must be of a language other than the usual one. Noise gets up to 0.7, and two or three words of Portuguese can get over 0.9.
const (
	sure           = 0.8
	sureOfFewWords = 0.97
	fewWords       = 3 * time.Second
)

// guess is the language that a model takes a piece for.
type guess struct {
	language    string
	probability float64
	// isQuick is set if the guess is not that of the model that transcribes.
	isQuick bool
}

func (g guess) isSureOf(piece opus.Sound) bool {
	if piece.Duration() < fewWords {
		return g.probability >= sureOfFewWords
	}
	return g.probability >= sure
}

// guessLanguage asks the smallest model there is, since a guess takes longer than a short note's transcript.
// The model that transcribes has the last word on a language other than expected: told a wrong one, Whisper translates.
func (s Speech) guessLanguage(ctx context.Context, dir string, piece opus.Sound, expected string) (guess, error) {
	if _, err := os.Stat(s.LanguageModel); err == nil && s.LanguageModel != s.WhisperModel {
		if quick, err := s.askLanguage(ctx, dir, piece, s.LanguageModel); err == nil && (quick.language == expected || quick.probability < sure) {
			quick.isQuick = true
			return quick, nil
		}
	}
	return s.askLanguage(ctx, dir, piece, s.WhisperModel)
}

// askLanguage reads the answer from whisper-cli's log, the only place that has its probability.
func (s Speech) askLanguage(ctx context.Context, dir string, piece opus.Sound, model string) (guess, error) {
	log, err := s.runWhisper(ctx, dir, piece, model, "-dl")
	_, answer, _ := strings.Cut(log, "auto-detected language: ") // "pt (p = 0.990000)"
	language, rest, _ := strings.Cut(answer, " (p = ")
	number, _, _ := strings.Cut(rest, ")")
	probability, malformed := strconv.ParseFloat(strings.Replace(number, ",", ".", 1), 64)
	if malformed != nil {
		return guess{}, cmp.Or(err, errNoTranscript())
	}
	return guess{language: language, probability: probability}, err
}
