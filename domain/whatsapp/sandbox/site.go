package sandbox

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"time"

	"go.mau.fi/whatsmeow/store"
)

// The only two names that the sandbox answers for. The second cannot exist in DNS.
const (
	chatHost  = "web.whatsapp.com"
	mediaHost = "media.sandbox.invalid"
)

// HTTPClient returns a client that reaches this Server under WhatsApp's names, and nothing else.
// It uses neither DNS nor a proxy. Give it to whatsmeow as all three of its HTTP clients.
func (s *Server) HTTPClient() *http.Client {
	roots := x509.NewCertPool()
	roots.AddCert(s.certificate)
	return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DialContext: s.dial}}
}

// dial is the only way out of HTTPClient and Proxy.
func (s *Server) dial(ctx context.Context, _, address string) (net.Conn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed { // the port may be somebody else's by now
		return nil, net.ErrClosed
	}
	if address != chatHost+":443" && address != mediaHost+":443" {
		s.problem("refused a connection to %s", address)
		return nil, fmt.Errorf("%s is outside the sandbox", address)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", s.site.Addr)
}

func (s *Server) openSite() (err error) {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+chatHost+"/ws/chat", s.serveSocket)
	mux.HandleFunc("GET "+chatHost+"/{$}", s.serveVersion)
	mux.HandleFunc("GET "+mediaHost+"/blob/{name}", s.serveDownload)
	mux.HandleFunc("POST "+mediaHost+"/mms/{kind}/{hash}", s.serveUpload)
	mux.HandleFunc("DELETE "+mediaHost+"/mms/{kind}/{hash}", s.serveDelete)
	certificate := newCertificate()
	s.certificate = certificate.Leaf
	s.site, err = serve(mux, &tls.Config{Certificates: []tls.Certificate{certificate}})
	return err
}

// serve listens on a loopback port, with TLS if secure is set.
// It logs nothing, since clients that hang up in the middle of a handshake are routine here.
func serve(h http.Handler, secure *tls.Config) (*http.Server, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("open a loopback port for the sandbox: %w", err)
	}
	if secure != nil {
		l = tls.NewListener(l, secure)
	}
	srv := &http.Server{Addr: l.Addr().String(), Handler: h, ReadHeaderTimeout: 30 * time.Second, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = srv.Serve(l) }()
	return srv, nil
}

// newCertificate is self-signed. It is no CA, so trusting it is good for the sandbox's two names only.
func newCertificate() tls.Certificate {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "wamcp sandbox"}, DNSNames: []string{chatHost, mediaHost},
		NotBefore: time.Now().AddDate(0, 0, -1), NotAfter: time.Now().AddDate(1, 0, 0),
		BasicConstraintsValid: true, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: must(x509.ParseCertificate(der))}
}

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
		if s.proxy, err = serve(http.HandlerFunc(s.tunnel), nil); err != nil {
			return "", nil, err
		}
	}
	return "http://" + s.proxy.Addr, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.certificate.Raw}), nil
}

func (s *Server) tunnel(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect {
		http.Error(w, "the sandbox's proxy takes only CONNECT", http.StatusMethodNotAllowed)
		return
	}
	inner, err := s.dial(r.Context(), "tcp", r.Host)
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
