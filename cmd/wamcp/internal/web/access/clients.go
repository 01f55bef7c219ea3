package access

import (
	"crypto/rand"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/text"
)

const (
	// maxStrangers caps the clients that have registered themselves and that the owner has not let in.
	maxStrangers = 50
	strangerLife = 24 * time.Hour
	// idleLife is how long a client that registered itself is kept after its last use.
	idleLife = 90 * 24 * time.Hour

	maxRedirects      = 10
	maxRedirectLength = 500
)

// Client is a program that may ask the owner for a grant.
type Client struct {
	ID           string   `json:"id"`
	Name         string   `json:"name"`
	RedirectURIs []string `json:"redirect_uris"`
	// Secret is empty for a public client.
	Secret Hash `json:"secret_sha256,omitempty"`
	// Dynamic is set if it registered itself, and then its name is only its own claim.
	Dynamic bool      `json:"dynamic,omitempty"`
	Created time.Time `json:"created"`
	// Used is when it last got a code or a token.
	Used time.Time `json:"used,omitzero"`
}

func (c *Client) isStranger() bool { return c.Dynamic && c.Used.IsZero() }

func (c *Client) isStale(now time.Time) bool {
	if c.isStranger() {
		return now.Sub(c.Created) > strangerLife
	}
	return c.Dynamic && now.Sub(c.Used) > idleLife
}

// NewClient returns a public client for [State.AddClient], or refuses its redirect addresses.
func NewClient(name string, redirectURIs []string, now time.Time) (*Client, error) {
	if len(redirectURIs) == 0 || len(redirectURIs) > maxRedirects {
		return nil, domain.Errorf(domain.InvalidRequest, "a client has from 1 to %d redirect addresses", maxRedirects)
	}
	if i := slices.IndexFunc(redirectURIs, isBadRedirect); i >= 0 {
		return nil, domain.Errorf(domain.InvalidRequest, "redirect address %d must be https, http on loopback or an app's own scheme, "+
			"in at most %d ASCII characters, with no user name or fragment", i+1, maxRedirectLength)
	}
	return &Client{ID: strings.ToLower(rand.Text()), Name: text.Excerpt(name, 60), RedirectURIs: redirectURIs, Created: now}, nil
}

// isBadRedirect wants ASCII so that the host on the consent page cannot be a look-alike.
func isBadRedirect(address string) bool {
	u, err := url.Parse(address)
	if err != nil || len(address) > maxRedirectLength || u.User != nil || u.Opaque != "" ||
		strings.ContainsFunc(address+u.Host, func(r rune) bool { return r <= ' ' || r > '~' || r == '#' || r == '\\' }) {
		return true
	}
	switch u.Scheme {
	case "https":
		return u.Hostname() == ""
	case "http":
		return !IsLoopback(u.Hostname())
	}
	return slices.Contains([]string{"", "javascript", "vbscript", "data", "blob", "file", "about", "ftp", "ws", "wss"}, u.Scheme)
}

// IsLoopback reports whether a host name or address means this computer.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// AddSecret makes c a confidential client. The secret cannot be had again.
func (c *Client) AddSecret() (secret string) {
	secret = NewSecret()
	c.Secret = HashOf(secret)
	return secret
}

// AddClient registers c. Past the cap the oldest stranger makes room, so strangers never push out a client in use.
func (s *State) AddClient(c *Client) {
	s.Clients = append(s.Clients, c)
	strangers := slices.DeleteFunc(slices.Clone(s.Clients), func(c *Client) bool { return !c.isStranger() })
	if len(strangers) > maxStrangers {
		s.removeClient(strangers[0].ID)
	}
}

// Client returns nil for an unknown ID.
func (s *State) Client(id string) *Client {
	return find(s.Clients, func(c *Client) bool { return c.ID == id })
}

// RevokeClient removes a client and its grants. Links do not say whose they are, so all of them end.
func (s *State) RevokeClient(id string) error {
	if s.Client(id) == nil {
		return domain.Errorf(domain.NotFound, "there is no such client").WithHint("`wamcp access list` shows the clients and their IDs.")
	}
	s.removeClient(id)
	s.Key = NewSecret()
	return nil
}

func (s *State) removeClient(id string) {
	s.Clients = slices.DeleteFunc(s.Clients, func(c *Client) bool { return c.ID == id })
	s.Grants = slices.DeleteFunc(s.Grants, func(g *Grant) bool { return g.ClientID == id })
}

func (s *State) prune(now time.Time) {
	s.Clients = slices.DeleteFunc(s.Clients, func(c *Client) bool { return c.isStale(now) })
	s.Grants = slices.DeleteFunc(s.Grants, func(g *Grant) bool { return !now.Before(g.Expires) || s.Client(g.ClientID) == nil })
}

func find[T any](all []*T, wanted func(*T) bool) *T {
	if i := slices.IndexFunc(all, wanted); i >= 0 {
		return all[i]
	}
	return nil
}
