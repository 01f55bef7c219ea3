package tests

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	publicURL     = "https://wa.example.test"
	ownerPassword = "maçã cadeira trovão azul"
)

// site is a running `serve --http`, and a browser for it that keeps cookies and follows no redirect.
type site struct {
	*process
	// listening is the host and port on loopback, and base is the origin that clients use.
	listening, base string
	browser         *http.Client
}

func (w *world) serveHTTP(flags ...string) *site {
	w.Helper()
	s := &site{process: w.start(append([]string{"serve", "--http", "0"}, flags...)...)}
	s.base = strings.TrimSuffix(s.line(), "/mcp")
	s.listening = strings.TrimPrefix(s.base, "http://")
	s.newBrowser()
	return s
}

// servePublic starts a server that has OAuth and the owner's password.
func (w *world) servePublic(origin string, flags ...string) *site {
	w.Helper()
	w.equal("setting the password", w.setPassword(ownerPassword+"\n").status, 0)
	s := w.serveHTTP(append(flags, "--public-url", origin)...)
	s.base = origin
	return s
}

func (w *world) setPassword(input string) outcome {
	w.Helper()
	p := w.start("access", "password")
	_, err := io.WriteString(p.stdin, input)
	w.ok(err)
	return p.finish()
}

func (w *world) ownerToken() string { return strings.TrimSpace(w.run("access", "token")) }

func (s *site) newBrowser() {
	jar, err := cookiejar.New(nil)
	s.w.ok(err)
	s.browser = &http.Client{
		Transport: proxy{site: s}, Jar: jar, Timeout: patience,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// proxy is the owner's reverse proxy: whatever the address, a request goes to the site's port, with its Host kept.
type proxy struct {
	site  *site
	token string
}

var direct = &http.Transport{DisableKeepAlives: true}

func (p proxy) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.URL.Scheme, r.URL.Host = "http", p.site.listening
	if p.token != "" {
		r.Header.Set("Authorization", "Bearer "+p.token)
	}
	return direct.RoundTrip(r)
}

// reply is a whole HTTP response.
type reply struct {
	status int
	header http.Header
	body   string
}

// do requests a path or an address. headers are names and values in turn; an empty value is left out.
func (s *site) do(method, address string, body io.Reader, headers ...string) reply {
	s.w.Helper()
	if strings.HasPrefix(address, "/") {
		address = s.base + address
	}
	r, err := http.NewRequestWithContext(s.w.Context(), method, address, body)
	s.w.ok(err)
	for i := 0; i < len(headers); i += 2 {
		if name, value := headers[i], headers[i+1]; name == "Host" {
			r.Host = value
		} else if value != "" {
			r.Header.Set(name, value)
		}
	}
	response, err := s.browser.Do(r)
	s.w.ok(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	s.w.ok(err)
	return reply{response.StatusCode, response.Header, string(text)}
}

func (s *site) get(address string, headers ...string) reply {
	s.w.Helper()
	return s.do(http.MethodGet, address, nil, headers...)
}

func (s *site) post(address string, form url.Values, headers ...string) reply {
	s.w.Helper()
	return s.do(http.MethodPost, address, strings.NewReader(form.Encode()), append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
}

// submit posts the form of one of the site's pages. fields are names and values in turn.
func (s *site) submit(page string, fields ...string) reply {
	s.w.Helper()
	return s.post(page, with(nil, fields...), "Origin", s.base)
}

// with returns a copy of form with fields set, or left out where the value is empty.
func with(form url.Values, fields ...string) url.Values {
	changed, _ := url.ParseQuery(form.Encode()) // it has just been encoded
	for i := 0; i < len(fields); i += 2 {
		if changed.Del(fields[i]); fields[i+1] != "" {
			changed.Set(fields[i], fields[i+1])
		}
	}
	return changed
}

const initialize = `{"jsonrpc": "2.0", "id": 1, "method": "initialize",
	"params": {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}}`

func (s *site) rpc(token, message string, headers ...string) reply {
	s.w.Helper()
	if token != "" {
		headers = append(headers, "Authorization", "Bearer "+token)
	}
	return s.do(http.MethodPost, "/mcp", strings.NewReader(message),
		append(headers, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")...)
}

// admits checks whether a token opens the MCP endpoint.
func (s *site) admits(what, token string, want bool) {
	s.w.Helper()
	answer := s.rpc(token, initialize)
	s.w.equal(what, answer.status, map[bool]int{true: http.StatusOK, false: http.StatusUnauthorized}[want])
	if !want {
		s.w.contains("the challenge for "+what, answer.header.Get("WWW-Authenticate"), "Bearer")
	}
}

// connect returns an MCP client that speaks one version of the protocol.
func (s *site) connect(token, version string, opts *mcp.ClientOptions) *client {
	s.w.Helper()
	transport := &mcp.StreamableClientTransport{Endpoint: s.base + "/mcp", HTTPClient: &http.Client{Transport: proxy{s, token}}, MaxRetries: -1}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, opts).Connect(s.w.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	s.w.ok(err)
	s.w.Cleanup(func() { session.Close() })
	s.w.equal("protocol", session.InitializeResult().ProtocolVersion, version)
	return &client{process: s.process, session: session}
}
