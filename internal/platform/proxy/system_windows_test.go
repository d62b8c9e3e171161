package proxy

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestWinHTTPRunsAProxyScript(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/proxy.pac" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/x-ns-proxy-autoconfig")
		_, _ = io.WriteString(w, `function FindProxyForURL(url, host) { return host == "far.invalid" ? "PROXY 127.0.0.1:7897" : "DIRECT"; }`)
	}))
	defer server.Close()
	for address, want := range map[string]string{"https://far.invalid:7844": "127.0.0.1:7897", "https://near.invalid": ""} {
		target := mustURL(t, address)
		if got := runScript(server.URL+"/proxy.pac", target); got == nil || got.proxyFor(target) != want {
			t.Errorf("%s: got %+v, want %q", address, got, want)
		}
	}
	if got := runScript(server.URL+"/missing.pac", mustURL(t, "https://far.invalid")); got != nil {
		t.Errorf("a missing script: got %+v, want no answer", got)
	}
}
