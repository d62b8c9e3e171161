package tunnel_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/agent/tunnel/edgetest"
)

func TestQuickTunnelIsOnlineOnlyOnceItsNameHasSettled(t *testing.T) {
	t.Parallel()
	edge := edgetest.Start(t).Config()
	edge.Settle = time.Second
	var visits atomic.Int32
	w := start(t, tunnel.Config{Edge: edge, Origin: serve(t, func(http.ResponseWriter, *http.Request) { visits.Add(1) })})

	var s tunnel.Status
	for _, step := range []tunnel.Step{tunnel.Requesting, tunnel.Connecting, tunnel.Settling} {
		if s = w.next(); s.State != tunnel.Starting || s.Step != step || (s.URL == "") != (step == tunnel.Requesting) {
			t.Fatalf("got %+v, want step %s", s, step)
		}
	}
	if online := w.next(); online != (tunnel.Status{State: tunnel.Online, URL: s.URL}) {
		t.Fatalf("got %+v, want online at %s", online, s.URL)
	}
	if s.ReadyAt.IsZero() || time.Now().Before(s.ReadyAt) {
		t.Errorf("online before the name was ready, at %v", s.ReadyAt)
	}
	if visits.Load() != 0 {
		t.Error("the tunnel visited its own address")
	}
}

func TestOriginSeesThePublicHost(t *testing.T) {
	t.Parallel()
	origin := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.WriteHeader(http.StatusTeapot)
		_, _ = fmt.Fprintf(w, "http://%s%s %s", r.Host, r.RequestURI, body)
	})
	url := start(t, tunnel.Config{Edge: edgetest.Start(t).Config(), Origin: origin}).until(tunnel.Online).URL + "/a%2Fb?c=%E4%B8%AD"
	large := strings.Repeat("补丁\r\n", 1<<19)
	if status, body := post(t, url, large); status != http.StatusTeapot || body != url+" "+large {
		t.Errorf("got %d %.80q", status, body)
	}
}

func TestRequestsRunSideBySide(t *testing.T) {
	t.Parallel()
	const n = 50
	var arrived atomic.Int32
	all := make(chan struct{})
	origin := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		if arrived.Add(1) == n {
			close(all)
		}
		select {
		case <-all:
		case <-time.After(time.Minute):
			w.WriteHeader(http.StatusRequestTimeout)
		}
	})
	url := start(t, tunnel.Config{Edge: edgetest.Start(t).Config(), Origin: origin}).until(tunnel.Online).URL
	var wg sync.WaitGroup
	for range n {
		wg.Go(func() {
			if status, body := post(t, url, ""); status != http.StatusOK {
				t.Errorf("got %d %s", status, body)
			}
		})
	}
	wg.Wait()
}

func TestNamedTunnelKeepsItsOneOrigin(t *testing.T) {
	t.Parallel()
	edge := edgetest.Start(t)
	token, url := edge.NamedTunnel()
	config := edge.Config()
	config.Settle = time.Hour // its name is old, so there is nothing to wait for
	w := start(t, tunnel.Config{Edge: config, Token: "cloudflared.exe service install " + token + "\r\n", PublicURL: url + "/"})
	if got := w.until(tunnel.Online).URL; got != url {
		t.Fatalf("online at %s, want %s", got, url)
	}

	other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a request reached another service") })
	if version := edge.PushRoute(7, other); version != 7 {
		t.Errorf("acknowledged version %d, want 7", version)
	}
	wantHello(t, url)
	if edge.DialTCP(strings.TrimPrefix(other, "http://")) {
		t.Error("the edge was given a TCP stream")
	}
	if got, want := edge.Features(), []string{"serialized_headers", "allow_remote_config"}; !slices.Equal(got, want) {
		t.Errorf("offered %v, want only %v: no datagrams and no logs", got, want)
	}
	wantHello(t, url)
}

