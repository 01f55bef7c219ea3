package oauth_test

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"wamcp/cmd/wamcp/internal/web/access"
	"wamcp/cmd/wamcp/internal/web/oauth"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/store/profile"
)

const (
	issuer   = "https://wa.example.test"
	callback = "https://assistant.example.test/back?kept=1"
	password = "four unrelated words here"
	// The example of RFC 7636, appendix B.
	verifier  = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
	challenge = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
)

// site is the server's routes over a real access.json, with a clock that a test moves, and one registered client.
type site struct {
	*testing.T
	routes http.Handler
	store  *access.Store
	path   string
	now    time.Time
	client reply
}

// reply has the fields of every response that is read here.
type reply struct {
	*httptest.ResponseRecorder `json:"-"`

	Error, Scope string
	Access       string `json:"access_token"`
	Refresh      string `json:"refresh_token"`
	ID           string `json:"client_id"`
	Secret       string `json:"client_secret"`
}

func newSite(t *testing.T, authMethod string) *site {
	p, err := profile.Open(t.TempDir(), "default")
	if err != nil {
		t.Fatal(err)
	}
	s := &site{T: t, path: p.Access(), now: time.Now()}
	now := func() time.Time { return s.now }
	log := slog.New(slog.DiscardHandler)
	s.store = access.NewStore(p, now)
	s.ok(s.store.SetPassword(t.Context(), password))
	pages := page.Renderer{Language: func() (domain.Language, error) { return domain.English, nil }, Log: log}
	mux := http.NewServeMux()
	oauth.New(oauth.Config{Issuer: issuer, Store: s.store, Pages: pages, Command: "wamcp", Now: now, Log: log}).Mount(mux)
	s.routes = page.WithHeaders(mux)
	s.client = s.register(authMethod)
	return s
}

