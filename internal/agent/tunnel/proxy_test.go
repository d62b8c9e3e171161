package tunnel_test

import (
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/agent/tunnel/edgetest"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proxy/proxytest"
)

// hidden returns the edge under a name that only the proxy can resolve, which shuts the direct way.
func hidden(edge *edgetest.Edge) tunnel.Edge {
	config := edge.Config()
	config.API, config.Addrs = proxytest.Hide(config.API), []string{proxytest.Hide(config.Addrs[0])}
	config.CheckAfter = time.Millisecond
	return config
}

func TestATunnelWorksThroughARealProxy(t *testing.T) {
	t.Parallel()
	for _, scheme := range proxytest.Schemes {
		t.Run(scheme, func(t *testing.T) {
			t.Parallel()
			via, edge := proxytest.Start(t, scheme), edgetest.Start(t)
			config := tunnel.Config{Edge: hidden(edge), Proxy: proxytest.Through(via), LogFile: filepath.Join(t.TempDir(), "log")}
			if err := tunnel.Probe(t.Context(), config.Edge, config.Proxy); err != nil {
				t.Errorf("Probe: %v", err)
			}
			w := start(t, config)
			address := w.until(tunnel.Online).URL
			wantHello(t, address)
			if err := tunnel.CheckAddress(t.Context(), config.Edge, config.Proxy, proxytest.Hide(address), "hello"); err != nil {
				t.Errorf("CheckAddress: %v", err)
			}
			edge.Restart()
			w.until(tunnel.Reconnecting)
			w.until(tunnel.Online)
			wantHello(t, address)

			password, _ := via.User.Password()
			log := tunnel.ReadLog(config.LogFile)
			if !strings.Contains(log, via.Host+" (settings)") || !strings.Contains(log, "cloudflared info: Registered") || strings.Contains(log, password) {
				t.Errorf("want the proxy and cloudflared's words in the log, and no password:\n%s", log)
			}
		})
	}
}

func TestAFailureBehindAProxyNamesItsStepAndItsCause(t *testing.T) {
	t.Parallel()
	for _, scheme := range proxytest.Schemes {
		t.Run(scheme, func(t *testing.T) {
			t.Parallel()
			via, edge := proxytest.Start(t, scheme), edgetest.Start(t)
			wrong, stopped := *via, *via
			wrong.User, stopped.Host = url.UserPassword("operator", "wrong-guess"), proxytest.FreeAddress(t)
			token, address := edge.NamedTunnel()
			closed, secure := hidden(edge), hidden(edge)
			closed.Addrs = []string{proxytest.Hide(proxytest.FreeAddress(t))}
			secure.API = strings.Replace(secure.API, "http:", "https:", 1) // as the real one is, so that it is asked for with CONNECT

			for _, c := range []struct {
				config tunnel.Config
				via    *url.URL
				step   tunnel.Step
				key    string
			}{
				{tunnel.Config{Edge: secure}, &wrong, tunnel.Requesting, "proxy.password"},
				{tunnel.Config{Edge: secure}, &stopped, tunnel.Requesting, "proxy.unreachable"},
				{tunnel.Config{Edge: hidden(edge), Token: token, PublicURL: address}, &wrong, tunnel.Connecting, "proxy.password"},
				{tunnel.Config{Edge: closed}, via, tunnel.Connecting, "proxy.refused"},
			} {
				c.config.Proxy = proxytest.Through(c.via)
				failed := start(t, c.config).until(tunnel.Failed)
				wantFault(t, failed.Err, c.key, c.via.Host)
				if failed.Step != c.step || strings.Contains(failed.Err.Error(), "wrong-guess") {
					t.Errorf("got %v at the step %q; want the step %q, and no password", failed.Err, failed.Step, c.step)
				}
			}
		})
	}
}

func TestTheCheckOfAnAddressSaysWhatStandsInTheWay(t *testing.T) {
	t.Parallel()
	edge := tunnel.Edge{Timeout: time.Minute, CheckAfter: time.Millisecond}
	blocksBots := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.UserAgent(), "Claude-User") {
			w.WriteHeader(http.StatusForbidden)
		}
		_, _ = io.WriteString(w, "mark")
	})
	for address, want := range map[string][2]string{
		blocksBots:                  {"tunnel.bots_blocked", "Block AI bots"},
		serve(t, http.NotFound):     {"tunnel.address_elsewhere", "HTTP 404"},
		"http://" + listen(t, true): {"tunnel.address_unreachable", "can't reach"},
	} {
		wantFault(t, fault.From(tunnel.CheckAddress(t.Context(), edge, nil, address, "mark")), want[0], want[1])
	}
}
