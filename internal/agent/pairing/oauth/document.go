package oauth

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json/v2"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"arenabridge/internal/platform/proxy"
)

const (
	maxDocument  = 16 << 10
	documentWait = 10 * time.Second
	lookupWait   = 4 * time.Second
)

// publicName is a host name with a dot and a last label of letters, so no way to spell an address passes.
var publicName = regexp.MustCompile(`^([a-z0-9-]+\.)+[a-z][a-z0-9-]*[a-z]$`)

// parseDocumentURL accepts a client_id that names a client ID metadata document.
func parseDocumentURL(id string) (*url.URL, bool) {
	address, err := url.Parse(id)
	if err != nil || len(id) > maxClientID || !plain(id) || address.Scheme != "https" || address.User != nil {
		return nil, false
	}
	host := strings.TrimSuffix(strings.ToLower(address.Host), ":443")
	dotted := slices.ContainsFunc(strings.Split(address.Path, "/"), func(part string) bool { return part == "." || part == ".." })
	return address, publicName.MatchString(host) && !strings.Contains(host, ".0x") && !proxy.IsLoopback(host) && len(address.Path) > 1 && !dotted
}

// documents fetches what clients say of themselves at their ids. The address
// is a stranger's choice, so it must never lead into the operator's own network.
type documents struct {
	proxy  proxy.Finder
	lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dial   func(ctx context.Context, via *url.URL, address string) (net.Conn, error)
	tls    *tls.Config // nil trusts the system's roots
}

func newDocuments(finder proxy.Finder) documents {
	return documents{proxy: finder, lookup: net.DefaultResolver.LookupNetIP, dial: func(ctx context.Context, via *url.URL, address string) (net.Conn, error) {
		return proxy.Dial(ctx, &net.Dialer{Timeout: lookupWait}, via, address)
	}}
}

// clientFor returns the client that a request's document describes, if that lists its redirect.
// Its error is a [*refusal].
func (d documents) clientFor(ctx context.Context, asked request) (client, error) {
	data, refused := d.fetch(ctx, asked.document)
	if refused != nil {
		return client{}, refused
	}
	var described struct {
		ID        string   `json:"client_id"`
		Name      string   `json:"client_name"`
		Redirects []string `json:"redirect_uris"`
	}
	if json.Unmarshal(data, &described) != nil || described.ID != asked.clientID {
		return client{}, refuse("invalid_client", "The metadata document must be a JSON object whose client_id is its own URL.")
	}
	if !slices.ContainsFunc(described.Redirects, func(own string) bool { return matches(own, asked.redirectURI) }) {
		return client{}, refuse("invalid_request", "The redirect_uri is not in the metadata document of this client.")
	}
	// The host is the one thing that was proved, so it comes first, where no long name can push it out of sight.
	found := asked.client
	if name := strings.TrimSpace(described.Name); (client{name, found.Redirects}).check() == nil {
		found.Name += ": " + name
	}
	return found, nil
}

func (d documents) fetch(ctx context.Context, address *url.URL) ([]byte, *refusal) {
	ctx, cancel := context.WithTimeout(ctx, documentWait)
	defer cancel()
	unreachable := refuse("invalid_client", "The metadata document could not be fetched in %v. Check the proxy in the settings of ArenaBridge, and try again.", documentWait)
	route, err := d.proxy.Route(ctx, address)
	if err != nil {
		return nil, unreachable
	}
	targets, refused := d.resolve(ctx, strings.ToLower(address.Hostname()), route.Proxy != nil)
	if refused != nil {
		return nil, refused
	}
	// A transport, unlike a client, follows no redirect. It dials what was checked, and asks DNS no second time.
	transport := &http.Transport{TLSClientConfig: d.tls, DisableKeepAlives: true, MaxResponseHeaderBytes: maxDocument,
		DialContext: func(context.Context, string, string) (conn net.Conn, err error) {
			for _, target := range targets {
				if conn, err = d.dial(ctx, route.Proxy, net.JoinHostPort(target, "443")); err == nil {
					break
				}
			}
			return conn, err
		}}
	request := &http.Request{Method: http.MethodGet, URL: address, Header: http.Header{"Accept": {"application/json"}, "User-Agent": {"ArenaBridge"}}}
	response, err := transport.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return nil, unreachable
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxDocument+1))
	switch {
	case response.StatusCode != http.StatusOK:
		return nil, refuse("invalid_client", "The address of the metadata document answered HTTP %d.", response.StatusCode)
	case len(data) > maxDocument:
		return nil, refuse("invalid_client", "The metadata document is over the limit of %d bytes.", maxDocument)
	case err != nil:
		return nil, unreachable
	}
	return data, nil
}

// resolve returns what to dial for host: its addresses, all of them public.
//
// Behind a proxy this machine's DNS may be dead or lie, and in TUN mode it makes
// addresses up. Nothing can then be checked, so only a familiar host is dialled by name.
func (d documents) resolve(ctx context.Context, host string, proxied bool) ([]string, *refusal) {
	familiar := slices.Contains(familiarPlaces, host)
	if familiar && proxied {
		return []string{host}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, lookupWait)
	defer cancel()
	addrs, _ := d.lookup(ctx, "ip", host) // a failure leaves none
	var targets []string
	for _, addr := range addrs {
		if familiar && proxy.IsFake(addr) {
			return []string{addr.Unmap().String()}, nil
		}
		targets = append(targets, addr.Unmap().String())
	}
	if len(addrs) == 0 || slices.ContainsFunc(addrs, isPrivate) {
		return nil, refuse("invalid_client", "The host of the client_id has no public address as seen from this computer, so nothing was fetched. Use dynamic client registration.")
	}
	slices.SortStableFunc(targets, func(a, b string) int { return cmp.Compare(strings.Count(a, ":"), strings.Count(b, ":")) }) // IPv4 first
	return targets, nil
}

var (
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	// reserved are IANA's special-purpose ranges that netip calls global.
	reserved = []string{
		"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "198.18.0.0/15", "198.51.100.0/24",
		"203.0.113.0/24", "240.0.0.0/4", "2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20",
	}
)

func isPrivate(addr netip.Addr) bool {
	addr = addr.Unmap()
	return !addr.IsGlobalUnicast() || addr.IsPrivate() || addr.Is6() && !globalIPv6.Contains(addr) ||
		slices.ContainsFunc(reserved, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(addr) })
}
