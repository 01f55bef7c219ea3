package access

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"wamcp/domain/text"
)

const (
	// A stranger is a client that registered itself and that the owner has not let in.
	maxStrangers = 50
	strangerLife = 24 * time.Hour
	// idleLife is how long a client that registered itself is kept after its last use.
	idleLife = 90 * 24 * time.Hour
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

// Registration asks for a new client.
type Registration struct {
	Name         string
	RedirectURIs []string
	// Public leaves it without a secret, and Dynamic says that it registers itself.
	Public, Dynamic bool
}

// Register adds a client. Only a hash of the secret is stored, so it cannot be had again.
// Past the cap the oldest stranger makes room, so strangers never push out a client in use.
func (s *Store) Register(ctx context.Context, r Registration) (client Client, secret string, err error) {
	if err := CheckRedirects(r.RedirectURIs); err != nil {
		return Client{}, "", err
	}
	client = Client{ID: strings.ToLower(rand.Text()), Name: text.Excerpt(r.Name, 60), RedirectURIs: r.RedirectURIs, Dynamic: r.Dynamic, Created: s.now()}
	if !r.Public {
		secret = newSecret()
		client.Secret = HashOf(secret)
	}
	err = s.Update(ctx, func(state *State) error {
		state.Clients = append(state.Clients, &client)
		strangers := slices.DeleteFunc(slices.Clone(state.Clients), func(c *Client) bool { return !c.isStranger() })
		if len(strangers) > maxStrangers {
			state.removeClient(strangers[0].ID)
		}
		return nil
	})
	return client, secret, err
}

// Client returns nil for an unknown ID.
func (s *State) Client(id string) *Client {
	return find(s.Clients, func(c *Client) bool { return c.ID == id })
}

func (s *State) removeClient(id string) {
	s.Clients = slices.DeleteFunc(s.Clients, func(c *Client) bool { return c.ID == id })
	s.Grants = slices.DeleteFunc(s.Grants, func(g *Grant) bool { return g.ClientID == id })
}

func find[T any](all []*T, wanted func(*T) bool) *T {
	if i := slices.IndexFunc(all, wanted); i >= 0 {
		return all[i]
	}
	return nil
}
