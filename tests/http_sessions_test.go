package tests

import (
	"net/http"
	"testing"
)

func TestAbandonedSessionsAreCapped(t *testing.T) {
	const most = 100
	const ping = `{"jsonrpc": "2.0", "id": 2, "method": "ping"}`
	w, c := unlinkedSite(t)
	token, othersToken := w.ownerToken(), c.redeem(c.code()).Access
	open := func(token string) string { return c.rpc(token, initialize).header.Get("Mcp-Session-Id") }
	lives := func(token, session string) bool {
		return c.rpc(token, ping, "Mcp-Session-Id", session).status == http.StatusOK
	}
	listening := c.connect(token, oldProtocol, nil)
	others, inUse := open(othersToken), open(token)
	var abandoned []string
	for i := range most + 20 {
		abandoned = append(abandoned, open(token))
		if i%20 == 0 {
			w.equal("a session in use lives", lives(token, inUse), true)
		}
	}
	w.eventually("the stalest sessions to end", func() bool {
		alive := 0
		for _, session := range abandoned {
			if lives(token, session) {
				alive++
			}
		}
		return alive == most-2
	})
	w.equal("the oldest lives", lives(token, abandoned[0]), false)
	w.equal("the newest lives", lives(token, abandoned[len(abandoned)-1]), true)
	w.equal("another client's lives", lives(othersToken, others), true)
	listening.call("status", `{}`)
}