func TestDroppedConnectionComesBackAtTheSameAddress(t *testing.T) {
	t.Parallel()
	edge := edgetest.Start(t)
	w := start(t, tunnel.Config{Edge: edge.Config()})
	url := w.until(tunnel.Online).URL

	// As many failures as would end a first start.
	edge.SetDown(true)
	wantFault(t, w.next().Err, "tunnel.dropped", "lost")
	w.until(tunnel.Reconnecting)
	w.until(tunnel.Reconnecting)
	if status, _ := post(t, url, ""); status != edgetest.StatusNoConnector {
		t.Errorf("got %d with no connector", status)
	}

	// One refusal is no reason to give up the address.
	edge.RefuseNext(1)
	edge.SetDown(false)
	if got := w.until(tunnel.Online).URL; got != url {
		t.Fatalf("back at %s, want %s", got, url)
	}
	wantHello(t, url)
}

func TestNewTunnelOutlastsAPassingRefusal(t *testing.T) {
	t.Parallel()
	edge := edgetest.Start(t)
	config := edge.Config()
	config.Patience = time.Hour
	edge.RefuseNext(3) // as many as the failures that end a start
	w := start(t, tunnel.Config{Edge: config})
	wantHello(t, w.until(tunnel.Online).URL)
	if edge.Issued() != 1 {
		t.Errorf("%d tunnels were issued", edge.Issued())
	}
}

func TestForgottenQuickTunnelIsReplaced(t *testing.T) {
	t.Parallel()
	edge := edgetest.Start(t)
	config := edge.Config()
	config.Settle = time.Second
	w := start(t, tunnel.Config{Edge: config})
	old := w.until(tunnel.Online).URL

	edge.Forget()
	var last tunnel.Status
	s := w.next()
	for s.State == tunnel.Reconnecting {
		last, s = s, w.next()
	}
	wantFault(t, last.Err, "tunnel.forgotten", "new address")
	if s.Step != tunnel.Connecting || s.URL == old || last.URL != old {
		t.Fatalf("got %+v and %+v, want a new address after %s", last, s, old)
	}
	if s = w.next(); s.Step != tunnel.Settling {
		t.Fatalf("got %+v, want the new name to settle too", s)
	}
	wantHello(t, w.until(tunnel.Online).URL)
}

func TestDropWhileSettlingIsNotOnline(t *testing.T) {
	t.Parallel()
	edge := edgetest.Start(t)
	config := edge.Config()
	config.Settle = time.Hour
	w := start(t, tunnel.Config{Edge: config})
	w.next()
	w.next()
	settling := w.next()

	edge.Restart()
	if s := w.next(); s.Step != tunnel.Connecting {
		t.Fatalf("got %+v, want connecting", s)
	}
	if s := w.next(); s != settling {
		t.Fatalf("got %+v, want to go on with %+v", s, settling)
	}
}

func TestCloseEndsTheTunnelInSilence(t *testing.T) {
	t.Parallel()
	w := start(t, tunnel.Config{Edge: edgetest.Start(t).Config()})
	url := w.until(tunnel.Online).URL
	w.Close()
	if status, _ := post(t, url, ""); status != edgetest.StatusNoConnector && status != http.StatusBadGateway {
		t.Errorf("got %d after Close", status)
	}
	if len(w.statuses) > 0 {
		t.Errorf("Close was told as %+v", w.next())
	}
}

func BenchmarkRoundTrip(b *testing.B) {
	url := start(b, tunnel.Config{Edge: edgetest.Start(b).Config()}).until(tunnel.Online).URL
	for b.Loop() {
		wantHello(b, url)
	}
}

func BenchmarkStartAndClose(b *testing.B) {
	edge := edgetest.Start(b)
	token, url := edge.NamedTunnel()
	for b.Loop() {
		w := start(b, tunnel.Config{Edge: edge.Config(), Token: token, PublicURL: url})
		w.until(tunnel.Online)
		w.Close()
	}
}
