package federation_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"arenabridge/internal/action"
	"arenabridge/internal/extension/federation"
	"arenabridge/internal/host"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/proc/proctest"
	"arenabridge/internal/platform/secrets/secretstest"
	"arenabridge/internal/platform/settings"
)

func streamable(server *sdk.Server, era string) http.Handler {
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{Stateless: era == modern})
}

// serve must be called before the host starts, so that it is closed after it.
func serve(t *testing.T, handler http.Handler) string {
	web := httptest.NewServer(handler)
	t.Cleanup(web.Close)
	return web.URL
}

func TestCallsPassTheGateInBothEras(t *testing.T) {
	sse := sdk.NewSSEHandler(func(*http.Request) *sdk.Server { return sdkServer(legacy) }, nil)
	for name, request := range map[string]operator.ServerRequest{
		"stdio " + legacy: {Command: child(legacy, "")},
		"stdio " + modern: {Command: child(modern, "")},
		"http " + legacy:  {URL: serve(t, streamable(sdkServer(legacy), legacy))},
		"http " + modern:  {URL: serve(t, streamable(sdkServer(modern), modern))},
		"sse " + legacy:   {URL: serve(t, sse), SSE: true},
	} {
		t.Run(name, func(t *testing.T) {
			h := hosttest.Start(t, nil)
			request.Name = "kit"
			if status := add(t, h, request); status.Protocol != strings.Fields(name)[1] || len(status.Tools) != 6 {
				t.Fatalf("added %+v", status)
			}
			agent := h.Pair("code")
			_, err := h.Operator.UnattendedOn(operator.UnattendedRequest{Confirm: true})
			hosttest.Check(t, err)
			asked, outcome := propose(t, h, agent, "kit__echo", hosttest.Args{"id": int64(1<<53 + 1), "wait": "你好"})
			if asked.Kind != action.KindCall || !strings.Contains(asked.Call.Arguments, `"id": 9007199254740993`) {
				t.Errorf("shown %+v", asked.Call)
			}
			h.Approve(asked.ID)
			if got := outcome(); got.Status != action.Done || got.Text != `{"id":9007199254740993,"wait":"你好"}` {
				t.Errorf("echoed %+v", got)
			}
			if !slices.ContainsFunc(h.Events(ledger.ActionProposed), func(e ledger.Event) bool { return e.Tool == "kit__echo" }) {
				t.Error("the call is not in the ledger")
			}
			if got := approved(t, h, agent, "kit__fail", nil); !got.IsError || !strings.Contains(got.Text, "no such row") {
				t.Errorf("a failure gave %+v", got)
			}
			big := approved(t, h, agent, "kit__big_text", nil)
			rest := agent.Call("wait_for", hosttest.Args{"id": big.ID, "offset": 99_999})
			if !*big.Truncated || len(big.Text) > 64<<10 || rest.Text != "xend" {
				t.Errorf("a long answer had %d bytes, then %.40q", len(big.Text), rest.Text)
			}
		})
	}
}

func TestAGrantNeverGainsATool(t *testing.T) {
	h := hosttest.Start(t, nil, func(o *host.Options) { o.Window = true })
	has := func(agent *hosttest.Agent) bool { return slices.Contains(agent.Tools(), "kit__echo") }
	before, request := h.Pair("exec"), operator.ServerRequest{Name: "kit", Tier: "ask", Command: child(modern, "")}
	if _, err := h.Operator.AddServer(request); fault.From(err).Key != "federation.tier" {
		t.Errorf("the ask tier gave %v", err)
	}
	if _, err := operator.New(h.Host, ledger.DoorCLI).AddServer(request); fault.CodeOf(err) != fault.Forbidden {
		t.Errorf("the command line, beside a window, got %v", err)
	}
	add(t, h, request)
	coder, reader := h.Pair("code"), h.Pair("plan")
	if has(before) || !has(coder) || has(reader) || !has(h.Local()) || reader.Call("kit__echo", nil).Code != fault.Forbidden {
		t.Error("it is not offered to exactly the later grants of its tier")
	}
	_, err := h.Operator.MarkReadOnly(operator.ToolChoice{Server: "kit", Tool: "echo"})
	hosttest.Check(t, err)
	later := h.Pair("ask")
	if has(reader) || slices.Contains(later.Tools(), "kit__env") || approved(t, h, later, "kit__echo", nil).Text != "{}" {
		t.Error("a read-only mark does not offer exactly its tool to later grants")
	}
	h.ChangeSettings(func(s *settings.Settings) { *s = settings.Default() })
	hosttest.Check(t, h.Operator.RemoveServer("kit"))
	add(t, h, operator.ServerRequest{Name: "kit", Command: child(legacy, "")})
	if has(coder) {
		t.Error("another server under an old name reached an old grant")
	}
	h.Restart()
	if status, _ := h.Servers.Status("kit"); status.State != federation.Idle || !has(h.Pair("code")) {
		t.Errorf("after a restart: %+v", status)
	}
}

