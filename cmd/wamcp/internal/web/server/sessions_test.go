package server

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A client has its session's ID before the request that made the session has ended, and may listen at once.
func TestAClientThatListensAtOnceKeepsItsSession(t *testing.T) {
	const (
		initialize = `{"jsonrpc": "2.0", "id": 1, "method": "initialize",
			"params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}}`
		ping = `{"jsonrpc": "2.0", "id": 2, "method": "ping"}`
	)
	server := mcp.NewServer(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	sdk := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	listening := make(chan struct{})
	listens := sync.OnceFunc(func() { close(listening) })
	capped := capSessions(server, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			listens()
		}
		sdk.ServeHTTP(w, r)
		select { // the first request ends only once its client listens
		case <-listening:
		case <-r.Context().Done():
		}
	}))
	oneClient := func(context.Context, string, *http.Request) (*auth.TokenInfo, error) {
		return &auth.TokenInfo{UserID: "client", Expiration: time.Now().Add(time.Hour)}, nil
	}
	site := httptest.NewServer(auth.RequireBearerToken(oneClient, nil)(capped))
	t.Cleanup(site.Close)

	begin := func(method, session, body string) *http.Response {
		t.Helper()
		request, err := http.NewRequestWithContext(t.Context(), method, site.URL, strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		request.Header.Set("Authorization", "Bearer token")
		request.Header.Set("Accept", "application/json, text/event-stream")
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set(sessionHeader, session)
		response, err := site.Client().Do(request)
		if err != nil {
			t.Fatal(err)
		}
		return response
	}
	post := func(session, body string) (status int, id string) {
		t.Helper()
		response := begin(http.MethodPost, session, body)
		defer response.Body.Close()
		if _, err := io.Copy(io.Discard, response.Body); err != nil {
			t.Fatal(err)
		}
		return response.StatusCode, response.Header.Get(sessionHeader)
	}

	first := begin(http.MethodPost, "", initialize)
	defer first.Body.Close()
	listener := first.Header.Get(sessionHeader)
	stream := begin(http.MethodGet, listener, "")
	defer stream.Body.Close()
	if _, err := io.Copy(io.Discard, first.Body); err != nil {
		t.Fatal(err)
	}

	_, stalest := post("", initialize)
	for range maxSessions - 1 {
		post("", initialize)
	}
	capped.mu.Lock()
	_, listenerKept := capped.byID[listener]
	_, stalestKept := capped.byID[stalest]
	capped.mu.Unlock()
	if !listenerKept || stalestKept {
		t.Errorf("kept the listener: %v; kept the stalest: %v", listenerKept, stalestKept)
	}
	if status, _ := post(listener, ping); status != http.StatusOK {
		t.Errorf("the listener's ping got status %d", status)
	}
}
