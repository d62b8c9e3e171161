package doctor_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/operator/doctor"
)

func TestTheReportExplainsAProxyAndHoldsNoSecret(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusProxyAuthRequired) }))
	defer proxy.Close()
	for _, name := range []string{"NO_PROXY", "no_proxy"} {
		t.Setenv(name, "")
	}
	t.Setenv("HTTPS_PROXY", strings.Replace(proxy.URL, "//", "//someone:hunter2@", 1))
	state, token := t.TempDir(), access.TokenGrant.New()
	for name, content := range map[string]string{
		"settings.json": `{"tunnel": {"public_url": "pasted-by-mistake token"}}`,
		tunnel.LogName:  "cloudflared error: stream closed https://four-random-words-here.trycloudflare.com/oauth/wait?ticket=letmein " + token + "\n",
	} {
		if err := os.WriteFile(filepath.Join(state, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	edge := tunnel.Edge{API: "https://api.invalid", Addrs: []string{"edge.invalid:7844"}, Timeout: time.Minute}
	text := doctor.Run(t.Context(), doctor.Config{StateDir: state, Edge: edge}).Text
	for _, want := range []string{proxy.URL + " (environment)", "user name or password", "stream closed", "Shell: "} {
		if !strings.Contains(text, want) {
			t.Errorf("the report lacks %q:\n%s", want, text)
		}
	}
	for _, secret := range []string{"hunter2", "someone", token, "letmein", "four-random", "pasted-by-mistake"} {
		if strings.Contains(text, secret) {
			t.Errorf("the report holds %q:\n%s", secret, text)
		}
	}
}
