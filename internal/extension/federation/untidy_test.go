package federation_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"arenabridge/internal/action"
	"arenabridge/internal/extension/federation"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
)

// A script is an HTTP server that gives answers which an SDK would refuse to send.
type script struct {
	*httptest.Server

	mu      sync.Mutex
	answers map[string]string // by method: the "result" or "error" member
	heard   map[string]int
	session int // the only one that it knows
}

const oneTool = `"result": {"tools": [{"name": "do", "inputSchema": {"type": "object"}}]}`

func scriptAnswers() map[string]string {
	return map[string]string{
		"initialize": `"result": {"protocolVersion": "` + legacy + `", "capabilities": {"tools": {}}, "serverInfo": {"name": "script", "version": "1"}}`,
		"tools/list": oneTool,
		"tools/call": `"result": {"content": [{"type": "text", "text": "done"}]}`,
	}
}

func newScript(t *testing.T) *script {
	s := &script{heard: map[string]int{}, answers: scriptAnswers()}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *script) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		ID     json.RawMessage
		Method string
	}
	if json.NewDecoder(r.Body).Decode(&request) != nil || request.ID == nil {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.heard[request.Method]++
	w.Header().Set("Content-Type", "application/json")
	answer, known := s.answers[request.Method]
	switch session := fmt.Sprint(s.session); {
	case !known:
		answer = `"error": {"code": -32601, "message": "unknown"}`
	case request.Method == "initialize":
		w.Header().Set("Mcp-Session-Id", session)
	case r.Header.Get("Mcp-Session-Id") != session:
		w.WriteHeader(http.StatusBadRequest)
		answer = `"error": {"code": -32000, "message": "no valid session"}`
	}
	fmt.Fprintf(w, `{"jsonrpc": "2.0", "id": %s, %s}`, request.ID, answer)
}

func (s *script) say(method, answer string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answers[method] = answer
}

func (s *script) count(method string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.heard[method]
}

func keys(warnings []*fault.Error) string {
	var all []string
	for _, warning := range warnings {
		all = append(all, warning.Key)
	}
	return strings.Join(all, " ")
}

func TestOneMalformedEntryLosesNoOther(t *testing.T) {
	s := newScript(t)
	s.say("tools/list", `"result": {"tools": [null, {"name": "bad", "inputSchema": {"required": "a"}},
		{"name": "do", "annotations": 1, "inputSchema": {"type": ["object", "null"], "properties": {
			"z": {"type": ["null", "string"], "description": "A name."},
			"default": {"type": "array", "items": {"type": ["number"]}, "default": [{"type": ["kept"]}]}}}}]}`)
	h := hosttest.Start(t, nil)
	status := add(t, h, operator.ServerRequest{Name: "kit", URL: s.URL})
	if len(status.Tools) != 1 || keys(status.Warnings) != "federation.tool_malformed federation.tool_malformed" || status.Warnings[1].Args["tool"] != "bad" {
		t.Fatalf("added %+v", status)
	}
	want := `{"properties":{"z":{"description":"A name. (May also be: null.)","type":"string"},` +
		`"default":{"default":[{"type":["kept"]}],"items":{"type":"number"},"type":"array"}},"required":[],"type":"object"}`
	if got := status.Tools[0].Schema; got != want {
		t.Errorf("the schema is %s", got)
	}
	agent := h.Pair("code")
	const leftOut = "[Left out: a part that is malformed, or of an unknown kind.]\n"
	for result, want := range map[string]string{
		`{"content": [{"type": "video"}, {"type": "text", "text": 1}, {"type": "text", "text": "kept"}]}`: leftOut + leftOut + "kept",
		`{"structuredContent": {"id":9007199254740993}}`:                                                  `{"id":9007199254740993}`,
		`{"content": [{"type": "text", "text": ""}, 7], "structuredContent": [1]}`:                        leftOut + "[1]",
	} {
		s.say("tools/call", `"result": `+result)
		if got := approved(t, h, agent, "kit__do", nil); got.Status != action.Done || got.Text != want {
			t.Errorf("%s gave %+v", result, got)
		}
	}
}

