package edgetest

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/cloudflare/cloudflared/connection"
	"github.com/cloudflare/cloudflared/tunnelrpc"
	"github.com/cloudflare/cloudflared/tunnelrpc/pogs"
	"github.com/google/uuid"
)

// A link is one connector's connection. The connector dials, but on the
// connection it is the edge that acts as the HTTP/2 client.
type link struct {
	edge     *Edge
	conn     net.Conn
	client   http.RoundTripper
	features []string
}

// listen opens the edge's TLS listener, and returns its certificate as PEM.
func listen(t testing.TB) (net.Listener, string) {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{
		DNSNames:  []string{connection.HTTP2.TLSSettings().ServerName},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return listener, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}

// serveLink opens the control stream, and answers the connector's calls on it
// until either side hangs up.
func (e *Edge) serveLink(conn net.Conn) {
	l := &link{edge: e, conn: conn}
	e.mu.Lock()
	e.links[l] = true
	down, silent := e.down, e.silent
	e.mu.Unlock()
	defer func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.drop(l)
	}()
	if down {
		return
	} else if silent {
		_, _ = io.Copy(io.Discard, conn) // until the connector hangs up
		return
	}

	// HTTP/2 is agreed beforehand, with no ALPN, so the transport sees no TLS.
	transport := &http.Transport{
		Protocols: new(http.Protocols), DisableCompression: true,
		DialContext: func(context.Context, string, string) (net.Conn, error) { return struct{ net.Conn }{conn}, nil },
	}
	transport.Protocols.SetUnencryptedHTTP2(true)
	var err error
	if l.client, err = transport.NewClientConn(e.t.Context(), "http", conn.RemoteAddr().String()); err != nil {
		return
	}
	fromEdge, toConnector := io.Pipe()
	defer func() { _ = toConnector.Close() }()
	response, err := l.send("edge.invalid", connection.InternalUpgradeHeader, connection.ControlStreamUpgrade, fromEdge)
	if err != nil {
		return
	}
	defer func() { _ = response.Body.Close() }()
	_ = tunnelrpc.NewRegistrationServer(l).Serve(e.t.Context(), struct {
		io.Reader
		io.WriteCloser
	}{response.Body, toConnector})
}

// send makes one of the edge's own requests, whose kind a header names.
func (l *link) send(host, header, value string, body io.Reader) (*http.Response, error) {
	request, err := http.NewRequestWithContext(l.edge.t.Context(), http.MethodPut, "https://"+host, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set(header, value)
	return l.client.RoundTrip(request)
}

// drop ends a link. The caller holds the lock.
func (e *Edge) drop(l *link) {
	_ = l.conn.Close()
	delete(e.links, l)
	for _, s := range e.sites {
		if s.link == l {
			s.link = nil
		}
	}
}

// unauthorized is a refusal, in words that Cloudflare's edge is known to use.
type unauthorized string

func (u unauthorized) Error() string { return "Unauthorized: " + string(u) }

// RegisterConnection checks a connector's credentials and gives it the site's traffic.
func (l *link) RegisterConnection(_ context.Context, auth pogs.TunnelAuth, id uuid.UUID, _ byte, options *pogs.ConnectionOptions) (*pogs.ConnectionDetails, error) {
	e := l.edge
	e.mu.Lock()
	defer e.mu.Unlock()
	i := slices.IndexFunc(e.sites, func(s *site) bool { return s.token.TunnelID == id && !s.forgotten })
	if i < 0 || e.refusals > 0 {
		e.refusals = max(e.refusals-1, 0)
		return nil, unauthorized("Failed to get tunnel")
	}
	s := e.sites[i]
	if auth.AccountTag != s.token.AccountTag || !bytes.Equal(auth.TunnelSecret, s.token.TunnelSecret) {
		return nil, unauthorized("Invalid tunnel secret")
	}
	s.link, l.features = l, options.Client.Features
	return &pogs.ConnectionDetails{UUID: uuid.New(), Location: "loopback", TunnelIsRemotelyManaged: s.named}, nil
}

func (*link) UnregisterConnection(context.Context) {}

func (*link) UpdateLocalConfiguration(context.Context, []byte) error { return nil }
