package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/netip"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"wamcp/cmd/wamcp/internal/web/access"
)

// refuseOtherSites refuses the requests that a page on another site could make a browser send.
func (s *Server) refuseOtherSites(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch origin := r.Header.Get("Origin"); {
		case !s.answersTo(hostname(r.Host)):
			http.Error(w, "this server does not answer to that Host; see --public-url and --allow-host", http.StatusForbidden)
		case origin != "" && !s.isOwnOrigin(origin, r):
			http.Error(w, "this server does not answer to pages of another Origin", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// answersTo refuses the name of a site that has rebound its DNS to this address. An IP address cannot be rebound.
func (s *Server) answersTo(host string) bool {
	_, err := netip.ParseAddr(host)
	return access.IsLoopback(host) || slices.Contains(s.config.Hosts, host) || err == nil && s.Exposed()
}

// isOwnOrigin accepts the public URL, and plain HTTP at the request's own Host unless that Host is the public one, which is HTTPS.
func (s *Server) isOwnOrigin(origin string, r *http.Request) bool {
	return origin == s.config.PublicURL || origin == "http://"+r.Host && "https://"+r.Host != s.config.PublicURL
}

// authenticated lets through the owner's token, and unexpired OAuth tokens that were issued for this address.
func (s *Server) authenticated(next http.Handler) http.Handler {
	options := &auth.RequireBearerTokenOptions{AllowMissingExpiration: true}
	if s.oauth != nil {
		options.ResourceMetadataURL = s.oauth.ResourceMetadataURL()
	}
	checked := auth.RequireBearerToken(s.verify, options)(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.oauth == nil && r.Header.Get("Authorization") == "" {
			w.Header().Set("WWW-Authenticate", "Bearer") // the SDK omits a challenge with no parameters
		}
		checked.ServeHTTP(w, r)
	})
}

func (s *Server) verify(_ context.Context, token string, r *http.Request) (*auth.TokenInfo, error) {
	state, err := s.Access.Read()
	if err != nil {
		s.Log.Error("no token can be checked", "error", err)
		return nil, errors.New("wamcp failed; its log says why")
	}
	// UserID ties a session to whoever opened it.
	info := &auth.TokenInfo{UserID: "owner", Scopes: []string{access.Read, access.Send}}
	if !access.HashOf(cmp.Or(s.config.Token, state.Token)).Matches(token) {
		grant, issued := state.ByToken(token)
		if grant == nil || s.oauth == nil || grant.Resource != s.oauth.Resource() || !s.Now().Before(issued.Expires) {
			return nil, auth.ErrInvalidToken
		}
		info = &auth.TokenInfo{UserID: grant.ClientID, Scopes: issued.Scopes}
	}
	rules, _ := s.Policies.For(r.Context()) // with settings that cannot be read, the tool says so and makes no link
	base := cmp.Or(s.config.PublicURL, "http://"+r.Host)
	info.Extra = map[string]any{callerKey: caller{state, rules.Settings, info.UserID, info.Scopes, base, s.Now}}
	return info, nil
}
