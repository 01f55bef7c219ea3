package access

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"wamcp/domain"
)

const (
	maxRedirects      = 10
	maxRedirectLength = 500
)

// CheckRedirects refuses a list of redirect addresses that a client may not register.
func CheckRedirects(addresses []string) error {
	if len(addresses) == 0 || len(addresses) > maxRedirects {
		return domain.Errorf(domain.InvalidRequest, "a client has from 1 to %d redirect addresses", maxRedirects)
	}
	if i := slices.IndexFunc(addresses, isBadRedirect); i >= 0 {
		return domain.Errorf(domain.InvalidRequest, "redirect address %d must be https, http on loopback or an app's own scheme, "+
			"in at most %d ASCII characters, with no user name or fragment", i+1, maxRedirectLength)
	}
	return nil
}

// AllowsRedirect reports whether address is exactly one that c registered. On loopback only the path and the query
// must match, since a native app listens wherever it can (RFC 8252).
func (c *Client) AllowsRedirect(address string) bool {
	if isBadRedirect(address) {
		return false
	}
	asked := parseLoopback(address)
	return slices.ContainsFunc(c.RedirectURIs, func(registered string) bool {
		known := parseLoopback(registered)
		return address == registered || asked != nil && known != nil && asked.Path == known.Path && asked.RawQuery == known.RawQuery
	})
}

// parseLoopback returns nil unless address is that of a web server on this computer.
func parseLoopback(address string) *url.URL {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || !IsLoopback(u.Hostname()) {
		return nil
	}
	return u
}

// isBadRedirect refuses all but ASCII, so that the host on the consent page cannot be a look-alike.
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
