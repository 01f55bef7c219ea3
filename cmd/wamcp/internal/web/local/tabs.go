package local

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"slices"
	"sync"
	"time"

	"wamcp/cmd/wamcp/internal/web/opener"
)

// At most maxTabs tabs are opened in any tabWindow, so that a manipulated model cannot flood the screen with them.
const (
	maxTabs   = 5
	tabWindow = time.Minute
)

// ErrTooManyTabs refuses to open another tab just now.
var ErrTooManyTabs = errors.New("too many tabs were opened in the last minute")

// tab is one opening of the browser. Its ticket is the page's secret: it goes into a private file and nowhere else.
type tab struct {
	screen, ticket string
	opened         time.Time
	isSpent        bool
	file           opener.File
}

// tabs are those whose file may still be there.
type tabs struct {
	mu     sync.Mutex
	recent []*tab
}

// Open has the browser show a screen, such as "" or "approval?id=…", and returns the path of the file that leads there.
// It does not wait for the browser. If that fails to start, failed is called from another goroutine.
func (s *Site) Open(screen string, failed func(error)) (file string, err error) {
	t := &s.tabs
	t.mu.Lock()
	defer t.mu.Unlock()
	now := s.cfg.Now()
	t.recent = slices.DeleteFunc(t.recent, func(old *tab) bool { return now.Sub(old.opened) > opener.FileLife })
	if len(t.recent) >= maxTabs && now.Sub(t.recent[len(t.recent)-maxTabs].opened) < tabWindow {
		return "", ErrTooManyTabs
	}
	opened := &tab{screen: screen, ticket: rand.Text(), opened: now}
	opened.file, err = opener.Open("http://"+s.server.Addr+s.folder+"enter?ticket="+opened.ticket, failed)
	if err != nil {
		return "", err
	}
	t.recent = append(t.recent, opened)
	s.lastUsed.Store(&now)
	return opened.file.Path, nil
}

// JustOpened reports whether a tab was opened on a screen within the last minute.
func (s *Site) JustOpened(screen string) bool {
	s.tabs.mu.Lock()
	defer s.tabs.mu.Unlock()
	return slices.ContainsFunc(s.tabs.recent, func(t *tab) bool { return t.screen == screen && s.cfg.Now().Sub(t.opened) < tabWindow })
}

// redeem spends a ticket, and returns the screen that it was for.
func (t *tabs) redeem(ticket string, now time.Time) (screen string, isFresh bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, opened := range t.recent {
		if subtle.ConstantTimeCompare([]byte(opened.ticket), []byte(ticket)) == 1 {
			isFresh = !opened.isSpent && now.Sub(opened.opened) <= opener.FileLife
			opened.isSpent = true
			opened.file.Remove()
			return opened.screen, isFresh
		}
	}
	return "", false
}

func (t *tabs) removeFiles() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, opened := range t.recent {
		opened.file.Remove()
	}
}
