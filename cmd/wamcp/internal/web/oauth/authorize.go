package oauth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"wamcp/cmd/wamcp/internal/web/access"
)

const (
	requestLife = 10 * time.Minute
	maxWaiting  = 500
)

// request is a client's wish for a grant.
type request struct {
	*oidc.AuthRequest
	id      string
	expires time.Time

	// mu is held while the page is served, so that a second tap finds the answer to the first.
	mu sync.Mutex
	// answer is nil until the owner gives one.
	answer *answer
}

// VerifyAuthRequest finds the client, and refuses here all that the library would refuse by redirecting:
// anybody can register a client, so a redirect before the owner's login would be an open one.
func (s *Server) VerifyAuthRequest(_ context.Context, r *op.Request[oidc.AuthRequest]) (*op.ClientRequest[oidc.AuthRequest], error) {
	c, err := s.client(r.Data.ClientID)
	if err != nil {
		return nil, err
	}
	if err := op.ValidateAuthReqResponseType(c, r.Data.ResponseType); err != nil {
		return nil, err
	}
	challenge, err := base64.RawURLEncoding.DecodeString(r.Data.CodeChallenge)
	if err != nil || len(challenge) != sha256.Size || r.Data.CodeChallengeMethod != oidc.CodeChallengeMethodS256 {
		return nil, oidc.ErrInvalidRequest().WithDescription("a code_challenge by the method S256 is required")
	}
	if err := s.checkResource(r.Form); err != nil {
		return nil, err
	}
	// A client that names none of our scopes leaves the choice to the owner, who is always asked.
	if r.Data.Scopes, r.Data.Prompt = knownScopes(r.Data.Scopes), nil; r.Data.Scopes == nil {
		r.Data.Scopes = slices.Clone(scopes)
	}
	return &op.ClientRequest[oidc.AuthRequest]{Request: r, Client: c}, nil
}

// knownScopes drops those that clients add by habit, such as offline_access, and adds what send implies.
func knownScopes(asked []string) []string {
	switch {
	case slices.Contains(asked, access.Send):
		return []string{access.Read, access.Send}
	case slices.Contains(asked, access.Read):
		return []string{access.Read}
	}
	return nil
}

// checkResource applies RFC 8707. Older clients name no resource, and some name the origin.
func (s *Server) checkResource(form url.Values) error {
	for _, named := range form["resource"] {
		if named = strings.TrimSuffix(named, "/"); !strings.EqualFold(named, s.Resource()) && !strings.EqualFold(named, s.issuer) {
			return oidc.ErrInvalidTarget().WithDescription("the only resource here is %s", s.Resource())
		}
	}
	return nil
}

// Authorize sends the browser of a valid request to its consent page.
func (s *Server) Authorize(_ context.Context, r *op.ClientRequest[oidc.AuthRequest]) (*op.Redirect, error) {
	asked := &request{AuthRequest: r.Data, id: rand.Text(), expires: s.account.Now().Add(requestLife)}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting = append(s.waiting[max(0, len(s.waiting)+1-maxWaiting):], asked)
	return op.NewRedirect(s.issuer + consentPath + asked.id + "/"), nil
}

// request returns nil for one that is unknown or expired.
func (s *Server) request(id string) *request {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.waiting, func(r *request) bool { return r.id == id }); i >= 0 && s.account.Now().Before(s.waiting[i].expires) {
		return s.waiting[i]
	}
	return nil
}
