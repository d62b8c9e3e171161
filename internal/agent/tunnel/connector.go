package tunnel

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/cloudflare/cloudflared/client"
	"github.com/cloudflare/cloudflared/connection"
	"github.com/cloudflare/cloudflared/features"
	"github.com/cloudflare/cloudflared/tunnelrpc/pogs"
	"github.com/rs/zerolog"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/proxy"
)

// ChildArg is the first argument of a process that must call [RunChild].
const ChildArg = "__tunnel"

// cloudflaredVersion is the release that go.mod pins. The edge is told it.
const cloudflaredVersion = "2026.10.2"

// RunChild is the whole life of a tunnel's child process. It returns when the
// edge connection ends or stdin closes, and the process must then exit.
func RunChild(stdin io.Reader, stdout io.Writer) error {
	var o orders
	if err := json.UnmarshalDecode(jsontext.NewDecoder(stdin, jsonform.Tolerant), &o); err != nil {
		return fmt.Errorf("%s is for ArenaBridge's own use: reading its orders: %w", ChildArg, err)
	}
	orphaned := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, stdin)
		close(orphaned)
	}()

	c := &connector{reports: make(chan report)}
	go func() { c.end(c.serve(context.Background(), o)) }()
	for {
		select {
		case <-orphaned:
			return nil
		case r := <-c.reports:
			if err := jsonform.WriteLine(stdout, r); err != nil || r.Err != nil {
				return err
			}
		}
	}
}

// A connector holds one connection to the edge.
//
// It is built from the parts that cloudflared's own supervisor uses, but
// without that supervisor, which obeys whatever routes the edge pushes and
// shows the reason for a failure only in its log.
type connector struct {
	connection.ControlStreamHandler
	reports    chan report
	registered atomic.Bool
}

// serve returns why the connection ended.
func (c *connector) serve(ctx context.Context, o orders) error {
	log := new(zerolog.New(c).Level(zerolog.InfoLevel))
	origin, err := newFixedOrigin(ctx, o, log)
	if err != nil {
		return err
	}
	identity, err := client.NewConfig(cloudflaredVersion, runtime.GOOS+"_"+runtime.GOARCH, httpOnly{})
	if err != nil {
		return err
	}
	identity.ConnectorID = o.Connector
	var via *url.URL
	if o.Proxy != "" {
		if via, err = proxy.Parse(o.Proxy); err != nil {
			return err
		}
	}
	conn, err := o.Edge.dial(ctx, via, o.Addr)
	if err != nil {
		return err
	}

	observer := connection.NewObserver(log)
	c.ControlStreamHandler = connection.NewControlStream(observer, c,
		&connection.TunnelProperties{Credentials: o.Credentials}, 0, ipOf(conn.RemoteAddr()),
		nil, o.Edge.Timeout, nil, o.Edge.Timeout, connection.HTTP2)
	options := identity.ConnectionOptionsSnapshot(ipOf(conn.LocalAddr()), 0)
	return explain(connection.NewHTTP2Connection(conn, origin, options, observer, 0, c, log).Serve(ctx))
}

// ServeControlStream ends the connector with its control stream. Left alone,
// cloudflared would keep a refused connection until the edge hung up.
func (c *connector) ServeControlStream(ctx context.Context, stream io.ReadWriteCloser, options *pogs.ConnectionOptions, config connection.TunnelConfigJSONGetter) error {
	err := c.ControlStreamHandler.ServeControlStream(ctx, stream, options, config)
	c.end(explain(err))
	return err
}

// Connected is how cloudflared says that the edge has registered us.
func (c *connector) Connected() {
	if !c.registered.Swap(true) {
		c.reports <- report{Registered: true}
	}
}

// IsConnected completes [connection.ConnectedFuse].
func (c *connector) IsConnected() bool { return c.registered.Load() }

func (c *connector) end(err error) { c.reports <- report{Err: fault.From(err)} }

// explain turns the end of a connection into a fault.
func explain(err error) *fault.Error {
	refusal, refused := errors.AsType[connection.ServerRegisterTunnelError](err)
	_, cutShort := errors.AsType[*pogs.RPCError](err)
	switch {
	case cutShort: // cloudflared files this too as a permanent refusal
		return errDropped.Because(err)
	case refused && (refusal.Permanent || strings.Contains(err.Error(), "Unauthorized")):
		return errTokenRejected.Because(err)
	case refused, errors.Is(err, connection.ErrDuplicateConnection):
		return errRefused.Because(err)
	default:
		return errDropped.Because(cmp.Or(err, io.EOF))
	}
}

// httpOnly offers the edge neither datagrams (UDP and ICMP) nor our logs. Being
// fixed, it also spares the DNS query by which cloudflared picks its features.
type httpOnly struct{}

func (httpOnly) Snapshot() features.FeatureSnapshot {
	return features.FeatureSnapshot{FeaturesList: []string{features.FeatureSerializedHeaders, features.FeatureAllowRemoteConfig}}
}

func ipOf(addr net.Addr) net.IP {
	host, _, _ := net.SplitHostPort(addr.String())
	return net.ParseIP(host)
}
