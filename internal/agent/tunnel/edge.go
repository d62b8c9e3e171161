package tunnel

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/url"
	"syscall"
	"time"

	"github.com/cloudflare/cloudflared/connection"
	"github.com/cloudflare/cloudflared/crypto"
	"github.com/cloudflare/cloudflared/features"
	"github.com/cloudflare/cloudflared/tlsconfig"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proxy"
)

// An Edge is the far side of a tunnel. The zero value is Cloudflare. Any other
// is taken as it stands, with no field filled in, so that a test's mistake
// cannot reach the real one.
type Edge struct {
	// API is the base URL of the service that hands out quick tunnels.
	API string `json:"api"`
	// Addrs are the edge's host:port addresses, tried in turn.
	Addrs []string `json:"addrs"`
	// RootCA, in PEM, replaces the system's and Cloudflare's roots.
	RootCA string `json:"root_ca"`
	// Scheme is that of public URLs.
	Scheme string `json:"scheme"`
	// Settle is how long a new name must be left alone after it registers.
	Settle time.Duration `json:"settle"`
	// Timeout bounds one request or dial.
	Timeout time.Duration `json:"timeout"`
	// Patience is how long the edge must refuse a tunnel before we believe it:
	// news of a tunnel takes a while to reach every server.
	Patience time.Duration `json:"patience"`
	// CheckAfter is how long after coming online the public address is tried. Zero is never.
	CheckAfter time.Duration `json:"check_after"`
}

// orCloudflare resolves the zero Edge. A token may name a region, such as "fed".
func (e Edge) orCloudflare(region string) Edge {
	if e.API != "" || len(e.Addrs) > 0 || e.RootCA != "" || e.Scheme != "" || e.Settle|e.Timeout|e.Patience|e.CheckAfter != 0 {
		return e
	}
	if region != "" {
		region += "-"
	}
	return Edge{
		API: "https://api.trycloudflare.com",
		// These are the targets of the SRV record that cloudflared asks for.
		// Naming them spares a kind of query that some home routers mangle.
		Addrs:  []string{region + "region1.v2.argotunnel.com:7844", region + "region2.v2.argotunnel.com:7844"},
		Scheme: "https",
		// A resolver that is asked for a new name in its first 15 to 25 seconds
		// remembers for half an hour that there is no such name.
		Settle:     25 * time.Second,
		Timeout:    15 * time.Second, // cloudflared's own
		Patience:   20 * time.Second,
		CheckAfter: 10 * time.Second,
	}
}

// addr returns the address for the nth turn.
func (e Edge) addr(n int) string {
	if len(e.Addrs) == 0 {
		return ""
	}
	return e.Addrs[n%len(e.Addrs)]
}

// dial opens a TLS connection to one of the edge's addresses, through a proxy unless via is nil.
func (e Edge) dial(ctx context.Context, via *url.URL, addr string) (net.Conn, error) {
	config, err := e.tlsConfig()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, e.Timeout)
	defer cancel()
	var watch fakeWatch
	dialer := &net.Dialer{
		// Notice in half a minute that an idle link has died without a word, as
		// it does when a laptop sleeps or changes networks.
		KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 10 * time.Second, Interval: 5 * time.Second, Count: 4},
		Control: func(network, address string, socket syscall.RawConn) error {
			return errors.Join(watch.see(network, address, socket), boundRetransmission(network, address, socket))
		},
	}
	plain, err := proxy.Dial(ctx, dialer, via, addr)
	if err != nil {
		return nil, explainDial(&watch, via, addr, err)
	}
	conn := tls.Client(plain, config)
	if err := conn.HandshakeContext(ctx); err != nil {
		_ = plain.Close()
		return nil, explainDial(&watch, via, addr, err)
	}
	return conn, nil
}

// explainDial blames whatever stands between here and the edge.
func explainDial(watch *fakeWatch, via *url.URL, addr string, err error) error {
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return errEdgeUntrusted.With("address", addr).Because(err)
	}
	if via == nil {
		err = watch.explain(addr, err)
	}
	if explained, ok := errors.AsType[*fault.Error](err); ok {
		return explained
	}
	if via != nil { // many accept a connection before they have made their own
		return errEdgeBehindProxy.With("address", addr).With("proxy", via.Host).Because(err)
	}
	return errEdgeUnreachable.With("address", addr).Because(err)
}

// tlsConfig is cloudflared's for HTTP/2. We never use QUIC: mainland China
// throttles it, and cloudflared takes minutes to fall back.
func (e Edge) tlsConfig() (*tls.Config, error) {
	config, err := tlsconfig.CreateTunnelConfig("", connection.HTTP2.TLSSettings().ServerName)
	if err != nil {
		return nil, err
	}
	if e.RootCA != "" {
		config.RootCAs = x509.NewCertPool()
		config.RootCAs.AppendCertsFromPEM([]byte(e.RootCA))
	}
	return crypto.TLSConfigWithCurvePreferences(config, features.PostQuantumPrefer)
}

// Probe reports whether a quick tunnel could be opened from here: whether the
// edge and the API answer. It creates no tunnel and looks up no tunnel's name.
// If both are out of reach it names the edge, which every tunnel needs.
func Probe(ctx context.Context, edge Edge, finder proxy.Finder) error {
	edge = edge.orCloudflare("")
	api := make(chan error, 1)
	go func() {
		_, _, err := edge.call(ctx, finder, http.MethodHead, "/")
		api <- err
	}()
	if err := edge.probeAddrs(ctx, finder); err != nil {
		return err
	}
	return <-api
}

// probeAddrs succeeds as soon as one address does.
func (e Edge) probeAddrs(ctx context.Context, finder proxy.Finder) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results := make(chan error, len(e.Addrs))
	for _, addr := range e.Addrs {
		go func() {
			results <- e.probeAddr(ctx, finder, addr)
		}()
	}
	var err error = errNoEdgeAddress
	for range e.Addrs {
		if err = <-results; err == nil {
			break
		}
	}
	return err
}

func (e Edge) probeAddr(ctx context.Context, finder proxy.Finder, addr string) error {
	route, err := routeTo(ctx, finder, addr)
	if err != nil {
		return err
	}
	conn, err := e.dial(ctx, route.Proxy, addr)
	if err == nil {
		_ = conn.Close()
	}
	return err
}

// RouteToEdge returns the way that a tunnel's connection would take.
func RouteToEdge(ctx context.Context, edge Edge, finder proxy.Finder) (proxy.Route, error) {
	return routeTo(ctx, finder, edge.orCloudflare("").addr(0))
}

// routeTo treats the edge connection as HTTPS, which is how a proxy sees it.
func routeTo(ctx context.Context, finder proxy.Finder, addr string) (proxy.Route, error) {
	return finder.Route(ctx, &url.URL{Scheme: "https", Host: addr})
}
