package qr

import (
	"errors"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"testing"

	"wamcp/cmd/wamcp/internal/web/linking"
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

func TestThePageAnswersOnlyTheQuestionOnShow(t *testing.T) {
	page, err := linking.Serve(linking.Screen{Step: "waiting"}, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	display := Display{Terminal: io.Discard, Keyboard: strings.NewReader(""), page: page}
	defer display.Close()
	verdict := make(chan bool, 1)
	go func() {
		same, _ := display.Compare(t.Context(), "ABCD-1234")
		verdict <- same
	}()
	if _, shown := get(t, page.URL+"screen?seen=0"); !strings.Contains(string(shown), "ABCD-1234") {
		t.Fatalf("the page shows %s", shown)
	}
	own := strings.Join(strings.Split(page.URL, "/")[:3], "/")
	for _, post := range []struct {
		seen, origin, answer string
		status               int
	}{
		{"0", own, "no", http.StatusConflict},
		{"1", "http://other.invalid", "no", http.StatusForbidden},
		{"1", own, "yes", http.StatusOK},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, page.URL+"answer?seen="+post.seen, strings.NewReader(post.answer))
		if err != nil {
			t.Fatal(err)
		}
		request.Header.Set("Origin", post.origin)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != post.status {
			t.Fatalf("%+v got %d", post, response.StatusCode)
		}
	}
	if !<-verdict {
		t.Error("the yes was lost")
	}
}
