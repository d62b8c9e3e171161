// Package proxy finds the way out of this machine, for all that ArenaBridge
// asks of the internet.
//
// The first of these that has an answer decides: the proxy in Settings, the
// usual environment variables, and on Windows the system's settings and script
// (PAC). Loopback is always reached directly. A proxy is given names, not
// addresses, so it works where this machine's DNS does not. If it fails, that
// is the answer: nothing falls back to a direct connection.
package proxy

import (
	"cmp"
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

// A Choice is what the operator has set. The zero value follows the system.
type Choice struct {
	Direct bool     // use no proxy, whatever the system says
	Proxy  *url.URL // use this one, with its password
}

// A Finder returns the operator's present choice. A nil Finder follows the system.
type Finder func() (Choice, error)

// A Source is where a proxy was found.
type Source string

// The sources.
const (
	FromSettings    Source = "settings"
	FromEnvironment Source = "environment"
	FromSystem      Source = "system"
)

// A Route is the way to one destination. The zero value is direct.
type Route struct {
	Proxy  *url.URL
	Source Source
}

// String describes the route without its user name or password.
func (r Route) String() string {
	if r.Proxy == nil {
		return "direct"
	}
	return withoutUser(r.Proxy) + " (" + string(r.Source) + ")"
}

// Route returns the way to target, of which the scheme and host count.
func (f Finder) Route(ctx context.Context, target *url.URL) (Route, error) {
	if IsLoopback(target.Hostname()) {
		return Route{}, nil
	}
	var choice Choice
	if f != nil {
		var err error
		if choice, err = f(); err != nil {
			return Route{}, err
		}
	}
	switch {
	case choice.Direct:
		return Route{}, nil
	case choice.Proxy != nil:
		// Settings has no list of exceptions, so NO_PROXY's hosts count. Its * only turns the system's proxy off.
		if onLocalNetwork(target.Hostname()) || exempt(target) && variable("no_proxy") != "*" {
			return Route{}, nil
		}
		return Route{choice.Proxy, FromSettings}, nil
	case exempt(target):
		return Route{}, nil
	}
	address, source := cmp.Or(variable(target.Scheme+"_proxy"), variable("all_proxy")), FromEnvironment
	if address == "" {
		address, source = systemProxy(ctx, target), FromSystem
	}
	if address == "" {
		return Route{}, nil
	}
	parsed, err := Parse(address)
	if err != nil {
		return Route{}, errUnusable.With("source", source).Because(err)
	}
	return Route{parsed, source}, nil
}

// Transport returns a new transport that asks f for the way to each request's host.
func (f Finder) Transport() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.Proxy = func(r *http.Request) (*url.URL, error) {
		route, err := f.Route(r.Context(), r.URL)
		return route.Proxy, err
	}
	transport.OnProxyConnectResponse = func(_ context.Context, via *url.URL, request *http.Request, answer *http.Response) error {
		return checkAnswer(via, request.Host, answer)
	}
	return transport
}

func variable(name string) string {
	return strings.TrimSpace(cmp.Or(os.Getenv(strings.ToUpper(name)), os.Getenv(name)))
}

// exempt reports whether NO_PROXY covers target.
func exempt(target *url.URL) bool {
	rules := httpproxy.Config{HTTPProxy: "proxy", HTTPSProxy: "proxy", NoProxy: variable("no_proxy")}
	via, _ := rules.ProxyFunc()(target) // it fails only under CGI
	return via == nil
}

// onLocalNetwork reports whether host can only be on this side of a proxy, like a model on the next desk.
func onLocalNetwork(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.IsPrivate() || addr.IsLinkLocalUnicast()
	}
	return !strings.Contains(host, ".") || strings.HasSuffix(strings.ToLower(host), ".local")
}

// IsLoopback reports whether host, a name or an address, means this machine.
func IsLoopback(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.Unmap().IsLoopback() || addr.IsUnspecified()
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

var fakeRange = netip.MustParsePrefix("198.18.0.0/15")

// IsFake reports whether addr is one that Clash and its kin, in TUN mode, make
// up as the answer to a DNS query. It says nothing of where the name leads.
func IsFake(addr netip.Addr) bool { return fakeRange.Contains(addr.Unmap()) }
