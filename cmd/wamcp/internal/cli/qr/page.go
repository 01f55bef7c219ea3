package qr

import (
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skip2/go-qrcode"
)

//go:embed page.html
var pageHTML []byte

const (
	// farewell bounds the wait for a browser to fetch the outcome. Its tab may have been closed.
	farewell  = 3 * time.Second
	maxAnswer = 64 << 10
)

// screen is what the page shows. page.html has the words for each Step and Cause.
type screen struct {
	// Serial grows with every change.
	Serial int    `json:"serial"`
	Step   string `json:"step"`
	// Last marks the outcome.
	Last bool `json:"last"`

	// Code is the QR code's text, or the code to compare.
	Code    string `json:"code"`
	Renewed bool   `json:"renewed"`
	Script  string `json:"script"`
	Phone   string `json:"phone"`
	Command string `json:"command"`
	Clients string `json:"clients"`
	Cause   string `json:"cause"`
	// Detail says, in English, what went wrong.
	Detail string `json:"detail"`
}

// page serves the current screen on loopback, under a path that only the terminal is told.
type page struct {
	url     string
	server  *http.Server
	answers chan string
	// watched is set once a browser has asked for a screen, and told is closed once it has had the last.
	watched atomic.Bool
	told    chan struct{}
	tell    func()

	mu      sync.Mutex
	screen  screen
	changed chan struct{} // closed when screen is replaced
}

func servePage(first screen) (*page, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	secret := "/" + rand.Text() + "/"
	p := &page{
		url: "http://" + listener.Addr().String() + secret, answers: make(chan string), told: make(chan struct{}),
		screen: first, changed: make(chan struct{}),
	}
	p.tell = sync.OnceFunc(func() { close(p.told) })
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+secret+"{$}", func(w http.ResponseWriter, _ *http.Request) { send(w, "text/html; charset=utf-8", pageHTML) })
	mux.HandleFunc("GET "+secret+"code.png", p.serveCode)
	mux.HandleFunc("GET "+secret+"screen", p.serveScreen)
	mux.HandleFunc("POST "+secret+"answer", p.takeAnswer)
	p.server = &http.Server{Handler: http.NewCrossOriginProtection().Handler(mux), ReadHeaderTimeout: 10 * time.Second}
	go p.server.Serve(listener) //nolint:errcheck // it always ends with an error
	return p, nil
}

func (p *page) show(s screen) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s.Serial = p.screen.Serial + 1
	p.screen = s
	close(p.changed)
	p.changed = make(chan struct{})
}

func (p *page) current() (s screen, changed <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.screen, p.changed
}

func (p *page) close() {
	defer p.server.Close()
	if s, _ := p.current(); !s.Last || !p.watched.Load() {
		return
	}
	select {
	case <-p.told:
	case <-time.After(farewell):
	}
}

// serveScreen answers once there is another screen than the one seen. A timer in the page would not
// do, since a browser slows those of a tab that is out of sight.
func (p *page) serveScreen(w http.ResponseWriter, r *http.Request) {
	p.watched.Store(true)
	s, changed := p.current()
	if r.FormValue("seen") == strconv.Itoa(s.Serial) {
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
		s, _ = p.current()
	}
	body, err := json.Marshal(s)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	send(w, "application/json", body)
	if s.Last && http.NewResponseController(w).Flush() == nil {
		p.tell()
	}
}

func (p *page) serveCode(w http.ResponseWriter, r *http.Request) {
	const pixelsPerModule = -6
	s, _ := p.current()
	if s.Step != "scan" {
		http.NotFound(w, r)
		return
	}
	image, err := qrcode.Encode(s.Code, qrcode.Low, pixelsPerModule)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	send(w, "image/png", image)
}

// takeAnswer passes on an answer to the question on show. The next screen says what came of it.
func (p *page) takeAnswer(w http.ResponseWriter, r *http.Request) {
	answer, err := io.ReadAll(io.LimitReader(r.Body, maxAnswer))
	s, changed := p.current()
	if err != nil || r.URL.Query().Get("seen") != strconv.Itoa(s.Serial) {
		w.WriteHeader(http.StatusConflict)
		return
	}
	select {
	case p.answers <- string(answer):
	case <-changed:
		w.WriteHeader(http.StatusConflict)
	case <-r.Context().Done():
	}
}

func send(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Referrer-Policy", "same-origin")
	w.Header().Set("Content-Security-Policy",
		"default-src 'none'; img-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; frame-ancestors 'none'")
	_, _ = w.Write(body) // fails only if the browser is gone
}
