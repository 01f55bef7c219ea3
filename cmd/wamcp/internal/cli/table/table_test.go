package table

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestColumnsAlignByWhatIsDrawn(t *testing.T) {
	got := Table{Titles: []string{"NOME", "TEXTO"}, Rows: [][]string{{"Jose\u0301", "a"}, {"寿司🍣", "b\nc"}, {"\x1b[2J\u202e", "d"}}}.Render(40)
	if want := "NOME    TEXTO\nJose\u0301    a\n寿司🍣  b\n        c\n[2J     d\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestACellFitsAnyWidthAndLosesNothing(t *testing.T) {
	cell := "`um comando falso` " + strings.Repeat("漢字👨‍👩‍👧", 30) + " 11-99999-0000\t" + strings.Repeat("ação ", 40)
	for width := 8; width < 130; width++ {
		got := Table{Rows: [][]string{{"", "", cell}}}.Render(width)
		for line := range strings.SplitSeq(got, "\n") {
			if ansi.StringWidth(line) > width {
				t.Fatalf("at %d columns: %q", width, line)
			}
		}
		if strings.Join(strings.Fields(got), "") != strings.Join(strings.Fields(cell), "") {
			t.Fatalf("at %d columns, the text changed:\n%s", width, got)
		}
	}
}

func TestACommandInAParagraphStaysWhole(t *testing.T) {
	got := Wrap("Agora execute `wamcp --data-dir '/a  b' open`, e espere um pouco.", 20)
	if want := "Agora execute\n`wamcp --data-dir '/a  b' open`,\ne espere um pouco."; got != want {
		t.Errorf("got\n%s", got)
	}
}
