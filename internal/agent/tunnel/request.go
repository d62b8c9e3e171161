package tunnel

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync/atomic"
	"syscall"

	"arenabridge/internal/platform/proxy"
)

// request makes one HTTP request, through the proxy if there is one, and follows no redirect.
func (e Edge) request(ctx context.Context, finder proxy.Finder, method, address, userAgent string) (status int, body []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", userAgent)
	request.Close = true
	route, err := finder.Route(ctx, request.URL)
	if err != nil {
		return 0, nil, err
	}
	var watch fakeWatch
	transport := finder.Transport()
	transport.Proxy, transport.DialContext = http.ProxyURL(route.Proxy), (&net.Dialer{Control: watch.see}).DialContext
	transport.TLSHandshakeTimeout = 0 // the client's covers it
	client := http.Client{
		Transport: transport, Timeout: e.Timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		if blamed := route.Explain(request.URL.Host, failure.Err); blamed != nil {
			return 0, nil, blamed
		}
		return 0, nil, watch.explain(request.URL.Host, failure.Err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err = io.ReadAll(io.LimitReader(response.Body, 64<<10))
	return response.StatusCode, body, err
}

// A fakeWatch notices that a dial went to an address made up by a proxy
// program in TUN mode. A failure is then that program's doing, not a firewall's.
type fakeWatch struct{ seen atomic.Pointer[netip.Addr] }

// see is a [net.Dialer.Control].
func (w *fakeWatch) see(_, address string, _ syscall.RawConn) error {
	if to, err := netip.ParseAddrPort(address); err == nil && proxy.IsFake(to.Addr()) {
		w.seen.Store(new(to.Addr()))
	}
	return nil
}

// explain returns err, with advice for TUN mode if that is in use.
func (w *fakeWatch) explain(address string, err error) error {
	if fake := w.seen.Load(); fake != nil {
		return errFakeAddress.With("address", address).With("fake", *fake).Because(err)
	}
	return err
}
