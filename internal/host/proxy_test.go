package host_test

import (
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"arenabridge/internal/host"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/settings"
)

func TestModelsAndServersAreSoughtThroughTheProxyInSettings(t *testing.T) {
	asked := make(chan string, 100)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- r.Method + " " + r.Host + " " + r.Header.Get("Proxy-Authorization")
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer proxy.Close()
	expect := func(host string) {
		t.Helper()
		want := "CONNECT " + host + ":443 Basic " + base64.StdEncoding.EncodeToString([]byte("me:p@ss word"))
		for got := ""; got != want; {
			select {
			case got = <-asked:
			case <-time.After(time.Minute):
				t.Fatalf("the proxy last heard %q, want %q", got, want)
			}
		}
	}
	t.Setenv(host.ProxyPasswordVariable, "p@ss word")
	h := hosttest.Start(t, nil)
	hosttest.Check(t, h.UpdateSettings(ledger.ByBridge, "proxy", func(s *settings.Settings) error {
		s.Proxy = settings.Proxy{Mode: "Manual", URL: proxy.Listener.Addr().String(), User: "me"}
		s.Gateway.Models = []settings.Model{{Alias: "far", BaseURL: "https://model.invalid/v1", ID: "far"}}
		s.Servers = map[string]settings.Server{"far": {URL: "https://server.invalid/mcp", Tier: "code"}}
		return nil
	}))

	hosttest.Post(t, h.URLs.API+"/v1/chat/completions", hosttest.Args{"model": "far", "messages": []any{}},
		map[string]string{"Authorization": "Bearer " + h.APIToken.Token()})
	expect("model.invalid")
	h.Local().List()
	expect("server.invalid")
}
