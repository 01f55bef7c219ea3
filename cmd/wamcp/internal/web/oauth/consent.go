package oauth

import (
	_ "embed"
	"net/http"
	"net/url"
	"slices"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"wamcp/cmd/wamcp/internal/web/access"
	"wamcp/cmd/wamcp/internal/web/login"
)

//go:embed consent.html
var consentHTML string

//go:embed answered.html
var answeredHTML string

var (
	consentPage  = login.NewPage(consentHTML)
	answeredPage = login.NewPage(answeredHTML)
)

type consentView struct {
	*access.Client
	// Destination is who gets the access. Unlike the name, a client cannot make it up.
	Destination        string
	IsLocal, WantsSend bool
	// MaySend is true if an earlier consent lets the client send.
	MaySend bool
	// NamesakeMaySend is true if what seems an earlier registration of the same connector may send.
	NamesakeMaySend bool
}

type answeredView struct {
	ClientID string
	Allowed  bool
}

// choice is what the owner picks on the consent page.
type choice struct{ allows, sends bool }

// answer is a choice that has been recorded.
type answer struct {
	choice
	// code is empty for a no.
	code string
}

func choiceIn(r *http.Request, asked *request) choice {
	allows := r.PostFormValue("answer") == "yes"
	return choice{allows: allows, sends: allows && r.PostFormValue("send") == "yes" && slices.Contains(asked.Scopes, access.Send)}
}

func (s *Server) consent(w http.ResponseWriter, r *http.Request) {
	asked := s.request(r.PathValue("id"))
	if asked == nil {
		login.Gone(w, s.account)
		return
	}
	if !s.gate.Admits(w, r) {
		return
	}
	asked.mu.Lock()
	defer asked.mu.Unlock()
	state, err := s.store.Read()
	if err != nil {
		login.Fail(w, s.account, err)
		return
	}
	to, err := url.Parse(asked.RedirectURI)
	switch {
	case state.Client(asked.ClientID) == nil, err != nil:
		login.Gone(w, s.account)
	case asked.answer != nil:
		s.repeatAnswer(w, r, asked, state)
	case r.Method == http.MethodPost:
		s.takeAnswer(w, r, asked)
	default:
		view := consentView{
			Client: state.Client(asked.ClientID), Destination: to.Host, IsLocal: access.IsLoopback(to.Hostname()),
			WantsSend: slices.Contains(asked.Scopes, access.Send), MaySend: slices.Contains(state.Scopes(asked.ClientID), access.Send),
			NamesakeMaySend: len(state.NamesakesThatSend(asked.ClientID, asked.RedirectURI)) > 0,
		}
		if to.Scheme != "https" && to.Scheme != "http" {
			view.Destination, view.IsLocal = to.Scheme+":", true // any app can put any host after its scheme
		}
		consentPage.Show(w, s.account, http.StatusOK, view)
	}
}

func (s *Server) takeAnswer(w http.ResponseWriter, r *http.Request, asked *request) {
	given := answer{choice: choiceIn(r, asked)}
	if given.allows {
		grant := access.Grant{
			ClientID: asked.ClientID, Scopes: []string{access.Read}, Resource: s.Resource(), RedirectURI: asked.RedirectURI, Challenge: asked.CodeChallenge,
		}
		if given.sends {
			grant.Scopes = append(grant.Scopes, access.Send)
		}
		err := s.store.Update(r.Context(), func(state *access.State) error {
			if state.Client(asked.ClientID) == nil {
				return nil
			}
			if !given.sends && r.PostFormValue("namesakes") == "read" {
				for _, earlier := range state.NamesakesThatSend(asked.ClientID, asked.RedirectURI) {
					earlier.KeepToReading()
				}
			}
			given.code = state.AddGrant(grant, s.account.Now())
			return nil
		})
		if err != nil {
			login.Fail(w, s.account, err)
			return
		}
	}
	asked.answer = &given
	s.sendBack(w, r, asked)
}

// repeatAnswer serves a second tap or a reload, for which the browser has dropped the first redirect.
// A code that the client has redeemed is not given again, since its second use would revoke the grant.
func (s *Server) repeatAnswer(w http.ResponseWriter, r *http.Request, asked *request, state *access.State) {
	given := asked.answer
	posted := r.Method == http.MethodPost
	grant := state.ByCode(given.code)
	view := answeredView{ClientID: asked.ClientID, Allowed: given.allows}
	switch {
	case given.allows && grant == nil:
		login.Gone(w, s.account)
	case posted && choiceIn(r, asked) != given.choice:
		answeredPage.Show(w, s.account, http.StatusNotFound, view)
	case given.allows && !grant.Redeemed(), !given.allows && posted:
		s.sendBack(w, r, asked)
	default:
		answeredPage.Show(w, s.account, http.StatusOK, view)
	}
}

// sendBack sends the browser to the client, with the code or with the owner's no.
func (s *Server) sendBack(w http.ResponseWriter, r *http.Request, asked *request) {
	var response any = &oidc.Error{ErrorType: oidc.AccessDenied, State: asked.State}
	if code := asked.answer.code; code != "" {
		response = &op.CodeResponseType{Code: code, State: asked.State}
	}
	back, err := op.AuthResponseURLWithIssuer(asked.RedirectURI, oidc.ResponseTypeCode, oidc.ResponseModeQuery, response, oidc.NewEncoder(), s.issuer)
	if err != nil {
		login.Fail(w, s.account, err)
		return
	}
	http.Redirect(w, r, back, http.StatusSeeOther)
}
