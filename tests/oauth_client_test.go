package tests

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"
)

const (
	callback = "https://assistant.example.test/callback"
	verifier = "a-code-verifier-of-at-least-forty-three-characters"
)

// connector is an OAuth client of a site.
type connector struct {
	*site
	ID     string `json:"client_id"`
	Secret string `json:"client_secret"`
}

// tokens is an answer of the token endpoint.
type tokens struct {
	Access  string `json:"access_token"`
	Refresh string `json:"refresh_token"`
	Scope   string `json:"scope"`
	Error   string `json:"error"`
}

func (s *site) tryRegister(name, redirect string) reply {
	s.w.Helper()
	metadata := request(`{"client_name": %s, "redirect_uris": [%s], "token_endpoint_auth_method": "none", "logo_uri": "ignored"}`, name, redirect)
	return s.do(http.MethodPost, "/oauth/register", strings.NewReader(metadata), "Content-Type", "application/json")
}

func (s *site) register(name string) connector {
	s.w.Helper()
	answer := s.tryRegister(name, callback)
	s.w.equal("registration", answer.status, http.StatusCreated)
	c := as[connector](s.w, answer.body)
	c.site = s
	return c
}

// authorize starts a valid request, but for the fields given.
func (c connector) authorize(fields ...string) reply {
	c.w.Helper()
	return c.get(c.authorizeURL(fields...))
}

func (c connector) authorizeURL(fields ...string) string {
	challenge := sha256.Sum256([]byte(verifier))
	query := with(nil, "client_id", c.ID, "response_type", "code", "redirect_uri", callback, "state", "a&b", "scope", "read send",
		"resource", c.base+"/mcp", "code_challenge", base64.RawURLEncoding.EncodeToString(challenge[:]), "code_challenge_method", "S256")
	return c.base + "/oauth/authorize?" + with(query, fields...).Encode()
}

// consentPage starts a request and logs in to its page.
func (c connector) consentPage(fields ...string) string {
	c.w.Helper()
	page := c.authorize(fields...).header.Get("Location")
	c.w.contains("where authorization leads", page, c.base+"/oauth/consent/")
	c.w.equal("login", c.submit(page, "password", ownerPassword).status, http.StatusSeeOther)
	return page
}

// answer submits the consent form, and returns what the client is told.
func (c connector) answer(page string, fields ...string) url.Values {
	c.w.Helper()
	to, query, _ := strings.Cut(c.submit(page, fields...).header.Get("Location"), "?")
	told, err := url.ParseQuery(query)
	c.w.ok(err)
	c.w.equal("redirect, state and issuer", fmt.Sprint(to, told["state"], told["iss"]), callback+"[a&b] ["+c.base+"]")
	return told
}

func (c connector) code() string {
	c.w.Helper()
	return c.answer(c.consentPage(), "answer", "yes", "send", "yes").Get("code")
}

func (c connector) token(fields ...string) tokens {
	c.w.Helper()
	answer := c.post("/oauth/token", with(with(nil, "client_id", c.ID, "client_secret", c.Secret, "resource", c.base+"/mcp"), fields...))
	got := as[tokens](c.w, answer.body)
	c.w.equal("success by status and by content", answer.status == http.StatusOK, got.Access != "")
	c.w.equal("caching", answer.header.Get("Cache-Control"), "no-store")
	return got
}

func (c connector) redeem(code string, fields ...string) tokens {
	c.w.Helper()
	return c.token(append([]string{"grant_type", "authorization_code", "code", code, "redirect_uri", callback, "code_verifier", verifier}, fields...)...)
}

func (c connector) refresh(t tokens, fields ...string) tokens {
	c.w.Helper()
	return c.token(append([]string{"grant_type", "refresh_token", "refresh_token", t.Refresh}, fields...)...)
}

var storedTime = regexp.MustCompile(`\d{4}-\d\d-\d\dT[^"]+`)

// pass lets time pass for clients and grants, by moving all their stored times back.
func (w *world) pass(d time.Duration) {
	w.Helper()
	aged := storedTime.ReplaceAllStringFunc(w.accessFile(), func(text string) string {
		at, err := time.Parse(time.RFC3339, text)
		w.ok(err)
		return at.Add(-d).Format(time.RFC3339)
	})
	w.ok(os.WriteFile(w.inProfile("access.json"), []byte(aged), 0o600))
}
