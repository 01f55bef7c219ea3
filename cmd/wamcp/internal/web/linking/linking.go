// Package linking serves the local page that follows the linking of a device:
// the QR code, the passkey if WhatsApp demands one, and the outcome.
package linking

import (
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skip2/go-qrcode"

	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
)

//go:embed page.html
var linkingPage page.Template

const (
	// outcomeTimeout bounds the wait for a browser to fetch the outcome. Its tab may have been closed.
	outcomeTimeout = 3 * time.Second
	maxAnswer      = 64 << 10
)

// Screen is what the page shows. page.html has the words for each Step and Cause.
type Screen struct {
	// Serial is set by the page, and grows with every change.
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

// Page serves the current screen on loopback.
type Page struct {
	// URL holds a secret. Give it only to the owner.
	URL string
	// Answers yields what the owner enters in reply to the current screen.
	Answers chan string

	server *http.Server
	// watched is set once a browser has asked for a screen.
	watched atomic.Bool
	// outcomeSent has a value once a browser has had the last screen.
	outcomeSent chan struct{}

	mu      sync.Mutex
	screen  Screen
	changed chan struct{} // closed when screen is replaced
}

// Serve starts a page, which the caller must close.
func Serve(first Screen, log *slog.Logger) (*Page, error) {
	p := &Page{Answers: make(chan string), outcomeSent: make(chan struct{}, 1), screen: first, changed: make(chan struct{})}
	// Linking comes before the owner has chosen a language, so the template adds English to the Portuguese.
	renderer := page.Renderer{Language: func() (domain.Language, error) { return domain.Portuguese, nil }, Log: log}
	folder := "/" + rand.Text() + "/"
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+folder+"{$}", func(w http.ResponseWriter, _ *http.Request) { renderer.Show(w, http.StatusOK, linkingPage, nil) })
	mux.HandleFunc("GET "+folder+"code.png", p.serveCode)
	mux.HandleFunc("GET "+folder+"screen", p.serveScreen)
	mux.HandleFunc("POST "+folder+"answer", p.takeAnswer)
	// Any Host is accepted, since people reach the page through a forwarded port. The secret folder defeats DNS rebinding.
	server, err := page.ServeLoopback(http.NewCrossOriginProtection().Handler(mux))
	if err != nil {
		return nil, err
	}
	p.server = server
	p.URL = "http://" + server.Addr + folder
	return p, nil
}

func (p *Page) Show(s Screen) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s.Serial = p.screen.Serial + 1
	p.screen = s
	close(p.changed)
	p.changed = make(chan struct{})
}

func (p *Page) current() (s Screen, changed <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.screen, p.changed
}

// Close takes the page down, once a browser that has it open has fetched the outcome.
func (p *Page) Close() {
	defer p.server.Close()
	if s, _ := p.current(); !s.Last || !p.watched.Load() {
		return
	}
	select {
	case <-p.outcomeSent:
	case <-time.After(outcomeTimeout):
	}
}

// serveScreen answers once there is a later screen than the one that the browser has seen. Polling on a timer
// would not do, since a browser slows the timers of a tab that is out of sight.
func (p *Page) serveScreen(w http.ResponseWriter, r *http.Request) {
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
	body, _ := json.Marshal(s) // a Screen always encodes
	send(w, "application/json", body)
	if s.Last && http.NewResponseController(w).Flush() == nil {
		select {
		case p.outcomeSent <- struct{}{}:
		default:
		}
	}
}

func (p *Page) serveCode(w http.ResponseWriter, r *http.Request) {
	const pixelsPerModule = -6 // the library takes a negative size as one for each module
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

// takeAnswer passes on an answer to the current screen. The next screen says what came of it.
func (p *Page) takeAnswer(w http.ResponseWriter, r *http.Request) {
	answer, err := io.ReadAll(io.LimitReader(r.Body, maxAnswer))
	s, changed := p.current()
	if err != nil || r.URL.Query().Get("seen") != strconv.Itoa(s.Serial) {
		w.WriteHeader(http.StatusConflict)
		return
	}
	select {
	case p.Answers <- string(answer):
	case <-changed:
		w.WriteHeader(http.StatusConflict)
	case <-r.Context().Done():
	}
}

// send gives the length, so that a response is complete once flushed, even if the server closes at once.
func send(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // fails only if the browser has gone
}
