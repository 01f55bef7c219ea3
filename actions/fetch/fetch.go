// Package fetch downloads a file from the public web, and from nowhere else.
package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"code.dny.dev/ssrf"

	"wamcp/domain"
)

const (
	maxRedirects = 5
	saveItHint   = "Ask the user to save the file in a folder of attach_dirs, and give its path."
)

// Client fetches over https. It uses no proxy, because a proxy would resolve the name to an address that is never checked.
type Client struct {
	Resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	// Dial is given only IP addresses that have been found public.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Roots is nil for the system's.
	Roots *x509.CertPool
	// Timeout covers the whole of a download.
	Timeout time.Duration
}

// New returns a client of the real network.
func New() *Client {
	return &Client{Resolve: net.DefaultResolver.LookupNetIP, Dial: (&net.Dialer{Timeout: 5 * time.Second}).DialContext, Timeout: 25 * time.Second}
}

// Get copies a file of at most limit bytes to w, and returns what the server calls it.
func (c *Client) Get(ctx context.Context, address string, limit int64, w io.Writer) (name string, err error) {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	request, err := newRequest(ctx, address)
	if err != nil {
		return "", err
	}
	client := http.Client{
		Transport:     &http.Transport{DialContext: c.dialPublic, TLSClientConfig: &tls.Config{RootCAs: c.Roots}, DisableKeepAlives: true},
		CheckRedirect: checkRequest,
	}
	response, err := client.Do(request)
	if err != nil {
		return "", explain(ctx, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", domain.Errorf(domain.MediaUnavailable, "the URL answered with status %d", response.StatusCode).WithHint(saveItHint)
	}
	size := response.ContentLength
	if size <= limit {
		// After a timeout a server may still end its answer cleanly, so ctx is checked too.
		if size, err = io.Copy(w, io.LimitReader(response.Body, limit+1)); err != nil || ctx.Err() != nil {
			return "", explain(ctx, err)
		}
	}
	if size > limit {
		return "", domain.Errorf(domain.TooLarge, "the file at that URL has more than %d bytes", limit).WithHint("Send the link as a text instead.")
	}
	_, stated, _ := mime.ParseMediaType(response.Header.Get("Content-Disposition")) // most answers have none
	return cmp.Or(stated["filename"], path.Base(response.Request.URL.Path)), nil
}

// Check refuses an address that [Client.Get] is sure to refuse. It uses no network, so a name is judged only by Get.
func Check(address string) error {
	request, err := newRequest(context.Background(), address)
	if err != nil {
		return err
	}
	host := strings.ToLower(strings.TrimSuffix(request.URL.Hostname(), "."))
	ip, _ := netip.ParseAddr(host) // it may be a name
	if ip.IsValid() && isPrivate(ip) || strings.HasSuffix("."+host, ".localhost") {
		return errPrivate()
	}
	return nil
}

func newRequest(ctx context.Context, address string) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || request.URL.Scheme == "https" && request.URL.Hostname() == "" {
		return nil, domain.Errorf(domain.InvalidRequest, "file is not a valid URL").WithHint("Give the whole address, starting with https://.")
	}
	return request, checkRequest(request, nil)
}

func checkRequest(request *http.Request, earlier []*http.Request) error {
	request.Header.Del("Referer") // a signed address is not for the next host
	switch {
	case request.URL.Scheme != "https":
		return domain.Errorf(domain.Forbidden, "the URL, or one that it leads to, is not https").WithHint(saveItHint)
	case request.URL.User != nil:
		return domain.Errorf(domain.Forbidden, "a URL with a user name or password is not public").WithHint(saveItHint)
	case len(earlier) > maxRedirects:
		return domain.Errorf(domain.MediaUnavailable, "the URL redirects more than %d times", maxRedirects).WithHint(saveItHint)
	}
	return nil
}

var addressFilter = ssrf.New()

func isPrivate(ip netip.Addr) bool { return addressFilter.SafeAddr(ip.Unmap()) != nil }

func errPrivate() error {
	return domain.Errorf(domain.Forbidden, "the URL, or one that it leads to, is at a private address").WithHint(saveItHint)
}

// dialPublic resolves a name once and connects to the very address that it checked, so that a second answer cannot differ.
func (c *Client) dialPublic(ctx context.Context, network, address string) (conn net.Conn, err error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	ips, err := c.Resolve(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(ips, isPrivate) {
		return nil, errPrivate()
	}
	err = errors.New("the host has no address")
	for _, ip := range ips {
		if conn, err = c.Dial(ctx, network, net.JoinHostPort(ip.Unmap().String(), port)); err == nil {
			break
		}
	}
	return conn, err
}

func explain(ctx context.Context, err error) error {
	if known, ok := errors.AsType[*domain.Error](err); ok {
		return known
	}
	if ctx.Err() != nil {
		return domain.Errorf(domain.MediaUnavailable, "the URL did not give its file in time").WithHint(saveItHint)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return domain.Errorf(domain.MediaUnavailable, "the URL could not be fetched: %s", domain.Redact(err.Error())).WithHint(saveItHint)
}
