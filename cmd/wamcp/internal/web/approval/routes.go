package approval

import (
	"context"
	_ "embed"
	"html/template"
	"mime"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"wamcp/actions"
	"wamcp/cmd/wamcp/internal/admin/question"
	"wamcp/domain"
	"wamcp/domain/text"
)

//go:embed page.html
var pageHTML string

var pageTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(pageHTML)) })

// playable are the types that a browser shows without running anything. Others are only downloaded.
var playable = []string{"image/jpeg", "image/png", "image/gif", "image/webp", "audio/ogg", "audio/mpeg", "audio/mp4", "video/mp4"}

// Mount serves an action's page in a folder of mux, such as "/{secret}/", and records answers as who's.
// find names the action that a request may see, or else answers the request itself.
func (p *Pages) Mount(mux *http.ServeMux, folder string, who actions.Decision, find func(http.ResponseWriter, *http.Request) (domain.ActionID, bool)) {
	route := func(pattern string, serve func(http.ResponseWriter, *http.Request, actions.Action) error) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			id, found := find(w, r)
			if !found {
				return
			}
			action, err := p.ledger.GetUnrestricted(r.Context(), id)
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
		return p.decide(w, r, action, who)
	})
	route("GET "+folder+"attachment", p.attachment)
}

func (p *Pages) routes(host string) http.Handler {
	mux := http.NewServeMux()
	p.Mount(mux, "/{secret}/", actions.Decision{By: question.LocalUser(), How: "on the local page"}, func(w http.ResponseWriter, r *http.Request) (domain.ActionID, bool) {
		id, found := p.actionAt(r.PathValue("secret"))
		if !found {
			http.NotFound(w, r)
		}
		return id, found
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'none'; img-src 'self'; media-src 'self'; style-src 'unsafe-inline'; "+
			"form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		header.Set("Referrer-Policy", "same-origin") // under no-referrer, a form's Origin is "null"
		// Another name for this address is a site that has rebound its DNS, and another origin is another site.
		origin := r.Header.Get("Origin")
		if r.Host != host || origin != "http://"+host && (origin != "" || r.Method == http.MethodPost) {
			http.Error(w, "this page answers only to itself", http.StatusForbidden)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

// view is what the page shows.
type view struct {
	actions.Action
	Lang                                           domain.Language
	Title, ChatLabel, Identity, Name, Extent, File string
	OtherWarnings                                  []string
	TrustMeans                                     string
	// Player is "image", "audio" or "video" for an attachment that the page can show.
	Player string
	// Outcome replaces the buttons once there is nothing to decide.
	Outcome *outcome
}

func (p *Pages) show(w http.ResponseWriter, _ *http.Request, action actions.Action) error {
	settings, err := p.account.Settings()
	if err != nil {
		return err
	}
	lang := settings.Language
	v := view{
		Action: action, Lang: lang, Title: text.T(lang, "Allow this on your WhatsApp?"), Extent: question.Extent(action, lang), Outcome: outcomeOf(action, lang),
		ChatLabel: question.ChatLabel(action, lang), Identity: question.Identity(action, lang), Name: question.Name(action),
		OtherWarnings: question.OtherWarnings(action, lang), TrustMeans: question.TrustMeans(lang),
	}
	if file := action.Attachment; file != nil {
		v.File = question.Attachment(file)
		v.Player, _, _ = strings.Cut(playableType(file), "/")
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	return pageTemplate().Execute(w, v)
}

// decide records an answer. A no after a yes takes the yes back.
func (p *Pages) decide(w http.ResponseWriter, r *http.Request, action actions.Action, decision actions.Decision) error {
	r.Body = http.MaxBytesReader(w, r.Body, 1<<10)
	switch r.PostFormValue("answer") {
	case "trust":
		decision.Approves = true
		decision.Trusts = action.CanTrust()
	case "yes":
		decision.Approves = true
	case "no":
	default:
		http.Error(w, "the answer is yes, trust or no", http.StatusBadRequest)
		return nil
	}
	// The answer stands even if the browser drops this request for a second tap.
	ctx := context.WithoutCancel(r.Context())
	if err := p.ledger.Decide(ctx, action.ID, decision); err != nil {
		// The page tells an answer that came too late how the action has ended.
		if now, _ := p.ledger.GetUnrestricted(ctx, action.ID); now.ID == "" || now.Status == actions.Pending {
			return err
		}
	}
	http.Redirect(w, r, "./", http.StatusSeeOther)
	return nil
}

func (p *Pages) attachment(w http.ResponseWriter, r *http.Request, action actions.Action) error {
	file, err := p.ledger.OpenAttachment(action.ID)
	if err != nil {
		return err
	}
	defer file.Close()
	header := w.Header()
	header.Add("Content-Security-Policy", "sandbox allow-downloads")
	header.Set("Content-Type", playableType(action.Attachment))
	if playableType(action.Attachment) == "" {
		header.Set("Content-Type", "application/octet-stream")
		header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": text.OneLine(action.Attachment.Name)}))
	}
	http.ServeContent(w, r, "", time.Time{}, file)
	return nil
}

func playableType(file *actions.Attachment) string {
	if mediaType, _, err := mime.ParseMediaType(file.Mime); err == nil && slices.Contains(playable, mediaType) {
		return mediaType
	}
	return ""
}
