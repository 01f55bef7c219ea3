package speech

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"wamcp/domain/text"
)

// What Whisper writes where nothing is said. It learnt from subtitles, so it describes the sound or credits a subtitler.
// It gives a line for each stretch of sound, and speech has parentheses and asterisks too, so most of these must be a whole line.
var inventions = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)` + strings.Join([]string{
		`\[[^\]\n]{0,60}(\]|$)`,
		`[♪♫♩♬🎵🎶]`,
		`^\s*(\([^)\n]{0,60}\)|\*[^*\n]{1,60}\*)[\s.]*$`,
		`(?i:[(*](m[úu]sica|music|ris[oa]|laugh|aplauso|applause|som d|barulho|ru[íi]do|tosse|sil[êe]ncio)[\pL ]{0,30}[)*])`,
		`(?i:(legendas pela comunidade|subt[íi]tulos (realizados )?por la comunidad|subtitles by the) (de )?amara\.org( community)?)\.?`,
		`^\s*(Transcrição e )?Legendas? (por )?\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+[\s.]*$`,
	}, "|"))
})

// signOffs are the phrases that Whisper most often hears in noise, without accents or punctuation. People say them too.
var signOffs = []string{
	"obrigado", "obrigada", "muito obrigado", "muito obrigada", "obrigado por assistir", "obrigada por assistir", "tchau", "ate a proxima", "ate o proximo video",
	"inscreva se no canal", "se inscreva no canal", "e ai", "o que e isso", "musica", "amem", "fim", "e", "o", "a", "ah", "oh",
	"thank you", "thanks for watching", "thank you for watching", "bye", "you", "gracias", "gracias por ver el video",
}

// Words returns what Whisper heard without its descriptions of sounds and its credits, on one line.
func Words(heard string) string {
	heard = inventions().ReplaceAllString(heard, " ")
	if !strings.ContainsFunc(heard, isWordLetter) {
		return ""
	}
	return strings.Join(strings.Fields(heard), " ")
}

// IsSignOff reports whether words are nothing but phrases that Whisper hears in noise.
func IsSignOff(words string) bool {
	for sentence := range strings.FieldsFuncSeq(words, func(r rune) bool { return strings.ContainsRune(".,!?…", r) }) {
		phrase := strings.Join(plainWords(sentence), " ")
		if phrase != "" && !slices.Contains(signOffs, phrase) {
			return false
		}
	}
	return true
}

// MayBeNoise reports whether words are a sign-off, or one word said any number of times, as Whisper spells a cough or a laugh.
func MayBeNoise(words string) bool {
	return IsSignOff(words) || len(slices.Compact(plainWords(words))) == 1
}

// Repeats reports whether some phrase of two words or more comes twice in a row, as when Whisper loses its place.
func Repeats(words string) bool {
	all := plainWords(words)
	for length := 2; 2*length <= len(all); length++ {
		for rest := all; len(rest) >= 2*length; rest = rest[1:] {
			if slices.Equal(rest[:length], rest[length:2*length]) {
				return true
			}
		}
	}
	return false
}

func plainWords(words string) []string {
	return strings.FieldsFunc(text.Fold(words), func(r rune) bool { return !isWordLetter(r) })
}

func isWordLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
