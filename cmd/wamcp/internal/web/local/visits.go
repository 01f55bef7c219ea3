package local

import (
	"crypto/rand"
	"maps"
	"net/http"
	"sync"
	"time"
)

const (
	cookieName = "wamcp"
	// visitLife is how long a visit lasts after the person last opened a screen or sent a form.
	visitLife = 4 * time.Hour
)

// visit is one browser's stay. Its fields are guarded by the lock of visits.
type visit struct {
	lastSeen time.Time
	// said is for the next screen to show.
	said Done
}

// visits are found by their cookie.
type visits struct {
	mu       sync.Mutex
	byCookie map[string]*visit
}

func (v *visits) start(now time.Time) (cookie string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.byCookie == nil {
		v.byCookie = map[string]*visit{}
	}
	maps.DeleteFunc(v.byCookie, func(_ string, old *visit) bool { return now.Sub(old.lastSeen) > visitLife })
	cookie = rand.Text()
	v.byCookie[cookie] = &visit{lastSeen: now.Round(0)} // the wall clock goes on while the computer sleeps
	return cookie
}

// find returns the request's visit, or nil. A tab that only keeps itself current does not prolong it.
func (v *visits) find(r *http.Request, now time.Time) *visit {
	v.mu.Lock()
	defer v.mu.Unlock()
	// A server on another port can add a cookie of the same name.
	for _, cookie := range r.CookiesNamed(cookieName) {
		found := v.byCookie[cookie.Value]
		if found == nil || now.Sub(found.lastSeen) > visitLife {
			continue
		}
		if !isRefresh(r) {
			found.lastSeen = now.Round(0)
		}
		return found
	}
	return nil
}

func isRefresh(r *http.Request) bool {
	return r.Method == http.MethodGet && r.Header.Get(byScript) != ""
}

// swapSaid replaces what a visit's next screen says, and returns what it was.
func (v *visits) swapSaid(of *visit, said Done) Done {
	v.mu.Lock()
	defer v.mu.Unlock()
	of.said, said = said, of.said
	return said
}

// enter exchanges a ticket for a cookie. A ticket that is spent leads on only a browser that is in already.
func (s *Site) enter(w http.ResponseWriter, r *http.Request) {
	request := s.newRequest(w, r)
	screen, isFresh := s.tabs.redeem(r.URL.Query().Get("ticket"), s.cfg.Now())
	if request.visit == nil && !isFresh {
		request.refuseVisit()
		return
	}
	if request.visit == nil {
		// Strict would keep the cookie from this very redirect, since the browser comes from a file.
		http.SetCookie(w, &http.Cookie{Name: cookieName, Value: s.visits.start(s.cfg.Now()), Path: s.folder, HttpOnly: true, SameSite: http.SameSiteLaxMode})
	}
	http.Redirect(w, r, s.folder+screen, http.StatusSeeOther)
}
