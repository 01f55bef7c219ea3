package access

import (
	"net/url"
)

// NamesakesThatSend finds the grants to send of other clients that registered themselves with this one's name and destination.
// A connector that is removed and added again is such a namesake, and so is a second account at the same assistant.
func (s *State) NamesakesThatSend(clientID, redirectURI string) (grants []*Grant) {
	client := s.Client(clientID)
	for _, g := range s.Grants {
		other := s.Client(g.ClientID)
		if other == nil || other == client || !other.Dynamic || other.Name != client.Name {
			continue
		}
		if g.MaySend() && destination(g.RedirectURI) == destination(redirectURI) {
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

// limitToReading takes the right to send from a grant and its tokens.
func (g *Grant) limitToReading() {
	g.Scopes = []string{Read}
	for i := range g.Tokens {
		g.Tokens[i].Scopes = []string{Read}
	}
}
