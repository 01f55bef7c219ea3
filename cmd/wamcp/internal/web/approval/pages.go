// Package approval serves the page on which the owner approves an action.
package approval

import (
	"crypto/rand"
	"maps"
	"net"
	"net/http"
	"os"
	"runtime"
	"sync"
	"time"

	"wamcp/actions"
	"wamcp/cmd/wamcp/internal/web/opener"
	"wamcp/domain"
	"wamcp/domain/account"
)

// At most maxOpenings tabs are opened in any openingWindow, and one for each action,
// so a steered model cannot bury the screen in them.
const (
	maxOpenings   = 5
	openingWindow = time.Minute
)

// Pages serves a page for each action that awaits approval, on loopback. A page's address is its
// secret: it goes to the browser and nowhere else. Nothing listens before the first is opened.
type Pages struct {
	account *account.Account
	ledger  *actions.Ledger

	mu       sync.Mutex
	server   *http.Server
	host     string
	bySecret map[string]opening
}

type opening struct {
	action      domain.ActionID
	at, expires time.Time
	// removeFile deletes the file that leads the browser to the page.
	removeFile func()
}

// NewPages returns the pages of a ledger.
func NewPages(a *account.Account, ledger *actions.Ledger) *Pages {
	return &Pages{account: a, ledger: ledger, bySecret: map[string]opening{}}
}

// Ask has the browser show an action, and reports whether a page for it may be on screen.
func (p *Pages) Ask(action actions.Action) bool {
	if !hasScreen() {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	now, recent := p.account.Now(), 0
	maps.DeleteFunc(p.bySecret, func(_ string, old opening) bool { return now.Sub(old.expires) > time.Hour })
	for _, old := range p.bySecret {
		if now.Sub(old.at) >= openingWindow {
			continue
		}
		if recent++; old.action == action.ID {
			return true
		}
	}
	if recent >= maxOpenings {
		return false
	}
	if err := p.listen(); err != nil {
		p.account.Log.Warn("the approval page cannot be served", "error", err)
		return false
	}
	secret := rand.Text()
	warn := func(err error) { p.account.Log.Warn("no browser could be opened for approval", "error", err) }
	removeFile, err := opener.Open("http://"+p.host+"/"+secret+"/", warn)
	if err != nil {
		warn(err)
		return false
	}
	p.bySecret[secret] = opening{action.ID, now, action.ExpiresAt, removeFile}
	return true
}

// hasScreen is false where opening a page would start a text browser that nobody sees.
func hasScreen() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

func (p *Pages) listen() error {
	if p.server != nil {
		return nil
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	p.host = listener.Addr().String()
	p.server = &http.Server{Handler: p.routes(p.host), ReadHeaderTimeout: 10 * time.Second}
	go p.server.Serve(listener) //nolint:errcheck // it always ends with an error
	return nil
}

func (p *Pages) actionAt(secret string) (domain.ActionID, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	opened, found := p.bySecret[secret]
	return opened.action, found
}

// Close takes every page down.
func (p *Pages) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, opened := range p.bySecret {
		opened.removeFile()
	}
	if p.server != nil {
		p.server.Close()
	}
}
