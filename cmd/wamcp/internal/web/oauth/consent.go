package oauth

import (
	_ "embed"
	"net/http"
	"net/url"
	"slices"

	"wamcp/cmd/wamcp/internal/web/access"
	"wamcp/cmd/wamcp/internal/web/page"
)

var (
	//go:embed consent.html
	consentPage page.Template
	//go:embed answered.html
	answeredPage page.Template
)

type consentView struct {
	*access.Client
	Command string
	// Destination is who gets the access. Unlike the name, a client cannot make it up.
	Destination        string
	IsLocal, WantsSend bool
	// MaySend is true if an earlier consent lets the client send.
	MaySend bool
	// NamesakeMaySend is true if what seems an earlier registration of the same connector may send.
	NamesakeMaySend bool
}

type answeredView struct {
	ClientID, Command string
	Allowed           bool
}

// choice is what the owner picks on the consent page.
type choice struct{ allows, sends bool }

func choiceIn(r *http.Request, asked *request) choice {
	allows := r.PostFormValue("answer") == "yes"
	return choice{allows: allows, sends: allows && asked.MaySend() && r.PostFormValue("send") == "yes"}
}

func (s *Server) consent(w http.ResponseWriter, r *http.Request) {
	asked := s.findRequest(r.PathValue("id"))
	if asked == nil {
		s.Pages.Gone(w)
		return
	}
	page.AllowRedirectAfterForm(w) // the login form leads to the client too, if the request has been answered
	if !s.login.Admits(w, r) {
		return
	}
	asked.mu.Lock()
	defer asked.mu.Unlock()
	switch state, err := s.Store.Read(); {
	case err != nil:
		s.Pages.Fail(w, err)
	case state.Client(asked.ClientID) == nil:
		s.Pages.Gone(w)
	case asked.answer != nil:
		s.repeatAnswer(w, r, asked, state)
	case r.Method == http.MethodPost:
		s.takeAnswer(w, r, asked)
	default:
		s.showQuestion(w, asked, state)
	}
}

func (s *Server) showQuestion(w http.ResponseWriter, asked *request, state *access.State) {
	to := asked.redirect()
	view := consentView{
		Client: state.Client(asked.ClientID), Command: s.Command, Destination: to.Host, IsLocal: access.IsLoopback(to.Hostname()),
		WantsSend: asked.MaySend(), MaySend: slices.Contains(state.Scopes(asked.ClientID), access.Send),
		NamesakeMaySend: len(state.NamesakesThatSend(asked.ClientID, asked.RedirectURI)) > 0,
	}
	if to.Scheme != "https" && to.Scheme != "http" {
		view.Destination = to.Scheme + ":" // any app can put any host after its scheme
		view.IsLocal = true
	}
	s.Pages.Show(w, http.StatusOK, consentPage, view)
}

func (s *Server) takeAnswer(w http.ResponseWriter, r *http.Request, asked *request) {
	given := choiceIn(r, asked)
	if given.allows {
		grant := asked.Grant
		if !given.sends {
			grant.Scopes = []string{access.Read}
		}
		code, err := s.Store.Grant(r.Context(), grant, r.PostFormValue("namesakes") == "read")
		if err != nil {
			s.Pages.Fail(w, err)
			return
		}
		asked.code = code
	}
	asked.answer = &given
	s.sendBack(w, r, asked)
}

// repeatAnswer serves a second tap or a reload, for which the browser has dropped the first redirect.
// A code that the client has redeemed is not given again, since its second use would revoke the grant.
func (s *Server) repeatAnswer(w http.ResponseWriter, r *http.Request, asked *request, state *access.State) {
	given := asked.answer
	posted := r.Method == http.MethodPost
	grant := state.ByCode(asked.code)
	view := answeredView{ClientID: asked.ClientID, Command: s.Command, Allowed: given.allows}
	switch {
	case given.allows && grant == nil:
		s.Pages.Gone(w)
	case posted && choiceIn(r, asked) != *given:
		s.Pages.Show(w, http.StatusNotFound, answeredPage, view)
	case given.allows && !grant.Redeemed(), !given.allows && posted:
		s.sendBack(w, r, asked)
	default:
		s.Pages.Show(w, http.StatusOK, answeredPage, view)
	}
}

// sendBack redirects the browser to the client, with the code or with the owner's no. It names the issuer, by RFC 9207.
func (s *Server) sendBack(w http.ResponseWriter, r *http.Request, asked *request) {
	back := asked.redirect()
	query := back.Query()
	query.Add("iss", s.Issuer)
	if asked.state != "" {
		query.Add("state", asked.state)
	}
	if asked.code != "" {
		query.Add("code", asked.code)
	} else {
		query.Add("error", "access_denied")
	}
	back.RawQuery = query.Encode()
	http.Redirect(w, r, back.String(), http.StatusSeeOther)
}

func (r *request) redirect() *url.URL {
	to, _ := url.Parse(r.RedirectURI) // [access.Client.AllowsRedirect] has parsed it
	return to
}
