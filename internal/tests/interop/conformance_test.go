//go:build interop

package interop

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
)

// scenarios are those that need none of the suite's fixture tools.
var scenarios = map[string][]string{
	"server-initialize":           {legacy, "2025-06-18"},
	"server-session-lifecycle":    {legacy, "2025-03-26"},
	"ping":                        {legacy},
	"tools-list":                  {legacy, modern},
	"dns-rebinding-protection":    {legacy, modern},
	"server-sse-multiple-streams": {legacy, modern},
	"http-header-validation":      {modern},
	"server-stateless":            {modern},
	"caching":                     {modern},
}

// inapplicable are the checks that can't pass here, each with what it must fail for.
var inapplicable = map[string]string{
	"sep-2575-server-rejects-undeclared-capability":          "does not list the diagnostic tool",
	"sep-2575-missing-capability-http-400":                   "does not list the diagnostic tool",
	"sep-2575-http-server-no-independent-requests-on-stream": "does not list the diagnostic tool",
	"sep-2575-server-no-log-without-loglevel":                "does not list the diagnostic tool",
	"sep-2549-prompts-list-caching-hints":                    "prompts not supported",
	"sep-2549-resources-list-caching-hints":                  "resources not supported",
	"sep-2549-resources-templates-list-caching-hints":        "resources not supported",
}

type check struct{ ID, Status, ErrorMessage string }

// withToken puts a proxy before the listener, as the suite can send no token.
// Like a tunnel it is the listener's public address, so Host and Origin pass
// through untouched for the listener to judge.
func withToken(t *testing.T, h *hosttest.Host) string {
	t.Helper()
	server := httptest.NewUnstartedServer(nil)
	t.Cleanup(server.Close)
	publicURL := "http://" + server.Listener.Addr().String()
	invitation, err := h.Operator.Connect(operator.ConnectRequest{
		Tier: "ask", Confirm: true, Via: "external", PublicURL: publicURL,
	})
	hosttest.Check(t, err)
	listener, err := url.Parse(invitation.ListenURL)
	hosttest.Check(t, err)
	var token atomic.Value
	token.Store("")
	proxy := httputil.NewSingleHostReverseProxy(listener)
	server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Authorization", "Bearer "+token.Load().(string))
		proxy.ServeHTTP(w, r)
	})
	server.Start()
	token.Store(h.Pair("exec").Token)
	return publicURL + "/mcp"
}

func TestConformance(t *testing.T) {
	address := withToken(t, startBridge(t))
	for scenario, versions := range scenarios {
		for _, version := range versions {
			t.Run(scenario+" "+version, func(t *testing.T) {
				results := t.TempDir()
				// Its exit status also counts the inapplicable checks, so each is judged below.
				said, err := node(t, "node_modules/@modelcontextprotocol/conformance/dist/index.js", "server",
					"--url", address, "--scenario", scenario, "--spec-version", version, "--output-dir", results).Output()
				reports, _ := filepath.Glob(filepath.Join(results, "*", "checks.json"))
				if len(reports) != 1 {
					t.Fatalf("the suite left no report: %v\n%s", err, said)
				}
				report, err := os.ReadFile(reports[0])
				hosttest.Check(t, err)
				var checks []check
				hosttest.Check(t, json.Unmarshal(report, &checks))
				judge(t, checks)
			})
		}
	}
}

func judge(t *testing.T, checks []check) {
	t.Helper()
	passed := 0
	for _, c := range checks {
		reason, excused := inapplicable[c.ID]
		switch {
		case excused && !strings.Contains(c.ErrorMessage, reason):
			t.Errorf("%s should be inapplicable, but is %s: %s", c.ID, c.Status, c.ErrorMessage)
		case c.Status == "SUCCESS":
			passed++
		case !excused && !slices.Contains([]string{"INFO", "SKIPPED"}, c.Status):
			t.Errorf("%s: %s: %s", c.ID, c.Status, c.ErrorMessage)
		}
	}
	if passed == 0 {
		t.Error("no check passed")
	}
	t.Logf("%d checks passed", passed)
}
