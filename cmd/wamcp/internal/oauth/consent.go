package oauth

import (
	_ "embed"
	"net/http"
	"net/url"
	"slices"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"wamcp/cmd/wamcp/internal/access"
	"wamcp/cmd/wamcp/internal/login"
)

//go:embed consent.html
var consentHTML string

var consentPage = login.NewPage(consentHTML)

type consentView struct {
	*access.Client
	// Destination is who gets the access. Unlike the name, a client cannot make it up.
	Destination        string
	IsLocal, WantsSend bool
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
	state, err := s.store.Read()
	if err != nil {
		login.Fail(w, s.account, err)
		return
	}
	c := state.Client(asked.ClientID)
	to, err := url.Parse(asked.RedirectURI)
	switch {
	case c == nil, err != nil, r.Method == http.MethodPost && !s.take(asked):
		login.Gone(w, s.account)
	case r.Method == http.MethodPost:
		s.answer(w, r, asked)
	default:
		view := consentView{Client: c, Destination: to.Host, IsLocal: access.IsLoopback(to.Hostname()), WantsSend: slices.Contains(asked.Scopes, access.Send)}
		if to.Scheme != "https" && to.Scheme != "http" {
			view.Destination, view.IsLocal = to.Scheme+":", true // any app can put any host after its scheme
		}
		consentPage.Show(w, s.account, http.StatusOK, view)
	}
}

// answer sends the browser back to the client, with a code or with the owner's no.
func (s *Server) answer(w http.ResponseWriter, r *http.Request, asked *request) {
	var response any = &oidc.Error{ErrorType: oidc.AccessDenied, State: asked.State}
	if r.PostFormValue("answer") == "yes" {
		grant := access.Grant{
			ClientID: asked.ClientID, Scopes: []string{access.Read}, Resource: s.Resource(), RedirectURI: asked.RedirectURI, Challenge: asked.CodeChallenge,
		}
		if r.PostFormValue("send") == "yes" && slices.Contains(asked.Scopes, access.Send) {
			grant.Scopes = append(grant.Scopes, access.Send)
		}
		err := s.store.Update(r.Context(), func(state *access.State) error {
			if state.Client(asked.ClientID) != nil {
				response = &op.CodeResponseType{Code: state.AddGrant(grant, s.account.Now()), State: asked.State}
			}
			return nil
		})
		if err != nil {
			login.Fail(w, s.account, err)
			return
		}
	}
	back, err := op.AuthResponseURLWithIssuer(asked.RedirectURI, oidc.ResponseTypeCode, oidc.ResponseModeQuery, response, oidc.NewEncoder(), s.issuer)
	if err != nil {
		login.Fail(w, s.account, err)
		return
	}
	http.Redirect(w, r, back, http.StatusSeeOther)
}
