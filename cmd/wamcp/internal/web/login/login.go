// Package login puts pages behind the owner's password.
package login

import (
	_ "embed"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"wamcp/cmd/wamcp/internal/web/access"
	"wamcp/cmd/wamcp/internal/web/page"
)

const (
	cookieName = "wamcp_login"
	loginLife  = 10 * time.Minute
	// After freeGuesses wrong passwords there is one try in each guessInterval.
	freeGuesses   = 5
	guessInterval = time.Minute
	maxForm       = 8 << 10
)

// loginPage takes why the owner is asked: "unset", "expired", "wrong", "limited", or "" for the first time.
//
//go:embed login.html
var loginPage page.Template

// Guard asks for the owner's password. A login opens one page and no other, so that an assistant
// which can drive the owner's browser finds no session there to approve its own requests with.
type Guard struct {
	store *access.Store
	pages page.Renderer
	now   func() time.Time

	mu sync.Mutex // one guess at a time, since each takes 19 MiB
	// guesses is shared by all callers: behind a proxy they have one address.
	guesses *rate.Limiter
}

// NewGuard returns a guard with its own count of wrong passwords.
func NewGuard(store *access.Store, pages page.Renderer, now func() time.Time) *Guard {
	return &Guard{store: store, pages: pages, now: now, guesses: rate.NewLimiter(rate.Every(guessInterval), freeGuesses)}
}

// Admits reports whether the owner has logged in to the folder of r's path. If not, it has answered r.
// The server must already have refused other origins.
func (g *Guard) Admits(w http.ResponseWriter, r *http.Request) bool {
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	posted := r.Method == http.MethodPost
	if posted && r.Header.Get("Origin") == "" {
		http.Error(w, "this page answers only to its own form", http.StatusForbidden)
		return false
	}
	state, err := g.store.Read()
	if err != nil {
		g.pages.Fail(w, err)
		return false
	}
	folder, _ := path.Split(r.URL.Path)
	cookie, err := r.Cookie(cookieName)
	switch password := r.PostFormValue("password"); {
	case state.Password == nil:
		g.pages.Show(w, http.StatusForbidden, loginPage, "unset")
	case password != "":
		g.logIn(w, r, state, folder, password)
	case err == nil && state.Verify("login "+folder, cookie.Value, g.now()):
		return true
	case posted:
		g.pages.Show(w, http.StatusForbidden, loginPage, "expired")
	default:
		g.pages.Show(w, http.StatusOK, loginPage, "")
	}
	return false
}

func (g *Guard) logIn(w http.ResponseWriter, r *http.Request, state *access.State, folder, password string) {
	switch correct, limited := g.check(state.Password, password); {
	case limited:
		w.Header().Set("Retry-After", "60")
		g.pages.Show(w, http.StatusTooManyRequests, loginPage, "limited")
	case !correct:
		g.pages.Log.Warn("a wrong password was given on the login page")
		g.pages.Show(w, http.StatusForbidden, loginPage, "wrong")
	default:
		http.SetCookie(w, &http.Cookie{
			Name: cookieName, Value: state.Sign("login "+folder, g.now().Add(loginLife)), Path: folder, MaxAge: int(loginLife.Seconds()),
			HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: strings.HasPrefix(r.Header.Get("Origin"), "https:"),
		})
		http.Redirect(w, r, folder, http.StatusSeeOther)
	}
}

// check counts only wrong guesses against the limit.
func (g *Guard) check(password *access.Password, guess string) (correct, limited bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.guesses.TokensAt(g.now()) < 1 {
		return false, true
	}
	if password.Matches(guess) {
		return true, false
	}
	g.guesses.AllowN(g.now(), 1)
	return false, false
}
