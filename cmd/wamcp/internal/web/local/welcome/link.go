package welcome

import (
	_ "embed"
	"errors"
	"strconv"
	"strings"
	"time"

	"wamcp/cmd/wamcp/internal/admin/link"
	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
)

//go:embed link.html
var linkPage page.Template

// linkView is the link screen while no attempt is under way.
type linkView struct {
	visit
	link.Standing
	IsOffline bool
	// Failure is the last attempt, if it failed.
	Failure *attemptView
	// Starts is that of [other].
	Starts int
}

// Replaces names the present link, which a form may undo. It is empty if there is none.
func (v linkView) Replaces() string {
	if !v.IsLinked() {
		return ""
	}
	return strconv.FormatInt(v.LinkedAt.Unix(), 10)
}

func (s *screens) showLink(r *local.Request) error {
	attempt := s.attempt()
	if attempt != nil && (s.atTerminal != nil || !attempt.Progress().HasEnded()) {
		return s.showAttemptScreen(r, attempt)
	}
	standing, err := s.linker.Standing(r.Context())
	if err != nil {
		return err
	}
	view := linkView{visit: s.visit(r, stepLink), Standing: standing, IsOffline: s.isOffline, Starts: s.others.look(inventedAccount).Starts}
	// A failure that a later link has overtaken is no news.
	if attempt != nil && attempt.Progress().Step == link.Failed && (!standing.IsLinked() || standing.LinkedAt.Before(attempt.Started.Truncate(time.Second))) {
		view.Failure = &attemptView{Progress: attempt.Progress()}
	}
	return view.render(r, view, attemptPage, linkPage)
}

// showHealth says whether a linked profile is connected, which may take a moment to learn.
func (s *screens) showHealth(r *local.Request) error {
	progress, err := s.history.SyncProgress(r.Context())
	if err != nil {
		return err
	}
	return r.RenderPart("health", progress, linkPage)
}

// start asks WhatsApp for a code. Nothing else on the page does.
func (s *screens) start(r *local.Request) (local.Done, error) {
	done := local.Done{Next: s.visit(r, stepLink).To("link")}
	if s.isSandbox || s.atTerminal != nil {
		return done, r.Refusal("Linking cannot be started from this page.")
	}
	standing, err := s.linker.Standing(r.Context())
	if err != nil {
		return done, err
	}
	request := link.Request{Reset: standing.IsLinked()}
	// A tab that has not seen the present link must not undo it.
	if request.Reset && r.PostFormValue("replaces") != (linkView{Standing: standing}).Replaces() {
		done.Says, done.Warns = r.T("WhatsApp was linked meanwhile, so nothing was changed."), true
		return done, nil
	}
	request.Phone = strings.TrimSpace(r.PostFormValue("phone"))
	if r.PostForm.Has("phone") && request.Phone == "" {
		return done, r.Refusal("Type the phone's number, with its area code.")
	}
	err = s.attempts.Start(r.Context(), request)
	if errors.Is(err, link.ErrUnderWay) {
		done.Says, done.Warns = r.T("Linking had already been started in another tab. This is the same attempt."), true
		return done, nil
	}
	return done, err
}

func (s *screens) cancel(r *local.Request) (local.Done, error) {
	s.attempts.Cancel(r.Context(), r.PostFormValue("attempt"))
	return local.Done{Next: s.visit(r, stepLink).To("link")}, nil
}

// WasRefused reports whether the phone was of another number than the archive.
func (v linkView) WasRefused() bool {
	return v.Failure != nil && v.Failure.Cause() == domain.LinkOtherAccount
}
