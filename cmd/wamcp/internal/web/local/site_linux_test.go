package local

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/settings"
)

// rig is a site with one screen and one form, whose clock the test moves.
type rig struct {
	*testing.T
	site    *Site
	client  *http.Client
	folder  string
	elapsed atomic.Int64
	// acts counts the forms that were carried out.
	acts    atomic.Int64
	hasQuit atomic.Bool
}

func newRig(t *testing.T) *rig {
	for _, name := range []string{"HOME", "USERPROFILE", "PATH"} { // on Linux, no browser starts without a PATH
		t.Setenv(name, t.TempDir())
	}
	r := &rig{T: t}
	now := func() time.Time { return time.Now().Add(time.Duration(r.elapsed.Load())) }
	load := func() (settings.Settings, error) {
		return settings.Settings{Language: domain.English, Timezone: "UTC"}, nil
	}
	r.site = New(Config{Policies: policy.NewSource(load, policy.Options{}, now), Now: now, Quit: func() { r.hasQuit.Store(true) }, Log: slog.New(slog.DiscardHandler)})
	r.site.Show("", func(r *Request) error {
		return r.Render(Home, nil, `{{define "title"}}Secret screen{{end}}{{define "body"}}{{Key}}{{end}}`)
	})
	r.site.Act("do", func(request *Request) (Done, error) {
		if request.PostFormValue("word") == "" {
			return Done{}, domain.Errorf(domain.InvalidRequest, "%s", "a word is missing")
		}
		r.acts.Add(1)
		return Done{Next: "./", Says: "It was done."}, nil
	})
	r.ok(r.site.Listen())
	t.Cleanup(r.site.Close)
	r.folder = "http://" + r.site.server.Addr + r.site.folder
	r.client = r.newBrowser()
	return r
}

func (r *rig) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) newBrowser() *http.Client {
	jar, err := cookiejar.New(nil)
	r.ok(err)
	return &http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}
}

// entrance opens a tab, and returns the address in its file.
func (r *rig) entrance() (address, file string) {
	r.Helper()
	file, err := r.site.Open("", func(error) {})
	r.ok(err)
	content, err := os.ReadFile(file)
	r.ok(err)
	return regexp.MustCompile(`http://[^"]+`).FindString(string(content)), file
}

// ask makes a request, with headers given as name, value. It may be used from any goroutine.
func (r *rig) ask(client *http.Client, address string, form url.Values, headers ...string) (status int, body string) {
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	request, _ := http.NewRequest(method, address, strings.NewReader(form.Encode())) // the address is sound
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := client.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body) // a short body fails the test
	return response.StatusCode, string(content)
}

func (r *rig) wants(what string, want int, client *http.Client, address string, form url.Values, headers ...string) (body string) {
	r.Helper()
	status, body := r.ask(client, address, form, headers...)
	if status != want || status != http.StatusOK && strings.Contains(body, "Secret screen") {
		r.Errorf("%s: status %d, want %d: %.2000s", what, status, want, body)
	}
	return body
}

// enter goes in, and returns the key of the screen's form.
func (r *rig) enter() (key string) {
	r.Helper()
	address, _ := r.entrance()
	return regexp.MustCompile(`name="key" value="([^"]+)"`).FindStringSubmatch(r.wants("entering", 200, r.client, address, nil))[1]
}

func (r *rig) origin() string { return "http://" + r.site.server.Addr }

func TestATicketLetsOneBrowserInOnce(t *testing.T) {
	r := newRig(t)
	address, file := r.entrance()
	r.wants("before entering", 401, r.client, r.folder, nil)
	r.wants("a wrong ticket", 401, r.client, address+"A", nil)
	r.wants("no ticket", 401, r.client, r.folder+"enter", nil)
	r.wants("the ticket", 200, r.client, address, nil)
	r.wants("another browser with it", 401, r.newBrowser(), address, nil)
	r.wants("Back to it", 200, r.client, address, nil)
	if _, err := os.Stat(file); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the spent ticket's file: %v", err)
	}

	late, _ := r.entrance()
	r.elapsed.Add(int64(3 * time.Minute))
	r.wants("an old ticket", 401, r.newBrowser(), late, nil)
}

func TestTheCookieGoesOnlyToTheSitesFolder(t *testing.T) {
	r := newRig(t)
	r.enter()
	if cookies := r.client.Jar.Cookies(&url.URL{Scheme: "http", Host: "127.0.0.1:1", Path: "/"}); len(cookies) > 0 {
		t.Errorf("a server on another port gets %v", cookies)
	}
	name := strings.Trim(r.site.folder, "/")
	for _, path := range []string{"/", "/enter", "/page.css", "/" + name[:10] + "/"} {
		if strings.Contains(r.wants(path, 404, r.newBrowser(), r.origin()+path, nil), name) {
			t.Errorf("%s gives the folder's name away", path)
		}
	}
}

