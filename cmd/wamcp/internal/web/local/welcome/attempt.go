package welcome

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"errors"
	"net/http"

	"github.com/skip2/go-qrcode"

	"wamcp/cmd/wamcp/internal/admin/link"
	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
)

//go:embed attempt.html
var attemptPage page.Template

// attemptView is the link screen while an attempt is under way.
type attemptView struct {
	visit
	link.Progress
	ID string
	// Command is set for the attempt of a command, and is how the person runs wamcp.
	Command string
	// Number is the archive's, for the outcome of a command's attempt.
	Number string
}

// Stage is the attempt's step, as opposed to the visit's.
func (v attemptView) Stage() string { return string(v.Progress.Step) }

// Cause is why it failed, if that has words of its own.
func (v attemptView) Cause() domain.LinkCause { return domain.LinkCauseOf(v.Err) }

// Picture gives each QR code an address of its own, which does not hold it.
func (v attemptView) Picture() string {
	sum := sha256.Sum256([]byte(v.Code))
	return "link-code.png?of=" + hex.EncodeToString(sum[:6])
}

// attempt is the one to show, or nil.
func (s *screens) attempt() *link.Attempt { return cmp.Or(s.atTerminal, s.attempts.Latest()) }

func (s *screens) viewOf(r *local.Request, attempt *link.Attempt) (view attemptView, err error) {
	view = attemptView{visit: s.visit(r, stepLink), ID: attempt.ID, Progress: attempt.Progress()}
	if s.atTerminal == nil {
		return view, nil
	}
	view.Command = s.command
	if view.Progress.Step == link.Linked {
		if view.Number, err = s.linker.Number(r.Context()); err != nil {
			return view, err
		}
	}
	attempt.NoteShown(view.Progress) // last, since the command may then end
	return view, nil
}

func (s *screens) showAttemptScreen(r *local.Request, attempt *link.Attempt) error {
	view, err := s.viewOf(r, attempt)
	if err != nil {
		return err
	}
	if s.atTerminal != nil { // the page ends with the command, so it leads nowhere
		return r.Render(local.Steps, view, attemptPage)
	}
	return view.render(r, view, attemptPage)
}

// showAttempt is the live part. A command's outcome is shown in it, since there may be no page left to lead to.
func (s *screens) showAttempt(r *local.Request) error {
	attempt := s.attempt()
	if attempt == nil {
		r.Redirect("link")
		return nil
	}
	view, err := s.viewOf(r, attempt)
	switch {
	case err != nil:
		return err
	case s.atTerminal != nil || !view.HasEnded():
		return r.RenderPart("attempt", view, attemptPage)
	case view.Progress.Step == link.Linked:
		r.Redirect(view.To("welcome-history"))
	default:
		r.Redirect(view.To("link"))
	}
	return nil
}

func (s *screens) showCode(r *local.Request) error {
	const pixelsPerModule = -6 // the library takes a negative size as one for each module
	var progress link.Progress
	if attempt := s.attempt(); attempt != nil {
		progress = attempt.Progress()
	}
	if progress.Step != link.Scan {
		http.NotFound(r.W, r.Request)
		return nil
	}
	image, err := qrcode.Encode(progress.Code, qrcode.Low, pixelsPerModule)
	if err != nil {
		return err
	}
	page.AsMedia(r.W, "image/png")
	_, _ = r.W.Write(image) // fails only if the browser has gone
	return nil
}

// answer passes on an answer to the question that its form was shown with, and to no later one.
func (s *screens) answer(r *local.Request) (local.Done, error) {
	done := local.Done{Next: s.visit(r, stepLink).To("link")}
	err := link.ErrNotAsked
	if attempt := s.attempt(); attempt != nil {
		if question := attempt.Progress().Question; question != nil && question.ID == r.PostFormValue("question") {
			err = question.Answer(r.PostFormValue("answer"))
		}
	}
	switch {
	case errors.Is(err, link.ErrNotAsked):
		done.Says, done.Warns = r.T("That question had been answered or had ended, so this answer was not used."), true
	case err != nil:
		return done, r.Refusal("That text will not do. Repeat steps 3 to 5 and copy all of it, from { to }.")
	}
	return done, nil
}
