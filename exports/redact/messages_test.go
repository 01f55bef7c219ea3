package redact_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"wamcp/exports/redact"
)

func TestRealisticMessages(t *testing.T) {
	file, err := os.ReadFile("testdata/messages.txt")
	if err != nil {
		t.Fatal(err)
	}
	r, anyMark := redact.New(allKinds), regexp.MustCompile(`\[(telefone|CPF|e-mail)\]`)
	var messages, values, wrong int
	for line := range strings.Lines(string(file)) {
		line, isKnownWrong := strings.CutPrefix(strings.ReplaceAll(strings.TrimSpace(line), `\n`, "\n"), "!")
		if strings.HasPrefix(line, "#") {
			continue
		}
		got := anyMark.ReplaceAllString(r.Text(marked.ReplaceAllString(line, "$1")), "█")
		isWrong := strings.ReplaceAll(got, "*", "") != strings.ReplaceAll(marked.ReplaceAllString(line, "█"), "*", "")
		if isWrong != isKnownWrong {
			t.Errorf("%q gives %q", line, got)
		}
		if isWrong {
			wrong++
		}
		messages++
		values += strings.Count(line, "«")
	}
	t.Logf("%d of %d messages, with %d values, come out wrong", wrong, messages, values)
}
