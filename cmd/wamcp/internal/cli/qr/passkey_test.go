package qr

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"wamcp/cmd/wamcp/internal/admin/link"
)

func TestPastedLinesMakeOneAnswer(t *testing.T) {
	typed := "oops\r\n\r\n{\r\n \"cut\": 1,\r\n\r\n{\n \"a\": {\n  \"b\": 2\n }\n}\n"
	display := Display{Terminal: io.Discard, Keyboard: strings.NewReader(typed), Attempt: link.NewAttempt()}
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
		display := Display{Terminal: &terminal, Keyboard: strings.NewReader(typed), Attempt: link.NewAttempt()}
		same, _ := display.Compare(t.Context(), "ABCD-1234")
		if same != want || !strings.Contains(terminal.String(), "ABCD-1234") {
			t.Errorf("after %q, same is %t; the terminal has %q", typed, same, &terminal)
		}
	}
}

func TestThePageAnswersOnlyTheQuestionOnShow(t *testing.T) {
	page := make(openings)
	display := Display{Terminal: io.Discard, Keyboard: strings.NewReader(""), Attempt: link.NewAttempt(), Page: page}
	earlier := display.Attempt.AskCompare("0000-0000")
	verdict := make(chan bool, 1)
	go func() {
		same, _ := display.Compare(t.Context(), "ABCD-1234")
		verdict <- same
	}()
	<-page
	shown := display.Attempt.Progress()
	if shown.Code != "ABCD-1234" {
		t.Fatalf("the page shows %+v", shown)
	}
	for _, post := range []struct {
		to     *link.Question
		answer string
		want   error
	}{
		{earlier, "no", link.ErrNotAsked},
		{shown.Question, "yes", nil},
		{shown.Question, "no", link.ErrNotAsked},
	} {
		if err := post.to.Answer(post.answer); !errors.Is(err, post.want) {
			t.Fatalf("%+v got %v", post, err)
		}
	}
	if !<-verdict {
		t.Error("the yes was lost")
	}
}
