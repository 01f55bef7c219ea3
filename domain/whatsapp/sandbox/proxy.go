package sandbox

import (
	"encoding/pem"
	"io"
	"net"
	"net/http"
)

// Proxy opens a loopback CONNECT proxy whose tunnels all end at this Server, for a client in
// another process. That process needs url as HTTPS_PROXY, caPEM in its SSL_CERT_FILE, and a build
// that trusts RootKey. Further calls return the same proxy.
func (s *Server) Proxy() (url string, caPEM []byte, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return "", nil, net.ErrClosed
	}
	if s.proxy == nil {
		l, err := listen()
		if err != nil {
			return "", nil, err
		}
		s.proxy = serve(l, http.HandlerFunc(s.tunnel))
	}
	return "http://" + s.proxy.Addr, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.site.ca.Raw}), nil
}

func (s *Server) tunnel(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect {
		http.Error(w, "the sandbox's proxy takes only CONNECT", http.StatusMethodNotAllowed)
		return
	}
	inner, err := s.dial(r.Context(), r.Host)
	if err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	defer inner.Close()
	outer, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer outer.Close()
	if _, err := io.WriteString(outer, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	go func() {
		defer inner.Close()
		_, _ = io.Copy(inner, outer)
	}()
	_, _ = io.Copy(outer, inner)
}
