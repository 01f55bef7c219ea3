package qr

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"wamcp/cmd/wamcp/internal/admin/link"
	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/domain"
)

// openings is a page that notes the screens that were opened.
type openings chan string

func (o openings) Open(screen string) (string, error) {
	o <- screen
	return "private.html", nil
}

func (openings) Close() {}

func TestTheTerminalAndThePageShowTheLatestCode(t *testing.T) {
	for lang, warning := range map[domain.Language]string{domain.English: "may ban", domain.Portuguese: "pode banir"} {
		// As long as a real code.
		first, second := strings.Repeat("a", 280), strings.Repeat("b", 280)
		var terminal strings.Builder
		page := make(openings, 2)
		display := Display{Terminal: &terminal, Attempt: link.NewAttempt(), Page: page, Voice: remedy.Voice{Command: "wamcp", Language: lang}}
		pairing := display.Pairing("")
		pairing.Show(first)
		pairing.Show(second)
		if shown := display.Attempt.Progress(); shown.Step != link.Scan || shown.Code != second || len(page) != 1 {
			t.Errorf("the page has %+v, and was opened %d times", shown, len(page))
		}

		lines := strings.Split(regexp.MustCompile("\x1b.*?m").ReplaceAllString(terminal.String(), ""), "\n")
		for _, line := range lines {
			if utf8.RuneCountInString(line) > 80 {
				t.Errorf("wider than a terminal: %q", line)
			}
		}
		if last := strings.Join(lines[len(lines)-6:], "\n"); !strings.Contains(last, "▀") || !strings.Contains(last, warning) {
			t.Errorf("the code is not followed by the warning:\n%s", last)
		}
	}
}
