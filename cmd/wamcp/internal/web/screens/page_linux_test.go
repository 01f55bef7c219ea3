package screens

import (
	"errors"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"wamcp/cmd/wamcp/internal/admin/link"
	"wamcp/cmd/wamcp/internal/app"
	"wamcp/domain"
	"wamcp/domain/store/profile"
)

// The sandbox neither asks to compare a code nor lets one expire, so these steps are given to the page directly.
func TestLinkingComparesACodeAndSaysThatOneExpired(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("PATH", "") // so that no browser starts
	ok := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	p, err := profile.Open(t.TempDir(), profile.Default)
	ok(err)
	a, err := app.Open(t.Context(), p, app.Options{Offline: true})
	ok(err)
	defer a.Close()
	attempt := link.NewAttempt()
	page := &Page{App: a, Linking: attempt}
	defer page.Close()
	question := attempt.AskCompare("QRST-2345")

	file, err := page.Open("link")
	ok(err)
	redirect, err := os.ReadFile(file)
	ok(err)
	entrance := regexp.MustCompile(`((http://[^/]+)/\w+/)[^"]+`).FindStringSubmatch(string(redirect))
	folder, origin := entrance[1], entrance[2]
	jar, err := cookiejar.New(nil)
	ok(err)
	browser := &http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}
	shows := func(words, method, address string, form url.Values) string {
		t.Helper()
		request, err := http.NewRequest(method, address, strings.NewReader(form.Encode()))
		ok(err)
		request.Header = http.Header{"Origin": {origin}, "Content-Type": {"application/x-www-form-urlencoded"}}
		response, err := browser.Do(request)
		ok(err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		ok(err)
		if !strings.Contains(string(body), words) {
			t.Fatalf("the screen lacks %q: %s", words, body)
		}
		return string(body)
	}

	screen := shows("QRST-2345", http.MethodGet, entrance[0], nil)
	form := url.Values{"answer": {"yes"}}
	for _, field := range regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`).FindAllStringSubmatch(screen, -1) {
		form.Set(field[1], field[2])
	}
	shows("Esperando o celular", http.MethodPost, folder+"link-answer", form)
	if !question.IsYes() {
		t.Error("the yes did not reach the attempt")
	}
	attempt.End(&domain.LinkError{Cause: domain.LinkExpired, Err: errors.New("no code was scanned")})
	shows("O código venceu", http.MethodGet, folder+"link", nil)
}
