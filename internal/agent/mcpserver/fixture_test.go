package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"arenabridge/internal/access"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/ledger/ledgertest"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/tools"
)

// A scriptedGate lets a test see exactly what the transport passes on. Its
// tool "echo" returns its arguments, and "block" waits to be cancelled. The
// real gate is behind the tests in internal/tests/interop.
type scriptedGate struct {
	mu      sync.Mutex
	calls   []tools.Request
	blocked int
}

func (*scriptedGate) List(grant *access.Grant) []tools.Info {
	schema := json.RawMessage(`{"type":"object"}`)
	infos := []tools.Info{{Name: "echo", Description: "Echoes.", Schema: schema, ReadOnly: true}}
	if grant.Tier.Includes(access.TierExec) {
		infos = append(infos, tools.Info{Name: "block", Description: "Blocks.", Schema: schema, Destructive: true, OpenWorld: true})
	}
	return infos
}

func (g *scriptedGate) Call(ctx context.Context, request tools.Request) tools.Result {
	g.update(func() { g.calls = append(g.calls, request) })
	switch request.Tool {
	case "echo":
		return tools.Result{Content: tools.Text(string(request.Arguments))}
	case "block":
		g.update(func() { g.blocked++ })
		defer g.update(func() { g.blocked-- })
		<-ctx.Done()
		return tools.Result{Content: tools.Text("Cancelled."), IsError: true, Meta: tools.Meta{Status: "cancelled"}}
	}
	return tools.Result{Content: tools.Text("No such tool."), IsError: true, UnknownTool: true, Meta: tools.Meta{Code: fault.NotFound}}
}

func (g *scriptedGate) update(change func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	change()
}

type fixture struct {
	t        *testing.T
	gate     *scriptedGate
	server   *Server
	registry *access.Registry
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	book := ledgertest.Open(t)
	workspace, err := book.Workspace(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	registry := access.NewRegistry(access.Config{
		Ledger: book, WorkspaceID: workspace.ID, Changes: &notify.Hub{}, OnEnd: func(string, ledger.By) {},
	})
	gate := &scriptedGate{}
	server := New(gate, "1.2.3")
	t.Cleanup(server.Close)
	return &fixture{t, gate, server, registry}
}

// A caller sends requests under one grant, with the same headers each time.
type caller struct {
	*fixture

	grant   *access.Grant
	headers []string // each "Name: value"
}

func (f *fixture) caller(tier access.Tier) caller {
	f.t.Helper()
	grant, err := f.registry.Issue(access.Terms{Name: "test", Scope: access.Scope{Tier: tier}, Origin: access.Paired}, ledger.ByBridge)
	if err != nil {
		f.t.Fatal(err)
	}
	return caller{fixture: f, grant: grant}
}

func (c caller) with(headers ...string) caller {
	c.headers = slices.Concat(c.headers, headers)
	return c
}

func (c caller) send(ctx context.Context, method, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(access.NewContext(ctx, c.grant), method, "/mcp", strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	for _, header := range c.headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	recorder := httptest.NewRecorder()
	c.server.ServeHTTP(recorder, request)
	return recorder
}

func (c caller) post(body string) *httptest.ResponseRecorder {
	return c.send(c.t.Context(), http.MethodPost, body)
}

func hello(version string) string {
	return `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"` + version +
		`","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
}

const (
	initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	ping        = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	modernMeta  = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
)

// inSession returns c with a legacy session, its handshake finished.
func (c caller) inSession() caller {
	c = c.with("Mcp-Session-Id: " + c.post(hello("2025-11-25")).Header().Get("Mcp-Session-Id"))
	c.expect(c.post(initialized), http.StatusAccepted, "")
	return c
}

// modern returns c with the headers of a modern call to tool.
func (c caller) modern(tool string) caller {
	return c.with("Mcp-Protocol-Version: 2026-07-28", "Mcp-Method: tools/call", "Mcp-Name: "+tool)
}

func legacyCall(tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments)
}

func modernCall(tool, arguments string) string { return legacyCall(tool, arguments+","+modernMeta) }

func (f *fixture) expect(got *httptest.ResponseRecorder, status int, text string) {
	f.t.Helper()
	if got.Code != status || !strings.Contains(got.Body.String(), text) {
		f.t.Errorf("got %d %.300s, want %d with %q", got.Code, got.Body, status, text)
	}
}
