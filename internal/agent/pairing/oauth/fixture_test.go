package oauth

import (
	"encoding/json"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/agent/pairing"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/ledger/ledgertest"
	"arenabridge/internal/platform/notify"
)

const (
	issuer   = "https://bridge.example"
	callback = "https://claude.ai/api/mcp/auth_callback"
	verifier = "a-verifier-that-is-at-least-43-characters-long"
)

// A fixture is the remote listener's routes, over a real pairing and ledger.
// Its /mcp answers with the grant's tier.
type fixture struct {
	t        *testing.T
	handler  http.Handler
	registry *access.Registry
	actions  *action.Engine
	access   access.Config
	server   *Server
	stranded atomic.Int32
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	book, changes := ledgertest.Open(t), &notify.Hub{}
	workspace, err := book.Workspace(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{t: t, actions: action.NewEngine(book, workspace.ID, changes)}
	f.access = access.Config{
		Ledger: book, WorkspaceID: workspace.ID, Changes: changes, OnEnd: f.actions.CancelOwner, File: filepath.Join(t.TempDir(), "state", "agents.json"),
	}
	f.open(false)
	t.Cleanup(func() { f.registry.RevokeAll(ledger.ByBridge, "", access.Paired) })
	return f
}

// open starts the routes anew, as a restart does.
func (f *fixture) open(readmit bool) {
	f.t.Helper()
	if f.registry = access.NewRegistry(f.access); readmit {
		if _, err := f.registry.Readmit(ledger.ByBridge); err != nil {
			f.t.Fatal(err)
		}
	}
	pairings := pairing.NewPairing(pairing.Config{Ledger: f.access.Ledger, WorkspaceID: f.access.WorkspaceID, Registry: f.registry, Actions: f.actions})
	tier := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte(access.FromContext(r.Context()).Tier))
	})
	f.server = New(Config{PublicURL: func() string { return issuer }, Pairing: pairings, Registry: f.registry, OnStranded: func() { f.stranded.Add(1) }})
	f.handler = pairing.Handler(pairings, tier, f.server)
}

type answer struct{ *httptest.ResponseRecorder }

// send makes a GET, or a POST if there is a body. Headers are names and values in turn.
func (f *fixture) send(target, body string, headers ...string) answer {
	request := httptest.NewRequestWithContext(f.t.Context(), http.MethodGet, target, strings.NewReader(body))
	if body != "" {
		request.Method = http.MethodPost
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	for ; len(headers) > 0; headers = headers[2:] {
		request.Header.Set(headers[0], headers[1])
	}
	recorder := httptest.NewRecorder()
	f.handler.ServeHTTP(recorder, request)
	return answer{recorder}
}

func (f *fixture) expect(got answer, status int, text string) answer {
	f.t.Helper()
	if got.Code != status || !strings.Contains(got.Body.String(), text) {
		_, main, _ := strings.Cut(got.Body.String(), "<main>")
		f.t.Fatalf("got %d %.200s %s, want %d with %q", got.Code, got.Body, main, status, text)
	}
	return got
}

func (a answer) field(name string) string {
	var fields map[string]any
	_ = json.Unmarshal(a.Body.Bytes(), &fields)
	text, _ := fields[name].(string)
	return text
}

// next returns where the browser goes by itself.
func (a answer) next() string {
	return a.Header().Get("Location") + strings.TrimPrefix(a.Header().Get("Refresh"), "1; url=")
}

// button returns where the page's button leads.
func (a answer) button() string {
	found := regexp.MustCompile(`class="button" href="([^"]*)"`).FindStringSubmatch(a.Body.String())
	return html.UnescapeString(append(found, "", "")[1])
}

func queryOf(address string) url.Values {
	parsed, _ := url.Parse(address)
	return parsed.Query()
}

func (f *fixture) register(name string, redirects ...string) answer {
	metadata, _ := json.Marshal(client{name, redirects})
	return f.send(registerPath, string(metadata))
}

// request registers a client, and returns a good authorization request of its.
func (f *fixture) request(redirect string) url.Values {
	f.t.Helper()
	return url.Values{
		"client_id":     {f.expect(f.register("Claude", redirect), http.StatusCreated, "").field("client_id")},
		"response_type": {"code"}, "redirect_uri": {redirect}, "state": {"s&t"}, "resource": {issuer + "/mcp"},
		"code_challenge": {challengeOf(verifier)}, "code_challenge_method": {"S256"}, "scope": {"exec"},
	}
}

func (f *fixture) pairingCode(ttl time.Duration) string {
	f.t.Helper()
	_, code, err := f.registry.IssueCode(access.Scope{Tier: access.TierCode}, ttl, ledger.ByBridge)
	if err != nil {
		f.t.Fatal(err)
	}
	return code
}

func (f *fixture) submit(request url.Values, code string) answer {
	return f.send(authorizePath+"?"+request.Encode(), url.Values{"pairing_code": {code}}.Encode())
}

func (f *fixture) approve(tier string) {
	f.t.Helper()
	if _, err := f.actions.Approve(f.actions.Unfinished()[0].ID, action.Decision{By: ledger.ByBridge, Tier: tier}); err != nil {
		f.t.Fatal(err)
	}
}

// authorized goes as far as the authorization code, and returns the form that exchanges it.
func (f *fixture) authorized(ttl time.Duration) url.Values {
	f.t.Helper()
	request := f.request(callback)
	waiting := f.submit(request, f.pairingCode(ttl))
	f.approve("")
	return exchangeOf(request, f.send(waiting.next(), "").next())
}

func exchangeOf(request url.Values, back string) url.Values {
	return url.Values{
		"grant_type": {"authorization_code"}, "code": queryOf(back)["code"], "code_verifier": {verifier},
		"client_id": request["client_id"], "redirect_uri": request["redirect_uri"], "resource": request["resource"],
	}
}

func (f *fixture) token(form url.Values) answer { return f.send(tokenPath, form.Encode()) }

func (f *fixture) refresh(exchange url.Values, issued answer) answer {
	return f.token(url.Values{"grant_type": {"refresh_token"}, "client_id": exchange["client_id"], "refresh_token": {issued.field("refresh_token")}})
}

func (f *fixture) use(issued answer) answer {
	return f.send("/mcp", "", "Authorization", "Bearer "+issued.field("access_token"))
}

// changed returns params with one of them set to values.
func changed(params url.Values, name string, values ...string) url.Values {
	copied, _ := url.ParseQuery(params.Encode())
	copied[name] = values
	return copied
}
