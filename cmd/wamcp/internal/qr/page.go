package qr

import (
	"crypto/rand"
	_ "embed"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/skip2/go-qrcode"
)

//go:embed page.html
var pageHTML []byte

// page serves the current code on loopback, under a path that only the terminal is told.
type page struct {
	url    string
	server *http.Server
	code   atomic.Pointer[string]
}

func servePage(code string) (*page, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	secret := "/" + rand.Text() + "/"
	p := &page{url: "http://" + listener.Addr().String() + secret}
	p.code.Store(&code)
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+secret+"{$}", func(w http.ResponseWriter, _ *http.Request) { send(w, "text/html; charset=utf-8", pageHTML) })
	mux.HandleFunc("GET "+secret+"code.png", p.serveCode)
	p.server = &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go p.server.Serve(listener) //nolint:errcheck // it always ends with an error
	return p, nil
}

func (p *page) serveCode(w http.ResponseWriter, _ *http.Request) {
	const pixelsPerModule = -6
	image, err := qrcode.Encode(*p.code.Load(), qrcode.Low, pixelsPerModule)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	send(w, "image/png", image)
}

func send(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; frame-ancestors 'none'")
	_, _ = w.Write(body) // fails only if the browser is gone
}
