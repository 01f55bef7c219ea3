package settings

import (
	"errors"
	"net/url"
	"strings"
)

// LoginURL is an address that may hold a login, before its host or in its query. It prints without that.
type LoginURL string

func (u LoginURL) String() string {
	address, err := url.Parse(string(u))
	if err != nil || u == "" {
		return Secret(u).String()
	}
	shown := address.Scheme + "://"
	if address.User != nil {
		shown += hidden + "@"
	}
	shown += address.Host + address.EscapedPath()
	if address.RawQuery != "" {
		shown += "?" + hidden
	}
	return shown
}

// IsRemote reports whether the address is that of another machine.
func (u LoginURL) IsRemote() bool { return remoteHost(string(u)) != "" }

// authorityURL takes plain http, as most authorities use it: a reply is signed. A password may not cross the internet that way.
func authorityURL(text string) (LoginURL, error) {
	if text == "" {
		return "", nil
	}
	address, err := url.Parse(text)
	switch {
	case !strings.HasPrefix(strings.ToLower(text), "http://") && !strings.HasPrefix(strings.ToLower(text), "https://"):
		return "", errNotAnAddress
	case strings.Contains(text, "@") && (err != nil || address.User == nil || strings.Contains(address.Path+address.Fragment, "@")):
		// A slash in a password makes the rest of it a path, which is shown.
		return "", errors.New("must have the signs in its user and password percent-encoded, as in any address")
	case err != nil || address.Hostname() == "" || strings.Contains(text, hidden):
		return "", errNotAnAddress
	case address.User != nil && address.Scheme == "http" && !isNear(address.Hostname()):
		return "", errors.New("must start with https:// to hold a password, which http:// would show to the network")
	}
	return LoginURL(text), nil
}

var errNotAnAddress = errors.New("must be an address that starts with https:// or http://")
