package markup_test

import (
	"strings"
	"testing"

	"wamcp/exports/markup"
)

// FuzzOnlySignsGo checks that styling a message loses nothing but its signs.
func FuzzOnlySignsGo(f *testing.F) {
	for _, seed := range []string{"*a* _b_ ~c~ `d`", "```\n*a*\n```", "_*a*_ ***.456.789-**", "*️⃣ *a\xff*", strings.Repeat("*_~a ", 50)} {
		f.Add(seed)
	}
	unsigned := strings.NewReplacer("*", "", "_", "", "~", "", "`", "")
	f.Fuzz(func(t *testing.T, typed string) {
		text := markup.Parse(typed)
		if got := string(text.Runes); len(text.Styles) != len(text.Runes) || unsigned.Replace(got) != unsigned.Replace(string([]rune(typed))) {
			t.Errorf("%q became %q with %d styles", typed, got, len(text.Styles))
		}
	})
}

func TestMentionsKeepTheMarkOfAChosenName(t *testing.T) {
	const typed = "@~Ana e @~🌻, venham"
	if got := string(markup.Parse(typed).Runes); got != typed {
		t.Errorf("%q became %q", typed, got)
	}
}
