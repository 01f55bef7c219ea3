package page_test

import (
	"errors"
	"io"
	"log/slog"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
)

const (
	plain    page.Template = `{{define "title"}}{{T "Allow"}}{{end}}{{define "body"}}<p>{{.}}</p>{{end}}`
	scripted               = plain + `{{define "script"}}<script nonce="{{Nonce}}"></script>{{end}}`
	strict                 = "default-src 'none'; img-src 'self'; media-src 'self'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'; form-action 'self'"
)

func in(lang domain.Language) page.Renderer {
	return page.Renderer{Language: func() (domain.Language, error) { return lang, nil }, Log: slog.New(slog.DiscardHandler)}
}

// ask serves one request from a loopback server.
func ask(t *testing.T, handler http.HandlerFunc) (status int, header http.Header, body string) {
	t.Helper()
	server, err := page.ServeLoopback(handler)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+server.Addr, nil)
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, response.Header, string(content)
}

func TestEveryResponseHasThePolicyAndOnlyItsOwnException(t *testing.T) {
	for name, test := range map[string]struct {
		serve func(http.ResponseWriter)
		want  string
	}{
		"a page":     {func(w http.ResponseWriter) { in(domain.English).Show(w, http.StatusOK, plain, nil) }, strict},
		"a bad link": {in(domain.English).Gone, strict},
		"JSON":       {func(w http.ResponseWriter) { page.WriteJSON(w, http.StatusOK, 1) }, strict},
		"a download": {func(w http.ResponseWriter) { page.AsDownload(w, "a.html") }, strict + " + sandbox allow-downloads"},
		"consent":    {page.AllowRedirectAfterForm, strings.TrimSuffix(strict, "; form-action 'self'")},
	} {
		_, header, _ := ask(t, func(w http.ResponseWriter, _ *http.Request) { test.serve(w) })
		if got := strings.Join(header.Values("Content-Security-Policy"), " + "); got != test.want {
			t.Errorf("%s has the policy %q", name, got)
		}
		for key, want := range map[string]string{
			"X-Content-Type-Options": "nosniff", "X-Robots-Tag": "noindex", "Cache-Control": "no-store", "Referrer-Policy": "same-origin",
		} {
			if got := header.Get(key); got != want {
				t.Errorf("%s has %s: %q", name, key, got)
			}
		}
	}
}

func TestAScriptRunsByANonceThatIsNewEachTime(t *testing.T) {
	seen := map[string]bool{}
	for range 2 {
		_, header, body := ask(t, func(w http.ResponseWriter, _ *http.Request) { in(domain.English).Show(w, http.StatusOK, scripted, nil) })
		nonce := regexp.MustCompile(`nonce="(\w*)"`).FindStringSubmatch(body)[1]
		if got := header.Get("Content-Security-Policy"); seen[nonce] || got != strict+"; connect-src 'self'; script-src 'nonce-"+nonce+"'" {
			t.Errorf("the nonce %q came with the policy %q", nonce, got)
		}
		seen[nonce] = true
	}
}

func TestAPageIsInTheOwnersLanguageAndEscapesItsData(t *testing.T) {
	for lang, title := range map[domain.Language]string{domain.English: "Allow", domain.Portuguese: "Permitir"} {
		_, _, body := ask(t, func(w http.ResponseWriter, _ *http.Request) { in(lang).Show(w, http.StatusOK, plain, "<b>") })
		for _, want := range []string{`<html lang="` + string(lang) + `">`, "<title>wamcp: " + title + "</title>", "<p>&lt;b&gt;</p>"} {
			if !strings.Contains(body, want) {
				t.Errorf("the page in %s lacks %s", lang, want)
			}
		}
	}
}

func TestAFailureGivesNoDetail(t *testing.T) {
	var log strings.Builder
	broken := page.Renderer{
		Language: func() (domain.Language, error) { return "", errors.New("a private path") },
		Log:      slog.New(slog.NewTextHandler(&log, nil)),
	}
	status, _, body := ask(t, func(w http.ResponseWriter, _ *http.Request) { broken.Gone(w) })
	if status != http.StatusInternalServerError || strings.Contains(body, "private") || !strings.Contains(log.String(), "private") {
		t.Errorf("answered %d %q, and logged %q", status, body, &log)
	}
}

func TestADownloadsNameIsOneFile(t *testing.T) {
	_, header, _ := ask(t, func(w http.ResponseWriter, _ *http.Request) { page.AsDownload(w, "../a\\b\u202e\n\x00.exe") })
	if got := header.Get("Content-Disposition"); got != `attachment; filename=.._a_b___.exe` {
		t.Errorf("got %s", got)
	}
}
