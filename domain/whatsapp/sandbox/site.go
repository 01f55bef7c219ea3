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
	"math/big"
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

// site is the HTTPS server behind both names.
type site struct {
	server *http.Server
	ca     *x509.Certificate
}

// HTTPClient returns a client that reaches this Server under WhatsApp's names, and nothing else.
// It uses neither DNS nor a proxy. Give it to whatsmeow as all three of its HTTP clients.
func (s *Server) HTTPClient() *http.Client {
	roots := x509.NewCertPool()
	roots.AddCert(s.site.ca)
	return &http.Client{Transport: &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: roots},
		DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
			return s.dial(ctx, address)
		},
	}}
}

// dial is the only way out of HTTPClient and Proxy.
func (s *Server) dial(ctx context.Context, address string) (net.Conn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed { // the port may be somebody else's by now
		return nil, net.ErrClosed
	}
	if address != chatHost+":443" && address != mediaHost+":443" {
		s.problem("refused a connection to %s", address)
		return nil, fmt.Errorf("%s is outside the sandbox", address)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", s.site.server.Addr)
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+chatHost+"/ws/chat", s.serveSocket)
	mux.HandleFunc("GET "+chatHost+"/{$}", s.serveVersion)
	mux.HandleFunc("GET "+mediaHost+"/blob/{name}", s.serveDownload)
	mux.HandleFunc("POST "+mediaHost+"/mms/{kind}/{hash}", s.serveUpload)
	mux.HandleFunc("DELETE "+mediaHost+"/mms/{kind}/{hash}", s.serveDelete)
	return mux
}

func openSite(h http.Handler) (*site, error) {
	l, err := listen()
	if err != nil {
		return nil, err
	}
	ca, cert := newCertificates()
	return &site{ca: ca, server: serve(tls.NewListener(l, &tls.Config{Certificates: []tls.Certificate{cert}}), h)}, nil
}

func listen() (net.Listener, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("open a loopback port for the sandbox: %w", err)
	}
	return l, nil
}

// serve logs nothing, since clients that hang up in the middle of a handshake are routine here.
func serve(l net.Listener, h http.Handler) *http.Server {
	srv := &http.Server{Addr: l.Addr().String(), Handler: h, ReadHeaderTimeout: 30 * time.Second, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = srv.Serve(l) }()
	return srv
}

// newCertificates makes a CA whose key is thrown away after one signature.
func newCertificates() (*x509.Certificate, tls.Certificate) {
	caKey := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	siteKey := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	from, until := time.Now().AddDate(0, 0, -1), time.Now().AddDate(1, 0, 0)
	ca := &x509.Certificate{
		SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "wamcp sandbox"},
		NotBefore: from, NotAfter: until,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	ca = must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, ca, ca, caKey.Public(), caKey))))
	siteDER := must(x509.CreateCertificate(rand.Reader, &x509.Certificate{
		SerialNumber: big.NewInt(2), DNSNames: []string{chatHost, mediaHost},
		NotBefore: from, NotAfter: until, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, ca, siteKey.Public(), caKey))
	return ca, tls.Certificate{Certificate: [][]byte{siteDER}, PrivateKey: siteKey}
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
