package page

import (
	"net"
	"net/http"
	"time"
)

// Loopback is a server on a free port of 127.0.0.1. Every user of the computer can reach it, so its routes must start with a secret.
type Loopback struct {
	// Origin is such as http://127.0.0.1:49152.
	Origin string
	server *http.Server
}

// ServeLoopback serves routes until [Loopback.Close]. It refuses requests that another site makes a browser send.
func ServeLoopback(routes http.Handler) (*Loopback, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	host := listener.Addr().String()
	guarded := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isOwnRequest(r, host) {
			http.Error(w, "this page answers only to itself", http.StatusForbidden)
			return
		}
		routes.ServeHTTP(w, r)
	})
	server := &http.Server{Handler: WithHeaders(guarded), ReadHeaderTimeout: 10 * time.Second}
	go server.Serve(listener) //nolint:errcheck // it always ends with an error
	return &Loopback{Origin: "http://" + host, server: server}, nil
}

// isOwnRequest refuses another Host, which is a site that has rebound its DNS to this address, and another Origin.
// Browsers send an Origin with every POST.
func isOwnRequest(r *http.Request, host string) bool {
	if r.Host != host {
		return false
	}
	origin := r.Header.Get("Origin")
	return origin == "http://"+host || origin == "" && r.Method != http.MethodPost
}

// Close stops the server at once.
func (l *Loopback) Close() { l.server.Close() }
