package hosts

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// OnlyWhatsApp returns the address of a proxy that hands WhatsApp's tunnels to the sandbox's proxy and refuses
// the rest. A host shares HTTPS_PROXY with wamcp, and the sandbox would count its requests as wamcp's mistakes.
func OnlyWhatsApp(tb testing.TB, sandboxProxy string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || !strings.Contains(r.Host, ".whatsapp.") {
			http.Error(w, "there is no network", http.StatusForbidden)
			return
		}
		inner, err := net.Dial("tcp", strings.TrimPrefix(sandboxProxy, "http://"))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		defer inner.Close()
		outer, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer outer.Close()
		// Either end's closing ends the tunnel, and is no fault.
		go func() {
			defer inner.Close()
			_ = r.Write(inner)
			_, _ = io.Copy(inner, outer)
		}()
		_, _ = io.Copy(outer, inner)
	}))
	tb.Cleanup(server.Close)
	return server.URL
}
