package approval

import (
	"crypto/rand"
	"maps"
	"net/http"
	"sync"
	"time"

	"wamcp/actions"
	"wamcp/cmd/wamcp/internal/admin/question"
	"wamcp/cmd/wamcp/internal/web/opener"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
)

// At most maxTabs tabs are opened in any tabWindow, and one for each action,
// so that a manipulated model cannot flood the screen with them.
const (
	maxTabs   = 5
	tabWindow = time.Minute
)

// Local opens the approval page in the owner's browser, and serves it on loopback. A page's address is its
// secret: it goes to the browser and nowhere else. Nothing listens before the first is opened.
type Local struct {
	page Page
	now  func() time.Time

	mu       sync.Mutex
	server   *http.Server
	bySecret map[string]tab
}

type tab struct {
	action          domain.ActionID
	opened, expires time.Time
	// removeFile deletes the file that leads the browser to the page.
	removeFile func()
}

// NewLocal returns a Local, which the caller must close.
func NewLocal(p Page, now func() time.Time) *Local {
	return &Local{page: p, now: now, bySecret: map[string]tab{}}
}

// Ask has the browser show an action, and reports whether a page for it may be on screen.
func (l *Local) Ask(action actions.Action) bool {
	if !opener.HasScreen() {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.now()
	maps.DeleteFunc(l.bySecret, func(_ string, old tab) bool { return now.Sub(old.expires) > time.Hour })
	recent := 0
	for _, old := range l.bySecret {
		if now.Sub(old.opened) >= tabWindow {
			continue
		}
		if old.action == action.ID {
			return true
		}
		recent++
	}
	if recent >= maxTabs {
		return false
	}
	log := l.page.Renderer.Log
	if l.server == nil {
		mux := http.NewServeMux()
		l.page.Mount(mux, "/{secret}/", actions.Decision{By: question.LocalUser(), How: "on the local page"}, l.find)
		server, err := page.ServeLoopback(mux)
		if err != nil {
			log.Warn("the approval page cannot be served", "error", err)
			return false
		}
		l.server = server
	}
	secret := rand.Text()
	warn := func(err error) { log.Warn("no browser could be opened for approval", "error", err) }
	file, err := opener.Open("http://"+l.server.Addr+"/"+secret+"/", warn)
	if err != nil {
		warn(err)
		return false
	}
	l.bySecret[secret] = tab{action.ID, now, action.ExpiresAt, file.Remove}
	return true
}

// find refuses another Host, which is a site that has rebound its DNS to this address, and another Origin.
// Browsers send an Origin with every POST.
func (l *Local) find(w http.ResponseWriter, r *http.Request) (domain.ActionID, bool) {
	l.mu.Lock()
	host := l.server.Addr
	opened, found := l.bySecret[r.PathValue("secret")]
	l.mu.Unlock()
	origin := r.Header.Get("Origin")
	if r.Host != host || origin != "http://"+host && (origin != "" || r.Method == http.MethodPost) {
		http.Error(w, "this page answers only to itself", http.StatusForbidden)
		return "", false
	}
	if !found {
		http.NotFound(w, r)
	}
	return opened.action, found
}

// Close takes every page down.
func (l *Local) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, opened := range l.bySecret {
		opened.removeFile()
	}
	if l.server != nil {
		l.server.Close()
	}
}
