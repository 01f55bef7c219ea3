package speech

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"wamcp/domain/text"
)

// Whisper learnt from subtitles. Where nothing is said it describes the sound, credits a subtitler, or signs off.
var (
	description = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\[[^\]]*(\]|$)|\([^)\d]*\)|\*\pL[^*]*\*|[♪♫♩♬🎵🎶]`)
	})
	credit = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i:(legendas pela comunidade|subt[íi]tulos (realizados )?por la comunidad|subtitles by the) (de )?amara\.org( community)?)\.?` +
			`|(?P<before>^|[.!?])\s*Legendas?:? (por )?\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+\.?\s*$|^\s*Transcrição e Legendas? .{0,40}$`)
	})
)

// signOffs are the phrases that Whisper most often hears in noise, without accents or punctuation. People say them too.
var signOffs = []string{
	"obrigado", "obrigada", "muito obrigado", "muito obrigada", "obrigado por assistir", "obrigada por assistir", "tchau", "ate a proxima", "ate o proximo video",
	"inscreva se no canal", "se inscreva no canal", "e ai", "o que e isso", "musica", "amem", "fim", "e", "o", "a", "ah", "oh",
	"thank you", "thanks for watching", "thank you for watching", "bye", "you", "gracias", "gracias por ver el video",
}

// Words returns what Whisper heard without its descriptions of sounds and its credits, on one line.
func Words(heard string) string {
	heard = credit().ReplaceAllString(description().ReplaceAllString(heard, " "), "${before}")
	if !strings.ContainsFunc(heard, isWordLetter) {
		return ""
	}
	return strings.Join(strings.Fields(heard), " ")
}

// IsSignOff reports whether words are nothing but phrases that Whisper hears in noise.
func IsSignOff(words string) bool {
	for sentence := range strings.FieldsFuncSeq(words, func(r rune) bool { return strings.ContainsRune(".,!?…", r) }) {
		phrase := strings.Join(strings.FieldsFunc(text.Fold(sentence), func(r rune) bool { return !isWordLetter(r) }), " ")
		if phrase != "" && !slices.Contains(signOffs, phrase) {
			return false
		}
	}
	return true
}

func isWordLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
