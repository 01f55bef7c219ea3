package oauth

import (
	"context"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"wamcp/cmd/wamcp/internal/web/access"
)

// CodeExchange redeems a code, once.
func (s *Server) CodeExchange(ctx context.Context, r *op.ClientRequest[oidc.AccessTokenRequest]) (*op.Response, error) {
	if err := s.checkResource(r.Form); err != nil {
		return nil, err
	}
	return s.exchange(ctx, func(state *access.State) (*oidc.AccessTokenResponse, error) {
		g := state.ByCode(r.Data.Code)
		if !s.isHeldBy(g, r.Client) || g.RedirectURI != r.Data.RedirectURI {
			return nil, oidc.ErrInvalidGrant().WithDescription("the code is unknown or expired, or is for another client or redirect_uri")
		}
		if err := op.AuthorizeCodeChallenge(r.Data.CodeVerifier, &oidc.CodeChallenge{Challenge: g.Challenge, Method: oidc.CodeChallengeMethodS256}); err != nil {
			return nil, err
		}
		if g.Redeemed() {
			state.Revoke(g)
			return nil, nil
		}
		return s.issue(state, g, "", g.Scopes), nil
	})
}

// RefreshToken trades a refresh token for the next one.
func (s *Server) RefreshToken(ctx context.Context, r *op.ClientRequest[oidc.RefreshTokenRequest]) (*op.Response, error) {
	if err := s.checkResource(r.Form); err != nil {
		return nil, err
	}
	return s.exchange(ctx, func(state *access.State) (*oidc.AccessTokenResponse, error) {
		g := state.ByRefreshToken(r.Data.RefreshToken)
		if !s.isHeldBy(g, r.Client) {
			return nil, oidc.ErrInvalidGrant().WithDescription("the refresh token is unknown, expired or revoked")
		}
		if !g.Refresh.Matches(r.Data.RefreshToken) {
			state.Revoke(g)
			return nil, nil
		}
		current := &narrowed{scopes: g.Scopes}
		if err := op.ValidateRefreshTokenScopes(knownScopes(r.Data.Scopes), current); err != nil {
			return nil, err
		}
		return s.issue(state, g, r.Data.RefreshToken, current.scopes), nil
	})
}

// narrowed is the part of op.RefreshTokenRequest that checking scopes needs.
type narrowed struct {
	op.RefreshTokenRequest
	scopes []string
}

func (n *narrowed) GetScopes() []string              { return n.scopes }
func (n *narrowed) SetCurrentScopes(scopes []string) { n.scopes = scopes }

func (s *Server) isHeldBy(g *access.Grant, c op.Client) bool {
	return g != nil && g.ClientID == c.GetID() && g.Resource == s.Resource()
}

// exchange runs trade as one update, so that of two callers with the same secret only one gets tokens.
// A secret that is used twice has been copied: trade then revokes its grant, and returns neither tokens nor an error.
func (s *Server) exchange(ctx context.Context, trade func(*access.State) (*oidc.AccessTokenResponse, error)) (*op.Response, error) {
	var tokens *oidc.AccessTokenResponse
	err := s.store.Update(ctx, func(state *access.State) (err error) {
		tokens, err = trade(state)
		return err
	})
	if err != nil {
		return nil, s.public(err)
	}
	if tokens == nil {
		s.account.Log.Warn("a code or refresh token was used twice, so its grant is revoked; connect that client again")
		return nil, oidc.ErrInvalidGrant().WithDescription("it has been used before, so the grant is revoked")
	}
	return op.NewResponse(tokens), nil
}

func (s *Server) issue(state *access.State, g *access.Grant, spent string, scopes []string) *oidc.AccessTokenResponse {
	token, refresh := state.Issue(g, spent, scopes, s.account.Now())
	return &oidc.AccessTokenResponse{
		AccessToken: token, RefreshToken: refresh, TokenType: oidc.BearerToken, ExpiresIn: uint64(access.TokenLife.Seconds()), Scope: scopes,
	}
}

// Revocation ends the whole grant of either kind of token. By RFC 7009 an unknown one is no error.
func (s *Server) Revocation(ctx context.Context, r *op.ClientRequest[oidc.RevocationRequest]) (*op.Response, error) {
	grantIn := func(state *access.State) *access.Grant {
		if g, _ := state.ByToken(r.Data.Token); g != nil {
			return g
		}
		return state.ByRefreshToken(r.Data.Token)
	}
	// Reading first keeps a stranger from making us write.
	state, err := s.store.Read()
	if err != nil || !s.isHeldBy(grantIn(state), r.Client) {
		return op.NewResponse(struct{}{}), s.public(err)
	}
	wasLast := false
	err = s.store.Update(ctx, func(state *access.State) error {
		state.Revoke(grantIn(state))
		wasLast = state.Scopes(r.Client.GetID()) == nil
		return nil
	})
	if err == nil && wasLast {
		_, err = s.store.CancelSchedules(r.Client.GetID())
	}
	return op.NewResponse(struct{}{}), s.public(err)
}
