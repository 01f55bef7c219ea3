package qr

import (
	"bytes"
	"image/png"
	"io"
	"log/slog"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"wamcp/cmd/wamcp/internal/web/linking"
)

func TestTheTerminalAndThePageShowTheLatestCode(t *testing.T) {
	// As long as a real code.
	first, second := strings.Repeat("a", 280), strings.Repeat("b", 280)
	page, err := linking.Serve(linking.Screen{Step: "scan", Code: first}, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	var terminal strings.Builder
	display := Display{Terminal: &terminal, page: page, introduced: true}
	defer display.Close()

	_, before := get(t, page.URL+"code.png")
	display.ShowQR(second)
	_, after := get(t, page.URL+"code.png")
	if _, err := png.Decode(bytes.NewReader(after)); err != nil || bytes.Equal(before, after) {
		t.Errorf("the page has no picture of the new code: %v", err)
	}
	secret := regexp.MustCompile(`[^/]+/$`)
	if status, _ := get(t, secret.ReplaceAllString(page.URL, "code.png")); status != http.StatusNotFound {
		t.Errorf("without the secret, the status is %d", status)
	}

	lines := strings.Split(regexp.MustCompile("\x1b.*?m").ReplaceAllString(terminal.String(), ""), "\n")
	for _, line := range lines {
		if utf8.RuneCountInString(line) > 80 {
			t.Errorf("wider than a terminal: %q", line)
		}
	}
	if last := strings.Join(lines[len(lines)-6:], "\n"); !strings.Contains(last, "▀") || !strings.Contains(last, "may ban") || !strings.Contains(last, page.URL) {
		t.Errorf("the code is not followed by the warning and the address:\n%s", last)
	}
}

func get(t *testing.T, url string) (int, []byte) {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, body
}