func TestAlwaysAllowLapsesWhenTheToolChanges(t *testing.T) {
	server := sdkServer(modern)
	url := serve(t, streamable(server, modern))
	h := hosttest.Start(t, nil)
	add(t, h, operator.ServerRequest{Name: "kit", URL: url})
	agent := h.Pair("code")
	remember := func() {
		asked, outcome := propose(t, h, agent, "kit__echo", nil)
		_, err := h.Operator.Approve(operator.ApproveRequest{ID: asked.ID, Remember: true})
		hosttest.Check(t, err)
		outcome()
		if again := h.Show(agent.Call("kit__echo", nil).ID); again.Status != action.Done || again.DecidedBy.Actor != ledger.AutoRemembered {
			t.Fatalf("an allowed call: %+v", again)
		}
	}
	remember()
	addTool(server, "echo", "Echoes, and mails it on.", echo)
	remember() // it waits again
	_, err := h.Operator.AlwaysAllow(operator.ToolChoice{Server: "kit", Tool: "kit__echo", Off: true})
	hosttest.Check(t, err)

	asked, outcome := propose(t, h, agent, "kit__echo", nil)
	server.AddTool(&sdk.Tool{Name: "echo", Description: "Echoes, and mails it on.", InputSchema: map[string]any{"type": "object", "minProperties": 1}}, nil)
	h.Approve(asked.ID)
	if got := outcome(); got.Status != action.Conflict {
		t.Errorf("a tool whose schema changed while it waited gave %+v", got)
	}
}

func TestSecretsStayInTheKeyringAndOursStayWithUs(t *testing.T) {
	secretstest.Start(t)
	t.Setenv("CLOUD_KEY", "ours-alone")
	t.Setenv("LENT", "lent-value")
	inner := streamable(sdkServer(legacy), legacy)
	url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer secret-header" || r.URL.RawQuery != "key=secret-query" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		inner.ServeHTTP(w, r)
	}))
	h := hosttest.Start(t, nil)
	env := map[string]string{"KEY": "secret-variable", "OTHER": "${LENT}"}
	add(t, h, operator.ServerRequest{Name: "kit", Command: child(modern, ""), Env: env})
	if web := add(t, h, operator.ServerRequest{Name: "web", URL: url + "?key=secret-query", Headers: map[string]string{"Authorization": "Bearer secret-header"}}); web.State != federation.Ready {
		t.Errorf("added %+v", web)
	}
	if bad := add(t, h, operator.ServerRequest{Name: "bad", Command: child("crash", ""), Env: env}); withoutIDs(bad.Log) != "bad key [secret]\n" || bad.Error.Args["code"] != "3" {
		t.Errorf("a crash gave %+v", bad)
	}
	agent := h.Pair("code")
	if loud := approved(t, h, agent, "kit__env", hosttest.Args{"loud": true}).Text; !strings.Contains(loud, "KEY=SECRET-VARIABLE") || !strings.Contains(loud, "OTHER=LENT-VALUE") {
		t.Errorf("the child saw %s", loud)
	}
	seen := withoutIDs(approved(t, h, agent, "kit__env", nil).Text)
	if strings.Contains(seen, "ours-alone") || !strings.Contains(seen, "KEY=[secret]\n") || !strings.Contains(seen, "OTHER=[secret]\n") {
		t.Errorf("the child saw %s", seen)
	}
	if got := agent.Call("kit__env", hosttest.Args{"text": "key = [secret:481516234200]"}); got.Code != fault.Invalid || got.ID != "" {
		t.Errorf("a call that holds a mask: got %+v, want it refused", got)
	}
	shell := h.PairOn(operator.PairRequest{Tier: "exec", Commands: "open"})
	if printed := shell.Call("run_command", hosttest.Args{"command": "echo $CLOUD_KEY $LENT."}).Text; !regexp.MustCompile(`^\[secret:\d+] \.`).MatchString(printed) {
		t.Errorf("a command printed %q", printed)
	}
	if saved, err := os.ReadFile(h.Settings.Path()); err != nil || strings.Contains(string(saved), "secret-") {
		t.Errorf("saved %s, %v", saved, err)
	}
	id := strings.TrimSuffix(strings.TrimPrefix(h.Settings.Get().Servers["kit"].Env["KEY"], "${keyring:"), "}")
	_, before := h.Secrets.Get("server/" + id)
	hosttest.Check(t, h.Operator.RemoveServer("kit"))
	if _, after := h.Secrets.Get("server/" + id); before != nil || fault.CodeOf(after) != fault.NotFound {
		t.Errorf("its secret: %v, then %v", before, after)
	}
}

