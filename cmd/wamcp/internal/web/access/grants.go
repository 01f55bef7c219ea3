package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/url"
	"slices"
	"strings"
	"time"
)

// The scopes. Every grant has Read, since the preview of a send can show any message.
const (
	Read = "read"
	Send = "send"
)

const (
	codeLife = 2 * time.Minute
	// TokenLife is how long an access token lasts.
	TokenLife = time.Hour
	// refreshLife starts again at each refresh.
	refreshLife = 30 * 24 * time.Hour
	// maxTokens leaves the access token before the latest valid, for calls made during a refresh.
	maxTokens = 2
)

// Grant is one consent of the owner's, from its code through all the tokens that follow from it.
type Grant struct {
	ClientID string   `json:"client_id"`
	Scopes   []string `json:"scopes"`
	// Resource is the audience: the only address at which its tokens count.
	Resource    string `json:"resource"`
	RedirectURI string `json:"redirect_uri"`
	// Challenge is the PKCE code challenge, by the method S256.
	Challenge string `json:"challenge"`
	Code      Hash   `json:"code_sha256"`
	// Family is the prefix that all its refresh tokens share, by which a spent one is recognised.
	// It is empty until the code is redeemed.
	Family  Hash    `json:"family_sha256,omitempty"`
	Refresh Hash    `json:"refresh_sha256,omitempty"`
	Tokens  []Token `json:"tokens,omitempty"`
	// Expires is when the code expires or, once that is redeemed, the refresh token.
	Expires time.Time `json:"expires"`
}

// Token is an access token.
type Token struct {
	Hash    Hash      `json:"sha256"`
	Scopes  []string  `json:"scopes"`
	Expires time.Time `json:"expires"`
}

func (g *Grant) MaySend() bool { return slices.Contains(g.Scopes, Send) }

// IsHeldBy reports whether g, which may be nil, was given to a client for a resource.
func (g *Grant) IsHeldBy(clientID, resource string) bool {
	return g != nil && g.ClientID == clientID && g.Resource == resource
}

// Grant records the owner's consent and returns its code, or no code if the client has been revoked meanwhile.
// The latest consent counts: one to read only ends the client's grants to send. With limitNamesakes,
// it also takes sending from those of [State.NamesakesThatSend].
func (s *Store) Grant(ctx context.Context, g Grant, limitNamesakes bool) (code string, err error) {
	err = s.Update(ctx, func(state *State) error {
		client := state.Client(g.ClientID)
		if client == nil {
			return nil
		}
		if !g.MaySend() {
			state.Grants = slices.DeleteFunc(state.Grants, func(earlier *Grant) bool { return earlier.ClientID == g.ClientID && earlier.MaySend() })
		}
		if !g.MaySend() && limitNamesakes {
			for _, earlier := range state.NamesakesThatSend(g.ClientID, g.RedirectURI) {
				earlier.Scopes = []string{Read}
				for i := range earlier.Tokens {
					earlier.Tokens[i].Scopes = []string{Read}
				}
			}
		}
		code = newSecret()
		g.Code = HashOf(code)
		g.Expires = s.now().Add(codeLife)
		state.Grants = append(state.Grants, &g)
		client.Used = s.now()
		return nil
	})
	return code, err
}

// Scopes is the most that a client's grants allow, or nil if it has none.
func (s *State) Scopes(clientID string) (scopes []string) {
	for _, g := range s.Grants {
		if g.ClientID == clientID && len(g.Scopes) > len(scopes) {
			scopes = g.Scopes
		}
	}
	return scopes
}

// Issue returns new tokens of g, in exchange for the refresh token spent or, if that is empty, for the code.
func (s *State) Issue(g *Grant, spent string, scopes []string, now time.Time) (token, refresh string) {
	family := cmp.Or(familyOf(spent), rand.Text())
	token = newSecret()
	refresh = family + "." + newSecret()
	g.Family = HashOf(family)
	g.Refresh = HashOf(refresh)
	g.Expires = now.Add(refreshLife)
	g.Tokens = append(g.Tokens[max(0, len(g.Tokens)+1-maxTokens):], Token{HashOf(token), scopes, now.Add(TokenLife)})
	s.Client(g.ClientID).Used = now
	return token, refresh
}

func familyOf(refresh string) string {
	family, _, _ := strings.Cut(refresh, ".")
	return family
}

// Redeemed reports whether the code has been used.
func (g *Grant) Redeemed() bool { return g.Family != "" }

// ByCode finds the grant of a code, used or not.
func (s *State) ByCode(code string) *Grant {
	return find(s.Grants, func(g *Grant) bool { return g.Code.Matches(code) })
}

// ByRefreshToken finds the grant of a refresh token, spent or not.
func (s *State) ByRefreshToken(refresh string) *Grant {
	return find(s.Grants, func(g *Grant) bool { return g.Family.Matches(familyOf(refresh)) })
}

// ByToken finds an access token, expired or not.
func (s *State) ByToken(token string) (*Grant, Token) {
	for _, g := range s.Grants {
		for _, t := range g.Tokens {
			if t.Hash.Matches(token) {
				return g, t
			}
		}
	}
	return nil, Token{}
}

// NamesakesThatSend finds the grants to send of other clients that registered themselves with this one's name and destination.
// A connector that is removed and added again is such a namesake, and so is a second account at the same assistant.
func (s *State) NamesakesThatSend(clientID, redirectURI string) (grants []*Grant) {
	client := s.Client(clientID)
	for _, g := range s.Grants {
		other := s.Client(g.ClientID)
		isNamesake := other != nil && other != client && other.Dynamic && other.Name == client.Name
		if isNamesake && g.MaySend() && destination(g.RedirectURI) == destination(redirectURI) {
			grants = append(grants, g)
		}
	}
	return grants
}

// destination leaves out what a connector changes from one registration to the next: the port and the path.
func destination(redirectURI string) string {
	u, err := url.Parse(redirectURI)
	if err != nil {
		return redirectURI
	}
	return u.Scheme + "://" + u.Hostname()
}
