// Package approval serves the page on which the owner approves an action, out of the model's reach.
package approval

import (
	"context"
	_ "embed"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"wamcp/actions"
	"wamcp/cmd/wamcp/internal/admin/question"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/text"
)

//go:embed page.html
var approvalPage page.Template

// Ledger is what the page needs of [actions.Ledger]. Only the owner sees the page, so it reads without restriction.
type Ledger interface {
	GetUnrestricted(context.Context, domain.ActionID) (actions.Action, error)
	Decide(context.Context, domain.ActionID, actions.Decision) error
	OpenAttachment(domain.ActionID) (*os.File, error)
}

// Page shows an action and records the owner's answer.
type Page struct {
	Ledger   Ledger
	Renderer page.Renderer
}

// Mount serves the page in a folder of mux, such as "/{secret}/". Answers are recorded with the By and How of author.
// find names the action that a request may see, or else answers the request itself.
func (p Page) Mount(mux *http.ServeMux, folder string, author actions.Decision, find func(http.ResponseWriter, *http.Request) (domain.ActionID, bool)) {
	route := func(pattern string, serve func(http.ResponseWriter, *http.Request, actions.Action) error) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			id, found := find(w, r)
			if !found {
				return
			}
			action, err := p.Ledger.GetUnrestricted(r.Context(), id)
			if err == nil {
				err = serve(w, r, action)
			}
			if err != nil {
				http.Error(w, domain.AsError(err).Message, http.StatusConflict)
			}
		})
	}
	route("GET "+folder+"{$}", p.show)
	route("POST "+folder+"{$}", func(w http.ResponseWriter, r *http.Request, action actions.Action) error {
		return p.decide(w, r, action, author)
	})
	route("GET "+folder+"attachment", p.attachment)
}

type view struct {
	question.Question
	// Player is "image", "audio" or "video" for an attachment that the page can show.
	Player string
	// Outcome replaces the buttons once there is nothing to decide.
	Outcome *outcome
}

func (p Page) show(w http.ResponseWriter, _ *http.Request, action actions.Action) error {
	lang, err := p.Renderer.Language()
	if err != nil {
		return err
	}
	v := view{Question: question.About(action, lang), Outcome: outcomeOf(action, lang)}
	if action.Attachment != nil {
		v.Player, _, _ = strings.Cut(page.PlayableType(action.Attachment.Mime), "/")
	}
	p.Renderer.Show(w, http.StatusOK, approvalPage, v)
	return nil
}

// decide records an answer. A no after a yes takes the yes back.
func (p Page) decide(w http.ResponseWriter, r *http.Request, action actions.Action, decision actions.Decision) error {
	r.Body = http.MaxBytesReader(w, r.Body, 1<<10)
	answer := r.PostFormValue("answer")
	if !slices.Contains([]string{"yes", "trust", "no"}, answer) {
		http.Error(w, "the answer is yes, trust or no", http.StatusBadRequest)
		return nil
	}
	decision.Approves = answer != "no"
	decision.Trusts = answer == "trust" && action.CanTrust()
	// The answer stands even if the browser drops this request for a second tap.
	ctx := context.WithoutCancel(r.Context())
	if err := p.Ledger.Decide(ctx, action.ID, decision); err != nil {
		// An answer that came too late is not an error: the page shows how the action ended.
		latest, _ := p.Ledger.GetUnrestricted(ctx, action.ID)
		if latest.ID == "" || latest.Status == actions.Pending {
			return err
		}
	}
	http.Redirect(w, r, "./", http.StatusSeeOther)
	return nil
}

func (p Page) attachment(w http.ResponseWriter, r *http.Request, action actions.Action) error {
	file, err := p.Ledger.OpenAttachment(action.ID)
	if err != nil {
		return err
	}
	defer file.Close()
	if mediaType := page.PlayableType(action.Attachment.Mime); mediaType != "" {
		page.AsMedia(w, mediaType)
	} else {
		page.AsDownload(w, text.OneLine(action.Attachment.Name))
	}
	http.ServeContent(w, r, "", time.Time{}, file)
	return nil
}
