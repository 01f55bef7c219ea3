package access

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"slices"
	"time"
)

// Holder is a client that has access, or that the owner has registered.
type Holder struct {
	ID, Name string
	// Hosts are where its codes go. Unlike its name, it cannot make them up.
	Hosts            []string
	MayRead, MaySend bool
	Created, Used    time.Time
}

// Overview is who may use a profile over HTTP. It holds no secret.
type Overview struct {
	Holders []Holder
	// HasToken is set once there is a bearer token.
	HasToken bool
	// Version changes when the holders or the token do.
	Version string
}

// Overview leaves out the clients that registered themselves and have no access.
func (s *Store) Overview() (o Overview, err error) {
	state, err := s.Read()
	if err != nil {
		return o, err
	}
	if _, err := os.Stat(s.file.Path); err == nil {
		o.HasToken = true
	}
	version := sha256.New()
	fmt.Fprintln(version, state.Token)
	for _, c := range state.Clients {
		scopes := state.Scopes(c.ID)
		if c.Dynamic && scopes == nil {
			continue
		}
		fmt.Fprintln(version, c.ID)
		o.Holders = append(o.Holders, Holder{
			ID: c.ID, Name: c.Name, Hosts: c.hosts(), MayRead: scopes != nil, MaySend: slices.Contains(scopes, Send), Created: c.Created, Used: c.Used,
		})
	}
	o.Version = fmt.Sprintf("%x", version.Sum(nil)[:8])
	return o, nil
}

func (c *Client) hosts() (hosts []string) {
	for _, uri := range c.RedirectURIs {
		if u, err := url.Parse(uri); err == nil && u.Hostname() != "" && !slices.Contains(hosts, u.Hostname()) {
			hosts = append(hosts, u.Hostname())
		}
	}
	return hosts
}