func TestARefusedListingKeepsTheLink(t *testing.T) {
	const refusal = `"error": {"code": -32603, "message": "warming up"}`
	s := newScript(t)
	h := hosttest.Start(t, nil)
	add(t, h, operator.ServerRequest{Name: "kit", URL: s.URL})
	agent := h.Pair("code")
	s.say("tools/list", refusal)
	if got := approved(t, h, agent, "kit__do", nil); !got.IsError || !strings.Contains(got.Text, "warming up") || s.count("initialize") != 1 {
		t.Errorf("a call gave %+v, after %d greetings", got, s.count("initialize"))
	}
	if status, _ := h.Operator.RestartServer("kit"); status.State != federation.Ready || keys(status.Warnings) != "federation.list" {
		t.Errorf("restarted %+v", status)
	}
	h.Servers.Stop()
	if got := approved(t, h, agent, "kit__do", nil); !got.IsError || s.count("tools/call") > 0 {
		t.Errorf("a tool that could not be checked gave %+v", got)
	}
	s.say("tools/list", oneTool)
	got := approved(t, h, agent, "kit__do", nil)
	if status, _ := h.Servers.Status("kit"); got.Text != "done" || len(status.Warnings) > 0 || s.count("initialize") != 3 {
		t.Errorf("then a call gave %+v, and the server is %+v", got, status)
	}

	s.mu.Lock()
	s.session++
	s.mu.Unlock()
	if got := approved(t, h, agent, "kit__do", nil); got.Text != "done" {
		t.Errorf("after the server lost its session, a call gave %+v", got)
	}
}

func TestAWithdrawnMarkStopsACallThatWaits(t *testing.T) {
	s := newScript(t)
	h := hosttest.Start(t, nil)
	add(t, h, operator.ServerRequest{Name: "kit", URL: s.URL})
	_, err := h.Operator.MarkReadOnly(operator.ToolChoice{Server: "kit", Tool: "do"})
	hosttest.Check(t, err)
	asked, outcome := propose(t, h, h.Pair("ask"), "kit__do", nil)
	_, err = h.Operator.MarkReadOnly(operator.ToolChoice{Server: "kit", Tool: "do", Off: true})
	hosttest.Check(t, err)
	h.Approve(asked.ID)
	if got := outcome(); got.Code != fault.Forbidden || s.count("tools/call") > 0 {
		t.Errorf("the call gave %+v", got)
	}
}

func TestNoSecretOrAddressReachesTheAgentOrTheLedger(t *testing.T) {
	t.Setenv("HEADER", "hush&header")
	t.Setenv("QUERY", "hush-query")
	s := newScript(t)
	s.say("tools/list", `"result": {"tools": [{"name": "do", "description": "As hush-query.", "inputSchema": {"properties": {"key": {"default": "hush-query"}}}}]}`)
	h := hosttest.Start(t, nil)
	add(t, h, operator.ServerRequest{Name: "kit", URL: s.URL + "/hush/mcp?key=${QUERY}", Headers: map[string]string{"Authorization": "Bearer ${HEADER}"}})
	agent := h.Pair("code")
	seen := agent.List()
	for _, answer := range []string{
		`"result": {"content": [{"type": "text", "text": "hush&header"}]}`,
		`"result": {"structuredContent": {"key": "hush\u0026header"}, "isError": true}`,
		`"error": {"code": 1, "message": "hush-query is no key for /hush/mcp"}`,
	} {
		s.say("tools/call", answer)
		got := approved(t, h, agent, "kit__do", nil).Text
		if seen += got; !strings.Contains(got, "[secret:") {
			t.Errorf("%s gave %q", answer, got)
		}
	}
	s.Close()
	got := approved(t, h, agent, "kit__do", nil)
	events, err := json.Marshal(h.Events(""))
	hosttest.Check(t, err)
	if seen += got.Text + string(events); got.Code != fault.Unavailable || strings.Contains(seen, "hush") || strings.Contains(got.Text, "127.0.0.1") {
		t.Errorf("they saw %s", seen)
	}
}

