package local

import (
	"context"
	"net"
	"net/http"
	"strings"

	"wamcp/cmd/wamcp/internal/web/page"
)

const (
	// byScript marks a request of the frame's script, which wants JSON for a form and no page for a refusal.
	byScript = "Wamcp-Script"
	// lost is all that somebody who lacks the folder's name gets. It must not lead there.
	lost = "Para abrir a página, abra o wamcp de novo ou peça ao seu assistente.\nTo open the page, start wamcp again or ask your assistant."
)

// guard is in front of every route. Another Host is a site that has rebound its DNS to this address.
// Browsers send an Origin with every POST.
func (s *Site) guard(w http.ResponseWriter, r *http.Request) {
	page.AsApplication(w)
	host := r.Context().Value(http.LocalAddrContextKey).(net.Addr).String()
	origin := r.Header.Get("Origin")
	reads := r.Method == http.MethodGet || r.Method == http.MethodHead
	switch {
	case r.Host != host, origin != "http://"+host && (origin != "" || !reads):
		http.Error(w, lost, http.StatusForbidden)
	case !strings.HasPrefix(r.URL.Path, s.folder):
		http.Error(w, lost, http.StatusNotFound)
	case s.begin():
		defer s.end()
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(s.ctx, cancel)()
		s.routes.ServeHTTP(w, r.WithContext(ctx))
	default:
		http.Error(w, lost, http.StatusServiceUnavailable)
	}
}

// handle adds a route that only a visit may use.
func (s *Site) handle(method, name string, serve func(*Request)) {
	if name == "" {
		name = "{$}"
	}
	s.routes.HandleFunc(method+" "+s.folder+name, func(w http.ResponseWriter, r *http.Request) {
		request := s.newRequest(w, r)
		if request.visit == nil {
			request.refuseVisit()
			return
		}
		serve(request)
	})
}

// Show adds a screen, a part of one, or a file. The name "" is Home. An error is shown as a page, so show must not have written by then.
func (s *Site) Show(name string, show func(*Request) error) {
	s.handle(http.MethodGet, name, func(r *Request) {
		if err := show(r); err != nil {
			r.fail(err)
		}
	})
}