func TestForgedRequestsChangeNothing(t *testing.T) {
	r := newRig(t)
	key := r.enter()
	form := url.Values{"key": {key}, "word": {"oi"}}
	r.wants("another Host", 403, r.client, r.folder, nil, "Host", "rebound.example")
	r.wants("a read from another origin", 403, r.client, r.folder, nil, "Origin", "http://127.0.0.1:1")
	for _, origin := range []string{"", "null", "http://127.0.0.1:1", "https://site.example"} {
		r.wants("a form from "+origin, 403, r.client, r.folder+"do", form, "Origin", origin)
	}
	for _, wrong := range []string{"", ".", "A" + key} {
		r.wants("the key "+wrong, 403, r.client, r.folder+"do", url.Values{"key": {wrong}, "word": {"oi"}}, "Origin", r.origin())
	}
	r.wants("no cookie", 401, r.newBrowser(), r.folder+"do", form, "Origin", r.origin())
	r.wants("a form as a link", 404, r.client, r.folder+"do?"+form.Encode(), nil)
	r.wants("a huge form", 400, r.client, r.folder+"do", url.Values{"key": {key}, "word": {strings.Repeat("a", maxForm)}}, "Origin", r.origin())
	if n := r.acts.Load(); n != 0 {
		t.Errorf("%d were carried out", n)
	}
	r.wants("the true form", 200, r.client, r.folder+"do", form, "Origin", r.origin())
}

func TestAFormSentManyTimesIsCarriedOutOnce(t *testing.T) {
	r := newRig(t)
	key := r.enter()
	if body := r.wants("a refusal", 422, r.client, r.folder+"do", url.Values{"key": {key}}, "Origin", r.origin()); !strings.Contains(body, "A word is missing.") {
		t.Errorf("the refusal says %s", body)
	}
	form := url.Values{"key": {key}, "word": {"oi"}}
	var clicks sync.WaitGroup
	for range 8 {
		clicks.Go(func() { r.wants("a click", 200, r.client, r.folder+"do", form, "Origin", r.origin()) })
	}
	clicks.Wait()
	if body := r.wants("after Back", 200, r.client, r.folder+"do", form, "Origin", r.origin()); !strings.Contains(body, "was not done again") {
		t.Errorf("the repeat says %s", body)
	}
	if body := r.wants("a reload", 200, r.client, r.folder, nil); strings.Contains(body, "It was done") {
		t.Error("a reload says it again")
	}
	if n := r.acts.Load(); n != 1 {
		t.Errorf("it was carried out %d times", n)
	}
}

func TestAVisitExpiresThoughItsTabIsOpen(t *testing.T) {
	r := newRig(t)
	key := r.enter()
	r.elapsed.Add(int64(visitLife - time.Minute))
	r.wants("a screen, in time", 200, r.client, r.folder, nil)
	r.elapsed.Add(int64(visitLife - time.Minute))
	r.wants("the tab's refresh", 200, r.client, r.folder+"pulse", nil, byScript, "1")
	r.elapsed.Add(int64(2 * time.Minute))
	form := url.Values{"key": {key}, "word": {"oi"}}
	if body := r.wants("a form, too late", 401, r.client, r.folder+"do", form, "Origin", r.origin()); !strings.Contains(body, "has expired") {
		t.Errorf("it says %s", body)
	}
	r.enter()
	r.wants("the same form, once the page is opened again", 200, r.client, r.folder+"do", form, "Origin", r.origin())
}

func TestASiteIsIdleOnlyWithNoTabAndNoWork(t *testing.T) {
	r := newRig(t)
	r.enter()
	hasEnded := false
	r.site.Go(func(ctx context.Context) {
		<-ctx.Done()
		hasEnded = true
	})
	r.elapsed.Add(int64(time.Hour))
	if idle := r.site.IdleFor(); idle != 0 {
		t.Errorf("with work under way, it is idle for %v", idle)
	}
	r.site.Close()
	r.elapsed.Add(int64(time.Hour))
	if idle := r.site.IdleFor(); !hasEnded || idle < time.Hour {
		t.Errorf("after Close the work has ended: %t, and it is idle for %v", hasEnded, idle)
	}
}

func TestQuittingDuringWorkTakesASecondClick(t *testing.T) {
	r := newRig(t)
	form := url.Values{"key": {r.enter()}}
	r.site.Go(func(ctx context.Context) { <-ctx.Done() })
	for _, what := range []string{"the first click", "one an hour later"} {
		r.elapsed.Add(int64(time.Hour))
		r.wants(what, 422, r.client, r.folder+"quit", form, "Origin", r.origin())
	}
	if r.hasQuit.Load() {
		t.Error("it quit with no warning")
	}
	r.wants("the second click", 200, r.client, r.folder+"quit", form, "Origin", r.origin())
	if !r.hasQuit.Load() {
		t.Error("it did not quit")
	}
}
