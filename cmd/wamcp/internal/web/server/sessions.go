package server

import (
	"cmp"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	sessionHeader = "Mcp-Session-Id"
	// sessionLife is how long a session lasts without a request.
	sessionLife = 24 * time.Hour
	// maxSessions is for each client, so that one cannot push out another's. Some open one for each call, and never close it.
	maxSessions = 100
)

// sessionCap serves the protocols that have sessions, and closes a client's least recently used session when it has too many.
type sessionCap struct {
	server *mcp.Server
	next   http.Handler

	mu   sync.Mutex
	byID map[string]*session
	// requests counts those under way by session ID, a stream that the client listens to included.
	// It is apart from byID because a quick client begins one before its session is admitted.
	requests map[string]int
}

type session struct {
	*mcp.ServerSession
	client string
	used   time.Time
}

func capSessions(server *mcp.Server, next http.Handler) *sessionCap {
	return &sessionCap{server: server, next: next, requests: map[string]int{}}
}

func (c *sessionCap) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if id := r.Header.Get(sessionHeader); id != "" {
		c.count(id, 1)
		defer c.count(id, -1)
		c.next.ServeHTTP(w, r)
		return
	}
	c.next.ServeHTTP(w, r)
	if id := w.Header().Get(sessionHeader); id != "" {
		c.admit(id, auth.TokenInfoFromContext(r.Context()).UserID)
	}
}

// count notes that a request begins (1) or ends (-1).
func (c *sessionCap) count(id string, change int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.requests[id] += change
	if c.requests[id] == 0 {
		delete(c.requests, id)
	}
	if s := c.byID[id]; s != nil {
		s.used = time.Now()
	}
}

// admit notes a new session, forgets those that have ended, and makes room.
func (c *sessionCap) admit(id, client string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	alive := map[string]*session{}
	var others []*session
	for open := range c.server.Sessions() {
		known := c.byID[open.ID()]
		switch {
		case open.ID() == id:
			alive[id] = &session{ServerSession: open, client: client, used: time.Now()}
		case known != nil:
			alive[open.ID()] = known
			if known.client == client {
				others = append(others, known)
			}
		}
	}
	c.byID = alive
	if len(others) < maxSessions {
		return
	}
	idlest := slices.MinFunc(others, func(a, b *session) int {
		return cmp.Or(cmp.Compare(c.requests[a.ID()], c.requests[b.ID()]), a.used.Compare(b.used))
	})
	delete(c.byID, idlest.ID())
	go idlest.Close() // it waits for the session's calls
}
