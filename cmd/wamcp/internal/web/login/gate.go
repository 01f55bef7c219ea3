// Package login puts pages behind the owner's password, and holds the frame of the pages served over HTTP.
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
	"wamcp/domain/account"
)

const (
	cookieName = "wamcp_login"
	loginLife  = 10 * time.Minute
	// After freeGuesses wrong passwords there is one try in each guessInterval.
	freeGuesses   = 5
	guessInterval = time.Minute
	maxForm       = 8 << 10
)

//go:embed login.html
var loginHTML string

var loginPage = NewPage(loginHTML)

// Gate asks for the owner's password. A login opens one page and no other, so that an assistant
// which can drive the owner's browser finds no session there to approve its own requests with.
type Gate struct {
	account *account.Account
	store   *access.Store

	mu sync.Mutex // one guess at a time, since each takes 19 MiB
	// guesses is shared by all callers: behind a proxy they have one address.
	guesses *rate.Limiter
}

// NewGate returns a gate with its own count of wrong passwords.
func NewGate(a *account.Account, store *access.Store) *Gate {
	return &Gate{account: a, store: store, guesses: rate.NewLimiter(rate.Every(guessInterval), freeGuesses)}
}

// Admits reports whether the owner has logged in to the page in whose folder r lies. If not, it has answered r.
// The server must already have refused foreign origins.
func (g *Gate) Admits(w http.ResponseWriter, r *http.Request) bool {
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	posted := r.Method == http.MethodPost
	if posted && r.Header.Get("Origin") == "" {
		http.Error(w, "this page answers only to its own form", http.StatusForbidden)
		return false
	}
	state, err := g.store.Read()
	if err != nil {
		Fail(w, g.account, err)
		return false
	}
	page, _ := path.Split(r.URL.Path)
	cookie, err := r.Cookie(cookieName)
	switch password := r.PostFormValue("password"); {
	case state.Password == nil:
		loginPage.Show(w, g.account, http.StatusForbidden, "unset")
	case password != "":
		g.logIn(w, r, state, page, password)
	case err == nil && state.Signed("login "+page, cookie.Value, g.account.Now()):
		return true
	case posted:
		loginPage.Show(w, g.account, http.StatusForbidden, "expired")
	default:
		loginPage.Show(w, g.account, http.StatusOK, "")
	}
	return false
}

func (g *Gate) logIn(w http.ResponseWriter, r *http.Request, state *access.State, page, password string) {
	switch right, limited := g.guess(state.Password, password); {
	case limited:
		w.Header().Set("Retry-After", "60")
		loginPage.Show(w, g.account, http.StatusTooManyRequests, "limited")
	case !right:
		g.account.Log.Warn("a wrong password was given on the login page")
		loginPage.Show(w, g.account, http.StatusForbidden, "wrong")
	default:
		http.SetCookie(w, &http.Cookie{
			Name: cookieName, Value: state.Sign("login "+page, g.account.Now().Add(loginLife)), Path: page, MaxAge: int(loginLife.Seconds()),
			HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: strings.HasPrefix(r.Header.Get("Origin"), "https:"),
		})
		http.Redirect(w, r, page, http.StatusSeeOther)
	}
}

func (g *Gate) guess(password *access.Password, text string) (right, limited bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.guesses.TokensAt(g.account.Now()) < 1 {
		return false, true
	}
	if right = password.Matches(text); !right {
		g.guesses.AllowN(g.account.Now(), 1)
	}
	return right, false
}
