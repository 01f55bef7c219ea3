package chats

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/waits"
	"wamcp/media"
)

const (
	// pictureWait is short because a browser has only six connections to the page. Pictures that
	// wait for the phone would hold them all, and no link would work.
	pictureWait = time.Second
	// failureLife is how long a failure is kept for the screen to ask about.
	failureLife = 5 * time.Minute
)

// serveFile answers with an attachment, however long it takes to fetch. With "save", even a playable one is a download.
func (s *screens) serveFile(r *local.Request) error {
	f := s.fetches.join(domain.MessageID(r.FormValue("id")))
	if !waits.For(r.Context(), f.ended) {
		return r.Context().Err()
	}
	return f.serve(r)
}

// servePicture is serveFile for what a screen loads by itself. If the file is slow to come, the screen asks showFetch about it.
func (s *screens) servePicture(r *local.Request) error {
	f := s.fetches.join(domain.MessageID(r.FormValue("id")))
	ctx, cancel := context.WithTimeout(r.Context(), pictureWait)
	defer cancel()
	if !waits.For(ctx, f.ended) {
		r.W.WriteHeader(http.StatusAccepted)
		return nil
	}
	return f.serve(r)
}

// showFetch tells the script why a picture or a player got no file, which the browser does not. It fetches nothing.
func (s *screens) showFetch(r *local.Request) error {
	var answer struct {
		IsWaiting bool   `json:"waiting,omitempty"`
		Problem   string `json:"problem,omitempty"`
		IsGone    bool   `json:"gone,omitempty"`
	}
	switch f := s.fetches.find(domain.MessageID(r.FormValue("id"))); {
	case f == nil:
	case !f.hasEnded():
		answer.IsWaiting = true
	case f.err != nil:
		answer.Problem = r.Explain(f.err)
		answer.IsGone = domain.AsError(f.err).Hint == domain.FileGoneHint
	}
	page.WriteJSON(r.W, http.StatusOK, answer)
	return nil
}

// fetch is one try to get an attachment.
type fetch struct {
	// ended is closed once the rest is set.
	ended   chan struct{}
	endedAt time.Time
	file    media.File
	err     error
}

func (f *fetch) hasEnded() bool {
	select {
	case <-f.ended:
		return true
	default:
		return false
	}
}

func (f *fetch) serve(r *local.Request) error {
	if f.err != nil {
		return f.err
	}
	content, err := os.Open(f.file.Path)
	if err != nil {
		return err
	}
	defer content.Close()
	if playable := page.PlayableType(f.file.Mime); playable != "" && r.FormValue("save") == "" {
		page.AsMedia(r.W, playable)
	} else {
		page.AsDownload(r.W, cmp.Or(f.file.Name, string(f.file.MessageID)+filepath.Ext(f.file.Path)))
	}
	http.ServeContent(r.W, r.Request, "", time.Time{}, content)
	return nil
}

// fetches are those under way, which outlive their requests, and those that failed lately.
type fetches struct {
	library *media.Library
	run     func(func(context.Context))

	mu   sync.Mutex
	byID map[domain.MessageID]*fetch
}

func (all *fetches) find(id domain.MessageID) *fetch {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.byID[id]
}

// join returns the fetch of a message's file that is under way, or starts one.
func (all *fetches) join(id domain.MessageID) *fetch {
	all.mu.Lock()
	defer all.mu.Unlock()
	if f := all.byID[id]; f != nil && !f.hasEnded() {
		return f
	}
	if all.byID == nil {
		all.byID = map[domain.MessageID]*fetch{}
	}
	maps.DeleteFunc(all.byID, func(_ domain.MessageID, old *fetch) bool {
		return old.hasEnded() && (old.err == nil || time.Since(old.endedAt) > failureLife)
	})
	f := &fetch{ended: make(chan struct{})}
	all.byID[id] = f
	all.run(func(ctx context.Context) {
		defer close(f.ended)
		f.file, f.err = all.library.Get(ctx, id)
		f.endedAt = time.Now()
	})
	return f
}
