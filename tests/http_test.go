package tests

import (
	"context"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain/whatsapp/sandbox"
)

func TestHTTPServesOldAndNewClients(t *testing.T) {
	w, _ := sender(t)
	w.run("config", "set", "approval", "always")
	s := w.serveHTTP()
	w.contains("the default address", s.base, "http://127.0.0.1:")
	agrees := answering(func(context.Context, *mcp.ElicitParams) (*mcp.ElicitResult, error) { return accepted(true), nil })
	token := w.ownerToken()
	for i, version := range []string{"2025-06-18", oldProtocol, newProtocol} {
		c := s.connect(token, version, agrees)
		c.settle()
		action := c.prepare("Ana Lima", "Por HTTP, "+version)
		w.equal(version+": a send approved in the form", c.confirm(action).Status, "sent")
		w.equal(version+": a second confirmation", c.confirm(action).Replayed, true)
		w.equal(version+": frames", w.frames(), i+1)
	}
	w.equal("exit status with sessions open", s.interrupt(), 0)
	w.equal("the token in the log", strings.Contains(s.stderr.String(), token), false)
}

func TestPromptsSuggestPeriods(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	suggested, err := w.serve().session.Complete(t.Context(), &mcp.CompleteParams{
		Ref: &mcp.CompleteReference{Type: "ref/prompt", Name: "daily-review"}, Argument: mcp.CompleteParamsArgument{Name: "period", Value: "ultimos"},
	})
	w.ok(err)
	w.equal("suggestions", strings.Join(suggested.Completion.Values, ", "), "últimos 7 dias, últimos 30 dias")
}

func TestHTTPRefusesStrangers(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	s, token := w.serveHTTP("--allow-host", "WAmcp"), w.ownerToken()
	w.equal("health", s.get("/health").body, `{"status":"ok"}`+"\n")
	s.admits("no token", "", false)
	s.admits("a wrong token", token[1:], false)
	s.admits("the token", token, true)
	w.equal("a token in the query", s.get("/mcp?access_token="+token).status, http.StatusUnauthorized)
	w.equal("OAuth without a public URL", s.get("/.well-known/oauth-authorization-server").status, http.StatusNotFound)

	for _, origin := range []string{"https://other.example.test", "http://127.0.0.1:1", "null"} {
		w.equal("Origin "+origin, s.rpc(token, initialize, "Origin", origin).status, http.StatusForbidden)
	}
	w.equal("its own Origin", s.rpc(token, initialize, "Origin", s.base).status, http.StatusOK)
	for host, want := range map[string]int{
		"other.example.test": 403, "localhost.example.test:80": 403, "192.0.2.1": 403, "localhost:9": 200, "[::1]:9": 200, "wamcp:8765": 200,
	} {
		w.equal("Host "+host, s.rpc(token, initialize, "Host", host, "Origin", "http://"+host).status, want)
		w.equal("health at Host "+host, s.get("/health", "Host", host).status, want)
	}
	for _, version := range []string{"", newProtocol} {
		large := s.rpc(token, initialize+strings.Repeat(" ", 4<<20), "Mcp-Protocol-Version", version)
		w.equal("a body past the limit", large.status, http.StatusRequestEntityTooLarge)
	}

	w.run("access", "revoke", "--all")
	s.admits("a revoked token", token, false)
	s.admits("its replacement", w.ownerToken(), true)
	w.contains("a port in use", w.try("serve", "--http", s.listening).stderr, "another address")
}

func TestHTTPConfiguration(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	for flags, cause := range map[string]string{
		"--http=":                              "a port such as",
		"--http localhost":                     "a port such as",
		"--public-url https://wa.example.test": "need --http",
		"--http 0 --public-url http://wa.example.test":  "starts with https://",
		"--http 0 --public-url wa.example.test":         "starts with https://",
		"--http 0 --public-url https://example.test/wa": "has no path",
	} {
		done := w.try(append([]string{"serve"}, strings.Fields(flags)...)...)
		w.equal("exit status of "+flags, done.status, 2)
		w.contains(flags, done.stderr, cause)
	}
	typed := w.serveHTTP("--public-url", "https://WA.example.test:443/mcp/")
	w.contains("a public URL as people paste it", typed.get("/.well-known/oauth-protected-resource").body, `"`+publicURL+`/mcp"`)

	stored, chosen := w.ownerToken(), strings.Repeat("x", 32)
	w.env = append(w.env, "WHATSAPP_MCP_HTTP_TOKEN=short")
	w.contains("a short token", w.try("serve", "--http", "0").stderr, "at least 32")
	w.env = append(w.env, "WHATSAPP_MCP_HTTP_TOKEN="+chosen)
	s := w.serveHTTP()
	s.admits("the token from the environment", chosen, true)
	s.admits("the stored token beside it", stored, false)

	const newer = `{"version": 2}`
	w.ok(os.WriteFile(w.inProfile("access.json"), []byte(newer), 0o600))
	w.contains("a newer format", w.try("access", "revoke", "--all").stderr, "format version 2")
	w.equal("a running server on a newer format", s.rpc(chosen, initialize).status, http.StatusInternalServerError)
	w.equal("the file", w.accessFile(), newer)
}

func (w *world) accessFile() string {
	w.Helper()
	data, err := os.ReadFile(w.inProfile("access.json"))
	w.ok(err)
	return string(data)
}
