package sandbox

import (
	"fmt"
	"net/http"

	"go.mau.fi/whatsmeow/store"
)

// VersionPageDown has the page that names WhatsApp Web's current version answer with HTTP 503.
const VersionPageDown FaultKind = "version_page_down"

// RetireVersion publishes a new version of WhatsApp Web. From then on, every older one is refused.
func (s *Server) RetireVersion() { s.locked(func() { s.retirements++ }) }

// revision is the last part of the current version, which is always ahead of whatsmeow's own.
func (s *Server) revision() uint32 { return store.GetWAVersion()[2] + 1 + s.retirements }

func (s *Server) serveVersion(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.takeFault(VersionPageDown) != nil {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintf(w, `{"client_revision":%d,"sandbox":true}`, s.revision())
}

// refusesVersion sends away a client that announces a retired version.
func (s *Server) refusesVersion(c *conn) bool {
	retired := s.retirements > 0 && c.hello.GetUserAgent().GetAppVersion().GetTertiary() < s.revision()
	if retired {
		c.sendLast(el("failure", attrs{"reason": 405}))
	}
	return retired
}