func (s *site) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) equal(what string, got, want any) {
	s.Helper()
	if got != want {
		s.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// do serves a request. headers are pairs of a name and a value.
func (s *site) do(method, address, body string, headers ...string) reply {
	s.Helper()
	request := httptest.NewRequestWithContext(s.Context(), method, address, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	got := reply{ResponseRecorder: httptest.NewRecorder()}
	s.routes.ServeHTTP(got, request)
	if got.Header().Get("Content-Type") == "application/json" {
		s.ok(json.Unmarshal(got.Body.Bytes(), &got))
	}
	return got
}

// form encodes pairs of a name and a value. A later pair replaces an earlier one.
func form(pairs []string, changes ...string) string {
	values := url.Values{}
	pairs = append(pairs, changes...)
	for i := 0; i < len(pairs); i += 2 {
		values.Set(pairs[i], pairs[i+1])
	}
	return values.Encode()
}

func (s *site) register(authMethod string) reply {
	return s.do(http.MethodPost, "/oauth/register", `{"redirect_uris": ["`+callback+`"], "token_endpoint_auth_method": "`+authMethod+`"}`)
}

func (s *site) authorization(changes ...string) string {
	return "/oauth/authorize?" + form([]string{
		"client_id", s.client.ID, "redirect_uri", callback, "response_type", "code", "state", "a b&c", "scope", "send offline_access",
		"code_challenge", challenge, "code_challenge_method", "S256",
	}, changes...)
}

// logIn starts a request, and returns its consent page with the cookie of the owner's login.
func (s *site) logIn(changes ...string) (address, cookie string) {
	address = s.do(http.MethodGet, s.authorization(changes...), "").Header().Get("Location")
	login := s.do(http.MethodPost, address, form(nil, "password", password), "Origin", issuer)
	cookie, _, _ = strings.Cut(login.Header().Get("Set-Cookie"), ";")
	return address, cookie
}

// consent has the owner answer a request, and returns the query with which the browser goes back to the client.
func (s *site) consent(answer string, changes ...string) url.Values {
	s.Helper()
	address, cookie := s.logIn(changes...)
	back, err := url.Parse(s.do(http.MethodPost, address, answer, "Origin", issuer, "Cookie", cookie).Header().Get("Location"))
	s.ok(err)
	return back.Query()
}

func (s *site) code() string { return s.consent("answer=yes&send=yes").Get("code") }

func (s *site) post(path string, pairs []string, changes ...string) reply {
	return s.do(http.MethodPost, path, form(append(pairs, "client_id", s.client.ID, "client_secret", s.client.Secret), changes...))
}

func (s *site) redeem(code string, changes ...string) reply {
	return s.post("/oauth/token", []string{"grant_type", "authorization_code", "code", code, "redirect_uri", callback, "code_verifier", verifier}, changes...)
}

func (s *site) refresh(tokens reply, changes ...string) reply {
	return s.post("/oauth/token", []string{"grant_type", "refresh_token", "refresh_token", tokens.Refresh}, changes...)
}

func (s *site) isValid(tokens reply) bool {
	s.Helper()
	state, err := s.store.Read()
	s.ok(err)
	grant, token := state.ByToken(tokens.Access)
	return grant != nil && s.now.Before(token.Expires)
}

func TestTheCodeFlow(t *testing.T) {
	s := newSite(t, "none")
	s.equal("registration", s.client.Code, http.StatusCreated)
	back := s.consent("answer=yes&send=yes")
	s.equal("what comes with the code", back.Get("kept")+", "+back.Get("state")+", "+back.Get("iss"), "1, a b&c, "+issuer)
	tokens := s.redeem(back.Get("code"))
	s.equal("the scope", tokens.Scope, "read send")
	s.equal("the token is valid", s.isValid(tokens), true)
	s.equal("caching", tokens.Header().Get("Cache-Control"), "no-store")
	stored, err := os.ReadFile(s.path)
	s.ok(err)
	for _, secret := range []string{back.Get("code"), tokens.Access, tokens.Refresh[:20], tokens.Refresh[30:]} {
		s.equal("a secret is stored", strings.Contains(string(stored), secret), false)
	}

	back = s.consent("answer=no")
	s.equal("a no", back.Get("error")+back.Get("code")+", "+back.Get("state")+", "+back.Get("iss"), "access_denied, a b&c, "+issuer)
}

func TestAScopeIsNeverWiderThanAskedAndAllowed(t *testing.T) {
	s := newSite(t, "none")
	s.equal("not asked", s.redeem(s.consent("answer=yes&send=yes", "scope", "read").Get("code")).Scope, "read")
	reader := s.redeem(s.consent("answer=yes").Get("code"))
	s.equal("not allowed", reader.Scope, "read")
	s.equal("widened at a refresh", s.refresh(reader, "scope", "send").Error, "invalid_scope")
	narrowed := s.refresh(s.redeem(s.code()), "scope", "read")
	s.equal("narrowed at a refresh", narrowed.Scope, "read")
	s.equal("the refresh after that", s.refresh(narrowed).Scope, "read send")
}

func TestConsentNeedsALoginToThatRequest(t *testing.T) {
	s := newSite(t, "none")
	address, cookie := s.logIn()
	_, otherCookie := s.logIn()
	s.equal("another request's login", s.do(http.MethodPost, address, "answer=yes", "Origin", issuer, "Cookie", otherCookie).Code, http.StatusForbidden)
	s.equal("no Origin", s.do(http.MethodPost, address, "answer=yes", "Cookie", cookie).Code, http.StatusForbidden)
	for _, cookie := range []string{"", cookie} {
		policy := s.do(http.MethodGet, address, "", "Cookie", cookie).Header().Get("Content-Security-Policy")
		s.equal("the form may lead to the client", strings.Contains(policy, "form-action"), false)
		s.equal("framing is refused", strings.Contains(policy, "frame-ancestors 'none'"), true)
	}
	s.now = s.now.Add(10 * time.Minute)
	s.equal("an expired request", s.do(http.MethodGet, address, "", "Cookie", cookie).Code, http.StatusNotFound)
}

func TestABadAuthorizationRequestIsRefusedWithoutARedirect(t *testing.T) {
	s := newSite(t, "none")
	for _, test := range []struct{ name, value, want string }{
		{"client_id", "unknown", "invalid_client"},
		{"redirect_uri", "", "invalid_request"},
		{"redirect_uri", "https://other.example.test/back?kept=1", "invalid_request"},
		{"response_type", "", "invalid_request"},
		{"response_type", "token", "unauthorized_client"},
		{"code_challenge", "short", "invalid_request"},
		{"code_challenge_method", "plain", "invalid_request"},
		{"resource", "https://other.example.test/mcp", "invalid_target"},
	} {
		address := s.authorization(test.name, test.value)
		got := s.do(http.MethodGet, address, "")
		s.equal(test.name, got.Error+got.Header().Get("Location"), test.want)
		shown := s.do(http.MethodGet, address, "", "Accept", "text/html")
		s.equal("its page", shown.Code == got.Code && strings.Contains(shown.Body.String(), "<small>"+test.want), true)
	}
}

func TestACodeWorksOnceAndOnlyWithItsVerifier(t *testing.T) {
	s := newSite(t, "none")
	code := s.code()
	for _, test := range []struct{ name, value, want string }{
		{"code_verifier", challenge, "invalid_grant"},
		{"code_verifier", "", "invalid_request"},
		{"code", "", "invalid_request"},
		{"redirect_uri", callback + "2", "invalid_grant"},
		{"client_id", s.register("none").ID, "invalid_grant"},
		{"client_id", "", "invalid_request"},
		{"resource", "https://other.example.test/mcp", "invalid_target"},
		{"grant_type", "", "invalid_request"},
		{"grant_type", "client_credentials", "unsupported_grant_type"},
		{"padding", strings.Repeat("x", 20_000), "invalid_request"},
	} {
		got := s.redeem(code, test.name, test.value)
		s.equal(test.name, got.Error+got.Access, test.want)
		s.equal("its status", got.Code, http.StatusBadRequest)
	}
	tokens := s.redeem(code)
	s.redeem(code, "code_verifier", challenge)
	s.equal("valid after a reuse without the verifier", s.isValid(tokens), true)
	s.equal("a reuse", s.redeem(code).Error, "invalid_grant")
	s.equal("valid after that", s.isValid(tokens), false)
}

func TestRefreshTokensRotateAndAReuseRevokesTheGrant(t *testing.T) {
	s := newSite(t, "none")
	first, unrelated := s.redeem(s.code()), s.redeem(s.code())
	s.equal("another client", s.refresh(first, "client_id", s.register("none").ID).Error, "invalid_grant")
	second := s.refresh(first)
	third := s.refresh(second)
	s.equal("the last two tokens are valid", [3]bool{s.isValid(first), s.isValid(second), s.isValid(third)}, [3]bool{false, true, true})
	s.equal("a reuse", s.refresh(first).Error, "invalid_grant")
	s.equal("the latest refresh token after that", s.refresh(third).Error, "invalid_grant")
	s.equal("only the other grant is valid", [2]bool{s.isValid(third), s.isValid(unrelated)}, [2]bool{false, true})
}

func TestCodesAndTokensExpire(t *testing.T) {
	s := newSite(t, "none")
	tokens, code := s.redeem(s.code()), s.code()
	s.now = s.now.Add(2 * time.Minute)
	s.equal("a code after two minutes", s.redeem(code).Error, "invalid_grant")
	s.now = s.now.Add(58 * time.Minute)
	s.equal("a token is valid after an hour", s.isValid(tokens), false)
	for range 2 {
		s.now = s.now.Add(29 * 24 * time.Hour)
		tokens = s.refresh(tokens)
		s.equal("a refresh after 29 days", tokens.Error, "")
	}
	s.now = s.now.Add(30 * 24 * time.Hour)
	s.equal("a refresh after 30 days", s.refresh(tokens).Error, "invalid_grant")
}

func TestAClientRevokesItsOwnGrantByEitherToken(t *testing.T) {
	s := newSite(t, "none")
	revoke := func(token string, changes ...string) reply {
		return s.post("/oauth/revoke", []string{"token", token}, changes...)
	}
	byAccess, byRefresh := s.redeem(s.code()), s.redeem(s.code())
	s.equal("no token", revoke("").Error, "invalid_request")
	s.equal("an unknown token", revoke("unknown").Code, http.StatusOK)
	s.equal("another client's token", revoke(byAccess.Access, "client_id", s.register("none").ID).Code, http.StatusOK)
	revoke(byRefresh.Refresh)
	s.equal("what is valid", [2]bool{s.isValid(byAccess), s.isValid(byRefresh)}, [2]bool{true, false})
	revoke(byAccess.Access)
	s.equal("a refresh after its access token is revoked", s.refresh(byAccess).Error, "invalid_grant")
}

func TestAConfidentialClientGivesItsSecretInOneWay(t *testing.T) {
	s := newSite(t, "client_secret_basic")
	tokens := s.redeem(s.code())
	for _, test := range []struct{ inForm, inHeader, want string }{
		{"", "", "invalid_client"},
		{"wrong", "", "invalid_client"},
		{"", "wrong", "invalid_client"},
		{"", "%zz", "invalid_client"},
		{s.client.Secret, s.client.Secret, "invalid_request"},
		{"", s.client.Secret, "accepted"},
	} {
		var header []string
		if test.inHeader != "" {
			header = []string{"Authorization", "Basic " + base64.StdEncoding.EncodeToString([]byte(s.client.ID+":"+test.inHeader))}
		}
		body := form(nil, "grant_type", "refresh_token", "refresh_token", tokens.Refresh, "client_id", s.client.ID, "client_secret", test.inForm)
		got := s.do(http.MethodPost, "/oauth/token", body, header...)
		s.equal("the outcome", cmp.Or(got.Error, "accepted"), test.want)
		s.equal("the status is 401", got.Code == http.StatusUnauthorized, test.want == "invalid_client")
		s.equal("a challenge", got.Header().Get("WWW-Authenticate") != "", test.want == "invalid_client" && test.inHeader != "")
	}
	badID := "Basic " + base64.StdEncoding.EncodeToString([]byte("%zz:secret"))
	s.equal("a badly escaped ID", s.do(http.MethodPost, "/oauth/revoke", "token=any", "Authorization", badID).Error, "invalid_client")
}

func TestTheLastOfARepeatedParameterCountsButEveryResource(t *testing.T) {
	s := newSite(t, "none")
	s.equal("a client", s.do(http.MethodGet, s.authorization()+"&client_id=unknown", "").Error, "invalid_client")
	address := s.authorization("resource", "https://other.example.test") + "&resource=" + issuer
	s.equal("a resource", s.do(http.MethodGet, address, "").Error, "invalid_target")
}

func TestTheMetadataHasNoEmptyField(t *testing.T) {
	s := newSite(t, "none")
	var fields map[string]json.RawMessage
	s.ok(json.Unmarshal(s.do(http.MethodGet, "/.well-known/oauth-authorization-server", "").Body.Bytes(), &fields))
	s.equal("the number of fields", len(fields), 13)
	s.equal("jwks_uri", string(fields["jwks_uri"]), "")
}

func TestADamagedStoreTellsAClientNothing(t *testing.T) {
	s := newSite(t, "none")
	s.ok(os.WriteFile(s.path, []byte("{"), 0o600))
	for _, got := range []reply{s.redeem("code"), s.register("none"), s.do(http.MethodGet, s.authorization(), "")} {
		s.equal("the status", got.Code, http.StatusInternalServerError)
		s.equal("the body", strings.TrimSpace(got.Body.String()), `{"error":"server_error"}`)
	}
}
