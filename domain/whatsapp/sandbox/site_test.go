package sandbox_test

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/store"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain/whatsapp/sandbox"
)

func (r *rig) proxied() *http.Client {
	address, ca, err := r.srv.Proxy()
	r.ok(err)
	proxy, err := url.Parse(address)
	r.ok(err)
	roots := x509.NewCertPool()
	r.equal("CA", roots.AppendCertsFromPEM(ca), true)
	return &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy), TLSClientConfig: &tls.Config{RootCAs: roots}}}
}

func TestThroughProxy(t *testing.T) {
	r := newRig(t, sandbox.Options{})
	r.newClient()
	web := r.proxied()
	r.cli.SetPreLoginHTTPClient(web)
	r.cli.SetWebsocketHTTPClient(web)
	r.cli.SetMediaHTTPClient(web)
	r.ok(r.cli.Connect())
	r.ok(r.srv.PairQR("Scan this: " + next[*events.QR](r).Codes[0] + "\n"))
	r.settled()
	next[*events.HistorySync](r)
	version, err := whatsmeow.GetLatestVersion(t.Context(), web)
	r.ok(err)
	r.equal("newer version", store.GetWAVersion().LessThan(*version), true)
}

func TestReachesNothingElse(t *testing.T) {
	r := &rig{T: t}
	var err error
	r.srv, err = sandbox.Start(sandbox.Options{})
	r.ok(err)
	defer r.srv.Close()
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another server was reached") }))
	defer other.Close()
	for _, web := range []*http.Client{r.srv.HTTPClient(), r.proxied()} {
		for _, scheme := range []string{"http://", "https://"} {
			if resp, err := web.Get(scheme + other.Listener.Addr().String()); err == nil {
				resp.Body.Close()
				r.equal("the proxy's refusal", resp.StatusCode, http.StatusMethodNotAllowed)
			}
		}
	}
	r.equal("refusals noted", len(r.srv.Status().Problems), 3)

	r.srv.Close()
	_, _, err = r.srv.Proxy()
	r.equal("proxy after Close", errors.Is(err, net.ErrClosed), true)
}

func TestBadInputIsRefused(t *testing.T) {
	r := newRig(t, sandbox.Options{})
	for name, line := range map[string]sandbox.Line{
		"number":         {Contact: &sandbox.Contact{Phone: "Ana"}},
		"addressing":     {Contact: &sandbox.Contact{Phone: ana, Addressing: "email"}},
		"group ID":       {Group: &sandbox.Group{ID: "team"}},
		"channel ID":     {Channel: &sandbox.Channel{ID: team}},
		"change's group": {Change: &sandbox.GroupChange{Group: ana, Kind: sandbox.LeaveGroup}},
		"change's kind":  {Change: &sandbox.GroupChange{Group: team}},
		"nobody to add":  {Change: &sandbox.GroupChange{Group: team, Kind: sandbox.AddMembers}},
		"no content":     {Message: message{Chat: ana}},
		"no sender":      {Message: message{Chat: team, Text: "x"}},
		"media kind":     {Message: message{Chat: ana, Media: &sandbox.Media{Kind: "gif"}}},
		"raw":            {Message: message{Chat: ana, Raw: []byte(`{"nonsense":1}`)}},
	} {
		r.equal(name, r.srv.Seed(line) != nil, true)
	}
	r.equal("messages", r.srv.Status().Messages, 0)
	r.equal("fault", r.srv.Inject(sandbox.Fault{Kind: "flood"}) != nil, true)
	r.equal("QR", r.srv.PairQR("hello") != nil, true)
	r.equal("history with no device", r.srv.PushHistory() != nil, true)
}
