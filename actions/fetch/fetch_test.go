package fetch

import (
	"compress/gzip"
	"context"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"wamcp/domain"
)

// No address in this file is ever dialled: the injected dialer notes it, and connects to the test's own server.
const public = "93.184.215.14"

type web struct {
	Client
	mu sync.Mutex
	// answers are what each lookup of a name gives in turn. The last one repeats.
	answers []string
	dialled []string
}

func newWeb(t *testing.T, answers ...string) *web {
	routes := http.NewServeMux()
	routes.HandleFunc("/nota.pdf", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "conteúdo", r.Referer()) })
	routes.HandleFunc("/named", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename*=UTF-8''or%C3%A7amento.pdf`)
	})
	routes.HandleFunc("/go", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.FormValue("to"), http.StatusFound) })
	routes.HandleFunc("/loop", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/loop", http.StatusFound) })
	routes.HandleFunc("/large", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.Repeat("x", 101)) })
	routes.HandleFunc("/short", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "50") })
	routes.HandleFunc("/packed", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		defer packed.Close()
		fmt.Fprint(packed, strings.Repeat("x", 10_000))
	})
	routes.HandleFunc("/stalled", func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	server := httptest.NewTLSServer(routes)
	t.Cleanup(server.Close)

	w := &web{answers: answers}
	w.Timeout, w.Roots = time.Minute, x509.NewCertPool()
	w.Roots.AddCert(server.Certificate())
	w.Resolve = func(_ context.Context, _, host string) (ips []netip.Addr, _ error) {
		if ip, err := netip.ParseAddr(host); err == nil {
			return []netip.Addr{ip}, nil
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		for ip := range strings.FieldsSeq(w.answers[0]) {
			ips = append(ips, netip.MustParseAddr(ip))
		}
		w.answers = w.answers[min(1, len(w.answers)-1):]
		return ips, nil
	}
	w.Dial = func(_ context.Context, _, address string) (net.Conn, error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.dialled = append(w.dialled, address)
		return net.Dial("tcp", server.Listener.Addr().String())
	}
	return w
}

func (w *web) refuses(t *testing.T, address string, code domain.Code, dials int) {
	t.Helper()
	_, err := w.Get(t.Context(), address, 100, io.Discard)
	w.mu.Lock()
	defer w.mu.Unlock()
	if !domain.HasCode(err, code) || len(w.dialled) != dials {
		t.Errorf("%s at %v: got %v after dialling %v; want %s after %d", address, w.answers, err, w.dialled, code, dials)
	}
	w.dialled = nil
}

func TestAPublicFileComesWithItsName(t *testing.T) {
	t.Parallel()
	w := newWeb(t, "::ffff:"+public)
	for path, want := range map[string]string{"/go?to=/nota.pdf": "nota.pdf: conteúdo", "/named": "orçamento.pdf: "} {
		var content strings.Builder
		name, err := w.Get(t.Context(), "https://example.com"+path, 100, &content)
		if got := name + ": " + content.String(); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", path, got, err, want)
		}
	}
	if w.dialled[0] != public+":443" {
		t.Errorf("dialled %s, and not the address that was checked", w.dialled[0])
	}
}

func TestPrivateAddressesAreNeverDialled(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	for ip := range strings.FieldsSeq(`127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.9 192.168.0.9 169.254.7.7 100.64.0.9 224.0.0.9
		::1 :: fe80::9 fd00::9 ::ffff:10.1.2.3 64:ff9b::a01:203 2002:a01:203::`) {
		direct := "https://" + net.JoinHostPort(ip, "443") + "/nota.pdf"
		w.answers = []string{public}
		w.refuses(t, direct, domain.Forbidden, 0)
		w.refuses(t, "https://example.com/go?to="+direct, domain.Forbidden, 1)
		w.answers = []string{public + " " + ip}
		w.refuses(t, "https://example.com/nota.pdf", domain.Forbidden, 0)
	}
}

func TestANameThatTurnsPrivateIsRefused(t *testing.T) {
	t.Parallel()
	newWeb(t, public, "127.0.0.1").refuses(t, "https://example.com/go?to=/nota.pdf", domain.Forbidden, 1)
}

func TestLimits(t *testing.T) {
	t.Parallel()
	w := newWeb(t, public)
	w.refuses(t, "http://example.com/nota.pdf", domain.Forbidden, 0)
	w.refuses(t, "https://ana:senha@example.com/nota.pdf", domain.Forbidden, 0)
	w.refuses(t, "https://example.com/go?to=http://example.com/nota.pdf", domain.Forbidden, 1)
	w.refuses(t, "https://example.com/loop", domain.MediaUnavailable, 1+maxRedirects)
	w.refuses(t, "https://example.com/missing", domain.MediaUnavailable, 1)
	w.refuses(t, "https://example.com/short", domain.MediaUnavailable, 1)
	w.refuses(t, "https://example.com/large", domain.TooLarge, 1)
	w.refuses(t, "https://example.com/packed", domain.TooLarge, 1)
	w.Timeout = 200 * time.Millisecond
	if _, err := w.Get(t.Context(), "https://example.com/stalled", 100, io.Discard); err == nil || !strings.Contains(err.Error(), "in time") {
		t.Errorf("a stalled download: got %v", err)
	}
}
