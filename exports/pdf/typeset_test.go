package pdf

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestMarkup(t *testing.T) {
	// Each digit is a character's style: 1 bold, 2 italic, 4 monospaced, 8 struck.
	for _, c := range []struct{ typed, shown, styles string }{
		{"*a* _b_ ~c~ `d`", "a b c d", "1020804"},
		{"*a _b_*, (_c_)", "a b, (c)", "11300020"},
		{"```*a*\nb```", "*a*\nb", "44444"},
		{"_a_b_", "a_b", "222"},
		{"*a\n*b*", "*a\nb", "0001"},
	} {
		got := formatted(c.typed)
		styles := make([]byte, len(got.Styles))
		for i, s := range got.Styles {
			styles[i] = '0' + byte(s)
		}
		if string(got.Runes) != c.shown || string(styles) != c.styles {
			t.Errorf("%q gave %q in styles %s", c.typed, string(got.Runes), styles)
		}
	}
	for _, literal := range []string{
		"2*3*4", "2 * 3 * 4", "nome_do_arquivo_", "* item\n* item", "*a\nb*", "**", "***.456.789-**", "62070503***6304",
		"https://example.com/_a_/~b~", "*️⃣ e *️⃣", "_____", "~10 ou ~20",
	} {
		if got := string(formatted(literal).Runes); got != literal {
			t.Errorf("%q became %q", literal, got)
		}
	}
}

func TestRightToLeftOrder(t *testing.T) {
	setter := &typesetter{fonts: newFonts()}
	for _, c := range []struct{ typed, leftToRight string }{
		{"אב גד", "דג בא"},
		{"אב 12 cd ג", "ג cd 12 בא"},
		{"x אב 12 גד y", "x דג 12 בא y"},
		{"x אב 1,50 y z", "x 1,50 בא y z"},
		{"x אב 12.", "x 12 בא."},
	} {
		l := setter.lines(verbatim(c.typed), bodyPen, textWidth)[0]
		var got []rune
		for _, cell := range l.cells {
			got = append(got, l.runes[cell.start:cell.end]...)
		}
		if string(got) != c.leftToRight {
			t.Errorf("got %+q, want %+q", string(got), c.leftToRight)
		}
	}
}

func TestRightToLeftNamesStayBesideTheirReactions(t *testing.T) {
	l := (&typesetter{fonts: newFonts()}).single("x: 👍 אב · 👎 גד", notePen, textWidth)
	var got []rune
	for _, c := range l.cells {
		got = append(got, l.runes[c.start:c.end]...)
	}
	if want := "x: 👍 בא\u200E · 👎 דג"; string(got) != want {
		t.Errorf("got %+q, want %+q", string(got), want)
	}
}

func TestAnEmojiSequenceIsOnePicture(t *testing.T) {
	setter := &typesetter{fonts: newFonts()}
	for emoji := range strings.FieldsSeq("😀 ❤️ ❤ 👍🏿 👨‍👩‍👧‍👦 🏳️‍🌈 🇧🇷 1️⃣ 1⃣ ©️") {
		for _, s := range []style{0, bold, mono} {
			cells, _ := setter.cells(verbatim(emoji), s)
			if len(cells) != 1 || !cells[0].face.hasBitmaps || cells[0].width < 1 || cells[0].width > 1.5 {
				t.Errorf("%+q in style %d gave %+v", emoji, s, cells)
			}
		}
	}
}

func TestWrappingKeepsEveryCharacterOnceAndWithinTheWidth(t *testing.T) {
	pieces := []string{" ", " ", "\n", "a", "ção", "WWWWWWWW", "12", "-", "(", "שלום", "لا", "مرحبا", "\u0301", "\u200D", "\u202E", "\u2067", "👍🏽", "🇧", "你"}
	random := rand.New(rand.NewPCG(3, 4))
	setter := &typesetter{fonts: newFonts()}
	blank := func(r rune) bool { return r == ' ' || r == '\n' }
	for range 1000 {
		var typed strings.Builder
		for range random.IntN(40) {
			typed.WriteString(pieces[random.IntN(len(pieces))])
		}
		whole := verbatim(typed.String())
		var got []rune
		for _, l := range setter.lines(whole, bodyPen, 60) {
			if l.width > 60.001 && len(l.cells) > 1 {
				t.Fatalf("%+q has a line %.1f wide", &typed, l.width)
			}
			for _, c := range slices.SortedFunc(slices.Values(l.cells), func(a, b cell) int { return a.start - b.start }) {
				got = append(got, l.runes[c.start:c.end]...)
			}
		}
		if !slices.Equal(slices.DeleteFunc(got, blank), slices.DeleteFunc(whole.Runes, blank)) {
			t.Fatalf("%+q became %+q", &typed, string(got))
		}
	}
}
