package access

import (
	"cmp"
	"crypto/rand"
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
	// Challenge is PKCE's, by S256.
	Challenge string `json:"challenge"`
	Code      Hash   `json:"code_sha256"`
	// Family is the first half of all its refresh tokens, by which a spent one is recognised.
	// It is empty until the code is redeemed.
	Family  Hash    `json:"family_sha256,omitempty"`
	Refresh Hash    `json:"refresh_sha256,omitempty"`
	Tokens  []Token `json:"tokens,omitempty"`
	// Expires ends the code, and later the refresh token.
	Expires time.Time `json:"expires"`
}

// Token is an access token.
type Token struct {
	Hash    Hash      `json:"sha256"`
	Scopes  []string  `json:"scopes"`
	Expires time.Time `json:"expires"`
}

// AddGrant records the owner's consent for a client that exists, and returns its code.
// The latest consent counts: one to read only ends the client's grants to send.
func (s *State) AddGrant(g Grant, now time.Time) (code string) {
	if !slices.Contains(g.Scopes, Send) {
		s.Grants = slices.DeleteFunc(s.Grants, func(earlier *Grant) bool {
			return earlier.ClientID == g.ClientID && slices.Contains(earlier.Scopes, Send)
		})
	}
	code = NewSecret()
	g.Code, g.Expires = HashOf(code), now.Add(codeLife)
	s.Grants, s.Client(g.ClientID).Used = append(s.Grants, &g), now
	return code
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

// Issue returns new tokens of g. They take the place of spent, a refresh token, or of the code if that is empty.
func (s *State) Issue(g *Grant, spent string, scopes []string, now time.Time) (token, refresh string) {
	family := cmp.Or(familyOf(spent), rand.Text())
	token, refresh = NewSecret(), family+"."+NewSecret()
	g.Family, g.Refresh, g.Expires = HashOf(family), HashOf(refresh), now.Add(refreshLife)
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

// Revoke ends a grant with all its tokens.
func (s *State) Revoke(g *Grant) {
	s.Grants = slices.DeleteFunc(s.Grants, func(other *Grant) bool { return other == g })
}
