package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"

	httphelper "github.com/zitadel/oidc/v3/pkg/http"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"wamcp/cmd/wamcp/internal/web/access"
)

// client is a stored client as the library sees it. The rest of op.Client serves ID tokens
// and the library's own login flow, which are never reached.
type client struct {
	op.Client
	stored *access.Client
}

func (c client) GetID() string                    { return c.stored.ID }
func (c client) RedirectURIs() []string           { return c.stored.RedirectURIs }
func (client) ResponseTypes() []oidc.ResponseType { return responseTypes }
func (client) GrantTypes() []oidc.GrantType       { return grantTypes }
func (client) IsScopeAllowed(scope string) bool   { return slices.Contains(scopes, scope) }
func (client) DevMode() bool                      { return false }

// ApplicationType makes redirect addresses match exactly, but for those on loopback, whose port is free (RFC 8252).
func (client) ApplicationType() op.ApplicationType { return op.ApplicationTypeNative }

func (s *Server) client(id string) (client, error) {
	state, err := s.store.Read()
	if err != nil {
		return client{}, s.public(err)
	}
	if stored := state.Client(id); stored != nil {
		return client{stored: stored}, nil
	}
	return client{}, unknownClient()
}

func unknownClient() error {
	refusal := oidc.ErrInvalidClient().WithDescription("the client is unknown or its secret is wrong; remove the connector and add it again")
	return op.NewStatusError(refusal, http.StatusUnauthorized)
}

// VerifyClient authenticates a caller of the token and revocation endpoints.
func (s *Server) VerifyClient(_ context.Context, r *op.Request[op.ClientCredentials]) (op.Client, error) {
	c, err := s.client(r.Data.ClientID)
	if err == nil && c.stored.Secret != "" && !c.stored.Secret.Matches(r.Data.ClientSecret) {
		err = unknownClient()
	}
	return c, err
}

// registration is what wamcp keeps of a request by RFC 7591.
type registration struct {
	Name         string          `json:"client_name,omitempty"`
	RedirectURIs []string        `json:"redirect_uris"`
	AuthMethod   oidc.AuthMethod `json:"token_endpoint_auth_method"`
}

type registered struct {
	registration
	ID            string              `json:"client_id"`
	IssuedAt      int64               `json:"client_id_issued_at"`
	Secret        string              `json:"client_secret,omitempty"`
	SecretExpires int64               `json:"client_secret_expires_at"` // 0 is never
	GrantTypes    []oidc.GrantType    `json:"grant_types"`
	ResponseTypes []oidc.ResponseType `json:"response_types"`
}

// register is open to anybody, and gives no access: it only lets a client ask the owner.
func (s *Server) register(w http.ResponseWriter, r *http.Request) {
	now := s.account.Now()
	if !s.registrations.AllowN(now, 1) {
		w.Header().Set("Retry-After", "5")
		httphelper.MarshalJSONWithStatus(w, &oidc.Error{ErrorType: "temporarily_unavailable", Description: "too many registrations"}, http.StatusTooManyRequests)
		return
	}
	var asked registration
	err := json.NewDecoder(r.Body).Decode(&asked)
	if asked.AuthMethod = cmp.Or(asked.AuthMethod, oidc.AuthMethodBasic); err != nil || !slices.Contains(authMethods, asked.AuthMethod) {
		refusal := &oidc.Error{ErrorType: "invalid_client_metadata"}
		op.WriteError(w, r, refusal.WithDescription("send JSON of at most %d bytes, with token_endpoint_auth_method one of %v", maxBody, authMethods), nil)
		return
	}
	c, err := access.NewClient(asked.Name, asked.RedirectURIs, now)
	if err != nil {
		op.WriteError(w, r, &oidc.Error{ErrorType: "invalid_redirect_uri", Description: err.Error()}, nil)
		return
	}
	c.Dynamic, asked.Name = true, c.Name
	answer := registered{registration: asked, ID: c.ID, IssuedAt: now.Unix(), GrantTypes: grantTypes, ResponseTypes: responseTypes}
	if asked.AuthMethod != oidc.AuthMethodNone {
		answer.Secret = c.AddSecret()
	}
	err = s.store.Update(r.Context(), func(state *access.State) error {
		state.AddClient(c)
		return nil
	})
	if err != nil {
		op.WriteError(w, r, s.public(err), nil)
		return
	}
	httphelper.MarshalJSONWithStatus(w, answer, http.StatusCreated)
}