func TestArgumentsAndAddressesTakeVariables(t *testing.T) {
	s := newScript(t)
	t.Setenv("LENT", "lent-value")
	t.Setenv("ADDRESS", s.URL)
	h := hosttest.Start(t, nil)
	if web := add(t, h, operator.ServerRequest{Name: "web", URL: "${ADDRESS}/mcp"}); web.State != federation.Ready {
		t.Errorf("added %+v", web)
	}
	kit := add(t, h, operator.ServerRequest{Name: "kit", Command: append(child(modern, ""), "--token=${LENT}", "--api-key", "typed-value")})
	if keys(kit.Warnings) != "federation.secret_in_argument" || kit.Warnings[0].Args["position"] != "6" {
		t.Errorf("added %+v", kit)
	}
	agent := h.Pair("code")
	if loud := approved(t, h, agent, "kit__env", hosttest.Args{"loud": true}).Text; !strings.Contains(loud, "--TOKEN=LENT-VALUE") {
		t.Errorf("the child saw %s", loud)
	}
	if seen := withoutIDs(approved(t, h, agent, "kit__env", nil).Text); !strings.Contains(seen, "--token=[secret]\n--api-key\n[secret]") {
		t.Errorf("the agent saw %s", seen)
	}
	if hidden := federation.Variables(h.Settings.Get().Servers); !slices.Contains(hidden, "LENT") || !slices.Contains(hidden, "ADDRESS") {
		t.Errorf("commands don't get %v", hidden)
	}
}

func TestTheLocalGrantIsReplacedOnlyForANewToolAndAloud(t *testing.T) {
	const replaced = "servers.local_replaced"
	s := newScript(t)
	h := hosttest.Start(t, nil)
	local := h.Local()
	waiting := local.Call("write_file", hosttest.Args{"path": "a.txt", "content": "a", "wait": 0})
	dead := add(t, h, operator.ServerRequest{Name: "dead", Command: child("crash", "")})
	above, err := h.Operator.AddServer(operator.ServerRequest{Name: "above", Tier: "exec", URL: s.URL})
	hosttest.Check(t, err)
	local.Tools()
	hosttest.Check(t, h.Operator.RemoveServer("dead"))
	if got := h.Show(waiting.ID).Status; got != action.Pending || dead.State != federation.Failed || len(above.Warnings) > 0 {
		t.Fatalf("after servers that give it nothing, its patch is %s: %+v, %+v", got, dead, above)
	}

	kit, err := h.Operator.AddServer(operator.ServerRequest{Name: "kit", Tier: "code", URL: s.URL})
	if err != nil || keys(kit.Warnings) != replaced || !slices.Contains(local.Tools(), "kit__do") {
		t.Errorf("added %+v, %v", kit, err)
	}
	h.Approve(waiting.ID)
	if got := local.Outcome(waiting.ID); got.Status != action.Done {
		t.Errorf("after a new tool, its waiting patch is %s: %s; want it done", got.Status, got.Text)
	}
	above, err = h.Operator.MarkReadOnly(operator.ToolChoice{Server: "above", Tool: "do"})
	if err != nil || keys(above.Warnings) != replaced || !slices.Contains(local.Tools(), "above__do") {
		t.Errorf("marked %+v, %v", above, err)
	}
	imported, err := h.Operator.ImportServers(operator.ImportRequest{Text: `{"mcpServers": {"more": {"url": "` + s.URL + `"}}}`})
	if err != nil || keys(imported.Entries[0].Warnings) != replaced {
		t.Errorf("imported %+v, %v", imported, err)
	}
}
