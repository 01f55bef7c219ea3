package tests

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// unlinkedSite has OAuth and one registered client.
func unlinkedSite(t *testing.T) (*world, connector) {
	t.Helper()
	w := newWorld(t, sandbox.Options{})
	return w, w.servePublic(publicURL, "--verbose").register("Assistente")
}

func TestOAuthFromDiscoveryToRefresh(t *testing.T) {
	w, c := unlinkedSite(t)
	const resource = publicURL + "/.well-known/oauth-protected-resource/mcp"
	w.contains("the challenge", c.rpc("", initialize).header.Get("WWW-Authenticate"), `resource_metadata="`+resource+`"`)
	w.contains("the resource's metadata", c.get(resource).body, `"authorization_servers":["`+publicURL+`"]`)
	metadata := c.get("/.well-known/oauth-authorization-server").body
	w.contains("the server's metadata", metadata, `"code_challenge_methods_supported":["S256"]`)
	w.contains("the server's metadata", metadata, `"token_endpoint":"`+publicURL+`/oauth/token"`)

	code := c.code()
	first := c.redeem(code)
	w.equal("scope", first.Scope, "read send")
	c.admits("the token", first.Access, true)
	c.admits("the refresh token as a token", first.Refresh, false)
	w.equal("a proxy that rewrites Host", c.rpc(first.Access, initialize, "Host", c.listening, "Origin", publicURL).status, http.StatusOK)
	w.equal("the public origin without TLS", c.rpc(first.Access, initialize, "Origin", "http://wa.example.test").status, http.StatusForbidden)
	w.contains("the list", w.run("access", "list"), c.ID+"  read,send")

	session := c.rpc(first.Access, initialize).header.Get("Mcp-Session-Id")
	const ping = `{"jsonrpc": "2.0", "id": 2, "method": "ping"}`
	w.equal("another's session", c.rpc(w.ownerToken(), ping, "Mcp-Session-Id", session).status, http.StatusForbidden)

	w.pass(61 * time.Minute)
	c.admits("an expired token", first.Access, false)
	second := c.refresh(first, "scope", "read offline_access")
	w.equal("a narrowed scope", second.Scope, "read")
	w.equal("the session after a refresh", c.rpc(second.Access, ping, "Mcp-Session-Id", session).status, http.StatusOK)
	for _, secret := range []string{ownerPassword, code, first.Access, second.Access, second.Refresh[:20], second.Refresh[30:]} {
		w.equal("a secret on disk or in the log", strings.Contains(w.accessFile()+c.stderr.String(), secret), false)
	}

	c.kill()
	c.site = w.servePublic(publicURL)
	c.admits("a token after a restart", second.Access, true)
	third := c.refresh(second)
	w.equal("the scope after a narrowed one", third.Scope, "read send")
	w.pass(31 * 24 * time.Hour)
	w.equal("an expired refresh token", c.refresh(third).Error, "invalid_grant")
}

func TestOAuthRefusesBadRequestsWithoutRedirecting(t *testing.T) {
	w, c := unlinkedSite(t)
	for _, wrong := range [][3]string{
		{"client_id", "unknown", "invalid_client"}, {"redirect_uri", callback + "/more", "invalid_request"}, {"redirect_uri", "", "invalid_request"},
		{"code_challenge", "", "invalid_request"}, {"code_challenge_method", "plain", "invalid_request"}, {"code_challenge_method", "", "invalid_request"},
		{"response_type", "token", "unauthorized_client"}, {"resource", "https://other.example.test/mcp", "invalid_target"},
	} {
		answer := c.authorize(wrong[0], wrong[1])
		w.equal(fmt.Sprint(wrong), as[tokens](w, answer.body).Error+answer.header.Get("Location"), wrong[2])
	}
	w.contains("a request with no scope", c.get(c.consentPage("scope", "", "prompt", "none login")).body, `name="send"`)
	for _, grant := range []string{"password", "client_credentials", "urn:ietf:params:oauth:grant-type:jwt-bearer", "urn:ietf:params:oauth:grant-type:device_code"} {
		w.equal("the grant "+grant+" is refused", c.token("grant_type", grant, "assertion", "x").Error != "", true)
	}
}

func TestOAuthCodesWorkOnce(t *testing.T) {
	w, c := unlinkedSite(t)
	code := c.code()
	w.equal("a wrong verifier", c.redeem(code, "code_verifier", verifier+"x").Error, "invalid_grant")
	w.equal("no verifier", c.redeem(code, "code_verifier", "").Error, "invalid_request")
	w.equal("another redirect", c.redeem(code, "redirect_uri", callback+"2").Error, "invalid_grant")
	w.equal("another resource", c.redeem(code, "resource", "https://other.example.test/mcp").Error, "invalid_target")
	w.equal("another client", c.register("Outro").redeem(code).Error, "invalid_grant")
	got := c.redeem(code)
	c.redeem(code, "code_verifier", verifier+"x")
	c.admits("the token, which one who has only seen the code cannot revoke", got.Access, true)
	w.equal("a reused code", c.redeem(code).Error, "invalid_grant")
	c.admits("the token of a reused code", got.Access, false)
	w.equal("the refresh token of a reused code", c.refresh(got).Error, "invalid_grant")

	code = c.code()
	w.pass(3 * time.Minute)
	w.equal("an expired code", c.redeem(code).Error, "invalid_grant")

	code, won := c.code(), make(chan bool, 8)
	var racers sync.WaitGroup
	for range cap(won) {
		racers.Go(func() {
			if c.redeem(code).Access != "" {
				won <- true
			}
		})
	}
	racers.Wait()
	w.equal("winners of a race for one code", len(won), 1)
}

