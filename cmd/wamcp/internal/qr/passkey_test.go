package qr

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
)

func TestPastedLinesMakeOneAnswer(t *testing.T) {
	typed := "oops\r\n\r\n{\r\n \"cut\": 1,\r\n\r\n{\n \"a\": {\n  \"b\": 2\n }\n}\n"
	display := Display{Terminal: io.Discard, Keyboard: strings.NewReader(typed)}
	var answers []string
	err := display.Passkey(t.Context(), "script", func(answer string) error {
		answers = append(answers, answer)
		return errors.New("refused")
	})
	if want := []string{"oops", `{"cut": 1,`, `{"a": {"b": 2}}`}; !slices.Equal(answers, want) || err == nil {
		t.Errorf("got %q and %v, want %q and an error", answers, err, want)
	}
}

func TestOnlyAYesConfirmsTheCode(t *testing.T) {
	for typed, want := range map[string]bool{"Sim\n": true, "talvez\nyes\n": true, "NÃO\n": false, "\n": false, "talvez\n": false} {
		var terminal strings.Builder
		display := Display{Terminal: &terminal, Keyboard: strings.NewReader(typed)}
		same, _ := display.Compare(t.Context(), "ABCD-1234")
		if same != want || !strings.Contains(terminal.String(), "ABCD-1234") {
			t.Errorf("after %q, same is %t; the terminal has %q", typed, same, &terminal)
		}
	}
}
