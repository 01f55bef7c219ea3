package oauth

import (
	"crypto/rand"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"wamcp/cmd/wamcp/internal/web/access"
	"wamcp/cmd/wamcp/internal/web/page"
)

const (
	requestLife = 10 * time.Minute
	maxRequests = 500
)

// refusalPage takes an error's code. It leaves out the description, which can quote what a stranger put in the link.
//
//go:embed refusal.html
var refusalPage page.Template

// request is a valid authorization request.
type request struct {
	// Grant is what the client asks for, and when the request expires. The owner may allow fewer scopes.
	access.Grant
	id, state string

	// mu is held while the page is served, so that a second tap finds the answer to the first.
	mu sync.Mutex
	// answer is nil until the owner gives one.
	answer *choice
	// code is empty unless the answer is yes.
	code string
}

// authorize sends the browser of a valid request to its consent page. It never refuses by redirecting:
// anybody can register a client, so a redirect before the owner's login would be an open redirect.
func (s *Server) authorize(w http.ResponseWriter, r *http.Request) {
	asked, err := s.parseRequest(r)
	if err != nil {
		refused := s.refusalOf(err)
		if page.Wanted(r) {
			s.Pages.Show(w, refused.status(), refusalPage, refused.Code)
		} else {
			page.WriteJSON(w, refused.status(), refused)
		}
		return
	}
	s.mu.Lock()
	s.requests = append(s.requests[max(0, len(s.requests)+1-maxRequests):], asked)
	s.mu.Unlock()
	http.Redirect(w, r, s.Issuer+consentPath+asked.id+"/", http.StatusFound)
}

func (s *Server) parseRequest(r *http.Request) (*request, error) {
	if err := parseForm(r); err != nil {
		return nil, err
	}
	form := r.Form
	client, err := s.client(form.Get("client_id"))
	if err != nil {
		return nil, err
	}
	challenge, err := base64.RawURLEncoding.DecodeString(form.Get("code_challenge"))
	switch {
	case form.Get("response_type") == "":
		return nil, refuse(invalidRequest, "The response type is missing in your request.")
	case form.Get("response_type") != "code":
		return nil, refuse("unauthorized_client", "The requested response type is missing in the client configuration.")
	case err != nil, len(challenge) != sha256.Size, form.Get("code_challenge_method") != "S256":
		return nil, refuse(invalidRequest, "a code_challenge by the method S256 is required")
	}
	if err := s.checkResource(form); err != nil {
		return nil, err
	}
	if !client.AllowsRedirect(form.Get("redirect_uri")) {
		return nil, refuse(invalidRequest, "The requested redirect_uri is missing in the client configuration.")
	}
	// A client that names none of our scopes leaves the choice to the owner, who is always asked.
	return &request{id: rand.Text(), state: form.Get("state"), Grant: access.Grant{
		ClientID: client.ID, Scopes: knownScopes(form, scopes), Resource: s.Resource(), RedirectURI: form.Get("redirect_uri"),
		Challenge: form.Get("code_challenge"), Expires: s.Now().Add(requestLife),
	}}, nil
}

// knownScopes drops the scopes that clients add by habit, such as offline_access, and adds read, which send implies.
// It returns fallback if none is left.
func knownScopes(form url.Values, fallback []string) []string {
	switch asked := strings.Fields(form.Get("scope")); {
	case slices.Contains(asked, access.Send):
		return []string{access.Read, access.Send}
	case slices.Contains(asked, access.Read):
		return []string{access.Read}
	}
	return fallback
}

// checkResource applies RFC 8707. Older clients name no resource, and some name the origin.
func (s *Server) checkResource(form url.Values) error {
	for _, named := range form["resource"] {
		named = strings.TrimSuffix(named, "/")
		if !strings.EqualFold(named, s.Resource()) && !strings.EqualFold(named, s.Issuer) {
			return refuse("invalid_target", "the only resource here is %s", s.Resource())
		}
	}
	return nil
}

// findRequest returns nil for one that is unknown or expired.
func (s *Server) findRequest(id string) *request {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, asked := range s.requests {
		if asked.id == id && s.Now().Before(asked.Expires) {
			return asked
		}
	}
	return nil
}
