package text_test

import (
	"testing"

	"wamcp/domain"
	"wamcp/domain/text"
)

func TestOthersTextCannotRedrawALine(t *testing.T) {
	for _, c := range []struct{ given, clean, oneLine string }{
		{"a\r\nb\rc\u2028d\u0085e", "a\nb\nc\nd\ne", "a b c d e"},
		{"a\tb", "a\tb", "a b"},
		{"\x1b[2Jnota\u202efdp.exe\x00", "[2Jnotafdp.exe", "[2Jnotafdp.exe"},
		{"ação 👩\u200d⚖️", "ação 👩\u200d⚖️", "ação 👩\u200d⚖️"},
	} {
		if clean, oneLine := text.Clean(c.given), text.OneLine(c.given); clean != c.clean || oneLine != c.oneLine {
			t.Errorf("%q gives %q and %q", c.given, clean, oneLine)
		}
	}
}

func TestAMessageIsWordedInEachLanguage(t *testing.T) {
	for lang, want := range map[domain.Language]string{"": "alguém", domain.Portuguese: "alguém", domain.English: "somebody"} {
		if got := text.T(lang, "somebody"); got != want {
			t.Errorf("in %q: %q", lang, got)
		}
	}
	if got := text.T(domain.English, "%d sent ## of files", 2); got != "2 sent" {
		t.Errorf("with a sense: %q", got)
	}
}