func TestOAuthRefreshTokensRotate(t *testing.T) {
	w, c := unlinkedSite(t)
	first, unrelated := c.redeem(c.code()), c.redeem(c.code())
	w.equal("another client's refresh", c.register("Outro").refresh(first).Error, "invalid_grant")
	second := c.refresh(first)
	third := c.refresh(second)
	c.admits("the token of a call under way", second.Access, true)
	c.admits("the latest token", third.Access, true)
	w.equal("a reused refresh token", c.refresh(first).Error, "invalid_grant")
	c.admits("the latest token after a reuse", third.Access, false)
	w.equal("the latest refresh token after a reuse", c.refresh(third).Error, "invalid_grant")
	c.admits("the token of another grant", unrelated.Access, true)
}

func TestOAuthAudience(t *testing.T) {
	w, c := unlinkedSite(t)
	got, moved := c.redeem(c.code()), c
	moved.site = w.servePublic("https://other.example.test")
	moved.admits("a token for another address", got.Access, false)
	w.equal("a refresh at another address", moved.refresh(got).Error, "invalid_grant")
	w.serveHTTP().admits("an OAuth token on a server without OAuth", got.Access, false)
	c.admits("the token at its own address", got.Access, true)
}

func TestOAuthRevocation(t *testing.T) {
	w, c := unlinkedSite(t)
	other := c.register("Outro")
	got, others := c.redeem(c.code()), other.redeem(other.code())
	w.equal("revoking another's token", c.post("/oauth/revoke", with(nil, "client_id", other.ID, "token", got.Refresh)).status, http.StatusOK)
	c.admits("a token that another client tried to revoke", got.Access, true)
	c.post("/oauth/revoke", with(nil, "client_id", c.ID, "token", got.Refresh))
	c.admits("a token revoked by its client", got.Access, false)

	got = c.redeem(c.code())
	w.run("access", "revoke", c.ID)
	c.admits("a token of a revoked client", got.Access, false)
	c.admits("another client's token", others.Access, true)

	code, page := other.code(), other.consentPage()
	w.equal("revoke with no argument", w.try("access", "revoke").status, 2)
	w.run("access", "revoke", "--all")
	c.admits("a token after revoking all", others.Access, false)
	w.equal("a refresh and a code after revoking all", other.refresh(others).Error+" "+other.redeem(code).Error, "invalid_client invalid_client")
	w.equal("a login after revoking all", c.submit(page, "answer", "yes").status, http.StatusForbidden)
}

func TestOAuthPreregisteredClient(t *testing.T) {
	w, dynamic := unlinkedSite(t)
	c := as[connector](w, w.run("access", "add-client", "Claude", callback))
	c.site = dynamic.site
	w.equal("the secret on disk", strings.Contains(w.accessFile(), c.Secret), false)
	w.pass(365 * 24 * time.Hour)
	code := c.code()
	w.equal("no secret", c.redeem(code, "client_secret", "").Error, "invalid_client")
	w.equal("a wrong secret", c.redeem(code, "client_secret", "wrong").Error, "invalid_client")
	w.equal("the secret without PKCE", c.redeem(code, "code_verifier", "").Error, "invalid_request")
	got := c.redeem(code)
	basic := "Basic " + base64.StdEncoding.EncodeToString([]byte(c.ID+":"+c.Secret))
	answer := c.post("/oauth/token", with(nil, "grant_type", "refresh_token", "refresh_token", got.Refresh), "Authorization", basic)
	c.admits("a token refreshed with basic authentication", as[tokens](w, answer.body).Access, true)
}

func TestOAuthRegistrationIsBounded(t *testing.T) {
	w, used := unlinkedSite(t)
	for _, bad := range []string{"", "/back", "http://other.example.test/", "javascript://x/%0aalert(1)", callback + "#x", "https://a@b.test/", "https://clаude.test/"} {
		w.equal("the redirect "+bad, as[tokens](w, used.tryRegister("x", bad).body).Error, "invalid_redirect_uri")
	}
	w.equal("a large registration", as[tokens](w, used.tryRegister(strings.Repeat("x", 20_000), callback).body).Error, "invalid_client_metadata")
	used.redeem(used.code())
	oldest := used.register("Primeiro")
	for range 50 {
		used.register("Estranho")
	}
	list := w.run("access", "list")
	w.equal("strangers kept", strings.Count(list, "nothing"), 50)
	w.equal("the oldest stranger and the client in use", fmt.Sprint(strings.Contains(list, oldest.ID), strings.Contains(list, used.ID)), "false true")
	w.eventually("the rate limit", func() bool { return used.tryRegister("x", callback).status == http.StatusTooManyRequests })
	w.pass(25 * time.Hour)
	w.equal("clients after a day", strings.Count(w.run("access", "list"), callback), 1)
	w.pass(90 * 24 * time.Hour)
	w.equal("clients after 90 days", strings.Count(w.run("access", "list"), callback), 0)
}
