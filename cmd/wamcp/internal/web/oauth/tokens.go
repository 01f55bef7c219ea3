package oauth

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"wamcp/cmd/wamcp/internal/web/access"
)

type tokenResponse struct {
	Access    string `json:"access_token"`
	Type      string `json:"token_type"`
	Refresh   string `json:"refresh_token"`
	ExpiresIn int    `json:"expires_in"`
	Scope     string `json:"scope"`
}

// token redeems a code or a refresh token. It does so in one update, so that of two callers with the same secret
// only one gets tokens. A secret that is used twice has been copied, so its whole grant is revoked.
func (s *Server) token(r *http.Request) (any, error) {
	if err := parseForm(r); err != nil {
		return nil, err
	}
	check := s.checkCode
	required := []string{"code", "redirect_uri"}
	switch grantType := r.Form.Get("grant_type"); grantType {
	case "authorization_code":
	case "refresh_token":
		check = s.checkRefreshToken
		required = []string{"refresh_token"}
	case "":
		return nil, refuse(invalidRequest, "grant_type missing")
	default:
		return nil, refuse("unsupported_grant_type", "%s not supported", grantType)
	}
	clientID, err := s.authenticate(r)
	if err := cmp.Or(err, requireFields(r.Form, required...), s.checkResource(r.Form)); err != nil {
		return nil, err
	}
	var tokens *tokenResponse
	err = s.Store.Update(r.Context(), func(state *access.State) error {
		valid, err := check(state, clientID, r.Form)
		switch {
		case err != nil:
			return err
		case valid.reused:
			state.Revoke(valid.grant)
		default:
			tokens = &tokenResponse{Type: "Bearer", ExpiresIn: int(access.TokenLife.Seconds()), Scope: strings.Join(valid.scopes, " ")}
			tokens.Access, tokens.Refresh = state.Issue(valid.grant, valid.refreshToken, valid.scopes, s.Now())
		}
		return nil
	})
	if err == nil && tokens == nil {
		s.Log.Warn("a code or refresh token was used twice, so its grant is revoked; connect that client again")
		err = refuse(invalidGrant, "it has been used before, so the grant is revoked")
	}
	return tokens, err
}

// redemption is a code or a refresh token that its own client has presented.
type redemption struct {
	grant  *access.Grant
	scopes []string
	// refreshToken is empty for a code.
	refreshToken string
	reused       bool
}

// checkCode checks the verifier before reuse, so that somebody who has only seen the code cannot revoke its grant.
func (s *Server) checkCode(state *access.State, clientID string, form url.Values) (redemption, error) {
	grant := state.ByCode(form.Get("code"))
	digest := sha256.Sum256([]byte(form.Get("code_verifier")))
	switch {
	case !grant.IsHeldBy(clientID, s.Resource()) || grant.RedirectURI != form.Get("redirect_uri"):
		return redemption{}, refuse(invalidGrant, "the code is unknown or expired, or is for another client or redirect_uri")
	case form.Get("code_verifier") == "":
		return redemption{}, refuse(invalidRequest, "code_verifier required")
	case base64.RawURLEncoding.EncodeToString(digest[:]) != grant.Challenge:
		return redemption{}, refuse(invalidGrant, "invalid code_verifier")
	}
	return redemption{grant: grant, scopes: grant.Scopes, reused: grant.Redeemed()}, nil
}

// checkRefreshToken lets the client ask for fewer scopes than the grant has, and never for more.
func (s *Server) checkRefreshToken(state *access.State, clientID string, form url.Values) (redemption, error) {
	token := form.Get("refresh_token")
	grant := state.ByRefreshToken(token)
	switch {
	case !grant.IsHeldBy(clientID, s.Resource()):
		return redemption{}, refuse(invalidGrant, "the refresh token is unknown, expired or revoked")
	case !grant.Refresh.Matches(token):
		return redemption{grant: grant, reused: true}, nil
	case slices.Contains(knownScopes(form, nil), access.Send) && !grant.MaySend():
		return redemption{}, refusal{Code: "invalid_scope"}
	}
	return redemption{grant: grant, scopes: knownScopes(form, grant.Scopes), refreshToken: token}, nil
}

func requireFields(form url.Values, names ...string) error {
	for _, name := range names {
		if form.Get(name) == "" {
			return refuse(invalidRequest, "%s missing", name)
		}
	}
	return nil
}

// revoke ends the whole grant of either kind of token. By RFC 7009 an unknown one is no error.
func (s *Server) revoke(r *http.Request) (any, error) {
	badForm := parseForm(r)
	clientID, err := s.authenticate(r)
	if err := cmp.Or(badForm, err, requireFields(r.Form, "token")); err != nil {
		return nil, err
	}
	return struct{}{}, s.Store.RevokeToken(r.Context(), clientID, s.Resource(), r.Form.Get("token"))
}
