package local

import (
	"net/http"
	"time"

	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/domain"
	"wamcp/domain/text"
	"wamcp/exports/wording"
)

// Request is a request of the owner's. Its context has the snapshot of the owner's policy.
type Request struct {
	*http.Request
	W http.ResponseWriter
	// Language and Zone are the defaults while the settings cannot be read. The services then fail by themselves.
	Language domain.Language
	Zone     *time.Location
	Voice    remedy.Voice
	Words    wording.Words
	Now      time.Time

	site *Site
	// visit is nil for somebody who has not been let in.
	visit *visit
}

func (s *Site) newRequest(w http.ResponseWriter, r *http.Request) *Request {
	request := &Request{Request: r, W: w, Language: domain.Portuguese, Zone: time.Local, site: s, visit: s.visits.find(r, s.cfg.Now())}
	if ctx, err := s.cfg.Policies.Begin(r.Context()); err == nil {
		request.Request = r.WithContext(ctx)
		if rules, err := s.cfg.Policies.For(ctx); err == nil {
			request.Language, request.Zone = rules.Language, rules.Zone
		}
	}
	request.Voice = remedy.Voice{Page: true, Language: request.Language}
	request.Words = wording.In(request.Language)
	request.Now = s.cfg.Now().In(request.Zone)
	return request
}

// T words a message in the owner's language.
func (r *Request) T(message text.Message, args ...any) string {
	return text.T(r.Language, message, args...)
}

// Redirect sends the browser to another screen. So it does when a live part of a screen is refreshed.
func (r *Request) Redirect(screen string) {
	if isRefresh(r.Request) {
		r.W.Header().Set("Wamcp-Next", screen)
		r.W.WriteHeader(http.StatusNoContent)
		return
	}
	r.W.Header().Set("Location", screen)
	r.W.WriteHeader(http.StatusSeeOther)
}

// When words a moment as people say it: "hoje, 14:05", "ontem, 09:12", or with its date.
func (r *Request) When(t time.Time) string {
	t = t.In(r.Zone)
	switch t.Format(time.DateOnly) {
	case r.Now.Format(time.DateOnly):
		return r.T("today, %s ## a time", r.Words.Clock(t))
	case r.Now.AddDate(0, 0, -1).Format(time.DateOnly):
		return r.T("yesterday, %s ## a time", r.Words.Clock(t))
	}
	return r.Words.Date(t) + ", " + r.Words.Clock(t)
}
