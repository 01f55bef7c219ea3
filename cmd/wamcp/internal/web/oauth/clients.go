package oauth

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"

	"wamcp/cmd/wamcp/internal/web/access"
)

var errUnknownClient = refuse(invalidClient, "the client is unknown or its secret is wrong; remove the connector and add it again")

// parseForm keeps the last value of a repeated parameter. Only resource may have several (RFC 8707).
func parseForm(r *http.Request) error {
	if r.ParseForm() != nil {
		return refuse(invalidRequest, "error parsing form")
	}
	for name, values := range r.Form {
		if name != "resource" {
			r.Form[name] = values[len(values)-1:]
		}
	}
	return nil
}

func (s *Server) client(id string) (*access.Client, error) {
	state, err := s.Store.Read()
	if err != nil {
		return nil, err
	}
	if client := state.Client(id); client != nil {
		return client, nil
	}
	return nil, errUnknownClient
}

// authenticate returns the ID of the client that calls the token or revocation endpoint (RFC 6749, section 2.3).
// It needs the form parsed. A public client has no secret, and PKCE ties its code to it.
func (s *Server) authenticate(r *http.Request) (string, error) {
	id, secret := r.Form.Get("client_id"), r.Form.Get("client_secret")
	if user, password, isBasic := r.BasicAuth(); isBasic {
		if id != "" && secret != "" {
			return "", refuse(invalidRequest, "client authentication must not use more than one method")
		}
		var badID, badSecret error
		id, badID = url.QueryUnescape(user)
		secret, badSecret = url.QueryUnescape(password)
		if badID != nil || badSecret != nil {
			return "", refuse(invalidClient, "invalid basic auth header")
		}
	}
	if id == "" {
		return "", refuse(invalidRequest, "client_id must be provided")
	}
	client, err := s.client(id)
	if err == nil && client.Secret != "" && !client.Secret.Matches(secret) {
		err = errUnknownClient
	}
	return id, err
}

// registration is the part of an RFC 7591 request that wamcp uses.
type registration struct {
	Name         string   `json:"client_name,omitempty"`
	RedirectURIs []string `json:"redirect_uris"`
	AuthMethod   string   `json:"token_endpoint_auth_method"`
}

type registrationResponse struct {
	registration
	ID            string   `json:"client_id"`
	IssuedAt      int64    `json:"client_id_issued_at"`
	Secret        string   `json:"client_secret,omitempty"`
	SecretExpires int64    `json:"client_secret_expires_at"` // 0 is never
	GrantTypes    []string `json:"grant_types"`
	ResponseTypes []string `json:"response_types"`
}

// register is open to anybody, and gives no access: it only lets a client ask the owner.
func (s *Server) register(r *http.Request) (any, error) {
	if !s.registrations.AllowN(s.Now(), 1) {
		return nil, refuse(unavailable, "too many registrations")
	}
	var asked registration
	err := json.NewDecoder(r.Body).Decode(&asked)
	asked.AuthMethod = cmp.Or(asked.AuthMethod, "client_secret_basic")
	if err != nil || !slices.Contains(authMethods, asked.AuthMethod) {
		return nil, refuse("invalid_client_metadata", "send JSON of at most %d bytes, with token_endpoint_auth_method one of %v", maxBody, authMethods)
	}
	if err := access.CheckRedirects(asked.RedirectURIs); err != nil {
		return nil, refuse("invalid_redirect_uri", "%v", err)
	}
	client, secret, err := s.Store.Register(r.Context(), access.Registration{
		Name: asked.Name, RedirectURIs: asked.RedirectURIs, Public: asked.AuthMethod == "none", Dynamic: true,
	})
	asked.Name = client.Name
	return registrationResponse{
		registration: asked, ID: client.ID, IssuedAt: client.Created.Unix(), Secret: secret, GrantTypes: grantTypes, ResponseTypes: responseTypes,
	}, err
}
