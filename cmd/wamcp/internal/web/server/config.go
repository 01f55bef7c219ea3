package server

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"wamcp/cmd/wamcp/internal/web/access"
)

// minToken keeps a token that a person chose from being guessed.
const minToken = 32

// Config says where a server listens, and under which names it is reached.
type Config struct {
	// Address is a port, or a host and a port. With no host it is loopback.
	Address string
	// PublicURL is the origin of the owner's proxy. It turns OAuth on.
	PublicURL string
	// Hosts are further names that the Host header may hold.
	Hosts []string
	// Token, if set, takes the place of the stored bearer token.
	Token string
}

// Clean checks c as a person typed it, and puts it in the form that [Listen] needs.
func (c *Config) Clean() (err error) {
	if !strings.Contains(c.Address, ":") {
		c.Address = ":" + c.Address
	}
	host, port, err := net.SplitHostPort(c.Address)
	_, badPort := strconv.ParseUint(port, 10, 16)
	if err != nil || badPort != nil {
		return errors.New("the address to listen on is a port such as 8765, or a host and a port such as 127.0.0.1:8765")
	}
	c.Address = net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port)
	c.Token = strings.TrimSpace(c.Token)
	if c.Token != "" && (len(c.Token) < minToken || len(strings.Fields(c.Token)) > 1) {
		return fmt.Errorf("a bearer token has at least %d characters and no spaces", minToken)
	}
	for i, name := range c.Hosts {
		c.Hosts[i] = hostname(name)
		if strings.Contains(name, "/") || c.Hosts[i] == "" {
			return fmt.Errorf("%q is not a host name", name)
		}
	}
	if c.PublicURL != "" {
		c.PublicURL, err = origin(c.PublicURL)
	}
	return err
}

// origin writes an address as a browser does in its Origin header. The address of the endpoint itself is taken too.
func origin(address string) (string, error) {
	u, err := url.Parse(strings.TrimSuffix(strings.TrimRight(address, "/"), "/mcp"))
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && (u.Scheme != "http" || !access.IsLoopback(u.Hostname())) {
		return "", errors.New("the public URL starts with https://, as in https://wa.example.com")
	}
	if u.Path != "" || u.RawQuery != "" || u.Fragment != "" || u.User != nil {
		return "", errors.New("the public URL has no path, since OAuth is discovered at the root; give wamcp a host name of its own")
	}
	defaultPort := map[string]string{"https": ":443", "http": ":80"}[u.Scheme]
	host, err := idna.ToASCII(strings.TrimSuffix(strings.ToLower(u.Host), defaultPort))
	return u.Scheme + "://" + host, err
}

func hostname(hostAndPort string) string {
	return strings.ToLower((&url.URL{Host: hostAndPort}).Hostname())
}