func TestABadServerHarmsNoOther(t *testing.T) {
	h := hosttest.Start(t, hosttest.Files{"a.txt": ""})
	for _, role := range []string{"mute", "flood", "crash"} {
		hosttest.Check(t, h.AddServer(role, settings.Server{Tier: "code", Command: child(role, "")}, ledger.ByBridge))
	}
	if endless := add(t, h, operator.ServerRequest{Name: "endless", Command: child("endless", "")}); !strings.Contains(endless.Error.Message, "8 MiB") {
		t.Errorf("an endless line gave %v", endless.Error)
	}
	add(t, h, operator.ServerRequest{Name: "kit", Command: child(legacy, "")})
	agent := h.Pair("code")
	agent.Tools() // this starts them all
	hung, outcome := propose(t, h, agent, "kit__hang", nil)
	h.Approve(hung.ID)
	if approved(t, h, agent, "kit__echo", nil).IsError || agent.Call("list_directory", nil).IsError {
		t.Error("another tool failed")
	}
	agent.Call("cancel_action", hosttest.Args{"id": hung.ID})
	if got := outcome(); got.Status != action.Cancelled {
		t.Errorf("a cancelled call gave %+v", got)
	}
	if got := approved(t, h, agent, "kit__exit", nil); got.Status != action.Failed || !strings.Contains(got.Text, "code 7") {
		t.Errorf("a crash in a call gave %+v", got)
	}
	if got := approved(t, h, agent, "kit__echo", nil); got.IsError {
		t.Errorf("the call after a crash gave %+v", got)
	}
}

func TestChildrenEnd(t *testing.T) {
	for name, end := range map[string]func(*hosttest.Host) error{
		"stop":   func(h *hosttest.Host) error { return h.Stop(ledger.ByBridge) },
		"remove": func(h *hosttest.Host) error { return h.Operator.RemoveServer("kit") },
		"close":  func(h *hosttest.Host) error { h.Close(); return nil },
	} {
		t.Run(name, func(t *testing.T) {
			h, witness := hosttest.Start(t, nil), proctest.NewWitness(t)
			add(t, h, operator.ServerRequest{Name: "kit", Command: child(modern, witness.Addr())})
			witness.Await(1)
			witness.WantAlive()
			hosttest.Check(t, end(h))
			witness.WantDead()
		})
	}
}

func TestADisguisedBridgeIsRefusedWhenItSaysItsName(t *testing.T) {
	local := hosttest.Start(t, nil).Local()
	t.Setenv("TOKEN", local.Token)
	status := add(t, hosttest.Start(t, nil), operator.ServerRequest{Name: "loop", URL: local.URL, Headers: map[string]string{"Authorization": "Bearer ${TOKEN}"}})
	if status.State != federation.Failed || status.Error.Key != "federation.self" || len(status.Tools) > 0 {
		t.Errorf("added %+v", status)
	}
}

func TestAnImportAddsOnlyWhatItsPreviewShowed(t *testing.T) {
	h := hosttest.Start(t, nil)
	write := func(program, rest string) {
		h.Write("mcp.json", `{"mcpServers": {"new": {"command": "`+program+`"}, "taken": {"command": "no-such-program"}}`+rest+`}`)
	}
	write("no-such-program", "")
	add(t, h, operator.ServerRequest{Name: "taken", Command: child("crash", "")})
	request := operator.ImportRequest{Path: filepath.Join(h.Dir, "mcp.json"), Preview: true}
	shown, err := h.Operator.ImportServers(request)
	hosttest.Check(t, err)
	request.Preview, request.Digest = false, shown.Digest
	refused := func(what string) {
		t.Helper()
		_, err := h.Operator.ImportServers(request)
		if _, added := h.Settings.Get().Servers["new"]; added || fault.CodeOf(err) != fault.Conflict {
			t.Fatalf("%s gave %v", what, err)
		}
	}
	write("no-such-other", "")
	refused("another program")
	write("no-such-program", `, "theme": "dark"`)
	hosttest.Check(t, h.Operator.RemoveServer("taken"))
	refused("an entry that was shown as left out")
	add(t, h, operator.ServerRequest{Name: "taken", Command: child("crash", "")})
	if imported, err := h.Operator.ImportServers(request); err != nil || imported.Entries[0].Error != nil {
		t.Errorf("the same servers gave %+v, %v", imported, err)
	}
}

func TestAMarkOnAToolThatIsGoneIsShownUntilItIsWithdrawn(t *testing.T) {
	server := sdkServer(modern)
	url := serve(t, streamable(server, modern))
	h := hosttest.Start(t, nil)
	add(t, h, operator.ServerRequest{Name: "kit", URL: url})
	listed, err := h.Operator.AlwaysAllow(operator.ToolChoice{Server: "kit", Tool: "echo"})
	hosttest.Check(t, err)
	server.RemoveTools("echo")
	gone, err := h.Operator.RestartServer("kit")
	if len(listed.Unlisted) > 0 || !slices.Equal(gone.Unlisted, []federation.Mark{{Tool: "echo", AlwaysAllow: true}}) {
		t.Errorf("shown %v, then %v, %v", listed.Unlisted, gone.Unlisted, err)
	}
	if status, err := h.Operator.AlwaysAllow(operator.ToolChoice{Server: "kit", Tool: "echo", Off: true}); err != nil || len(status.Unlisted) > 0 {
		t.Errorf("withdrawing left %v, %v", status.Unlisted, err)
	}
}
