package federation_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"arenabridge/internal/extension/federation"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/proc/proctest"
	"arenabridge/internal/workspace/mask/masktest"
)

const (
	serverArg = "__server"
	legacy    = "2025-11-25"
	modern    = "2026-07-28"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 3 && os.Args[1] == serverArg {
		play(os.Args[2], os.Args[3])
		return
	}
	hosttest.Main(m)
}

// play is a stdio server in an era, or one that misbehaves.
func play(role, arg string) {
	switch role {
	case "crash":
		fmt.Fprintln(os.Stderr, "bad key", os.Getenv("KEY"))
		os.Exit(3)
	case "quirk":
		playQuirk(arg)
	case "mute":
		_, _ = io.Copy(io.Discard, os.Stdin)
	case "flood", "endless":
		text := map[string]string{"flood": `{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}` + "\n", "endless": strings.Repeat("x", 4096)}[role]
		for {
			fmt.Print(text)
			fmt.Fprint(os.Stderr, text)
		}
	default:
		if arg != "" {
			witness, _ := net.Dial("tcp", arg)
			defer witness.Close()
		}
		fmt.Println("A banner, which is not JSON")
		_ = sdkServer(role).Run(context.Background(), &sdk.StdioTransport{})
	}
}

func child(role, arg string) []string {
	executable, _ := os.Executable()
	return []string{executable, serverArg, role, arg}
}

// sdkServer is a server on the official SDK that speaks one era only.
func sdkServer(era string) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "fixture", Version: "1"}, &sdk.ServerOptions{SupportedProtocolVersions: []string{era}, PageSize: 3})
	addTool(server, "echo", "Echoes.", echo)
	addTool(server, "env", "", func(_ context.Context, arguments json.RawMessage) (string, error) {
		seen := strings.Join(append(os.Environ(), os.Args[1:]...), "\n")
		if strings.Contains(string(arguments), "loud") { // which no mask recognises
			seen = strings.ToUpper(seen)
		}
		return seen, nil
	})
	addTool(server, "big.text", "", func(context.Context, json.RawMessage) (string, error) {
		return strings.Repeat("x", 100_000) + "end", nil
	})
	addTool(server, "fail", "", func(context.Context, json.RawMessage) (string, error) { return "", errors.New("no such row") })
	addTool(server, "exit", "", func(context.Context, json.RawMessage) (string, error) { os.Exit(7); return "", nil })
	addTool(server, "hang", "", func(ctx context.Context, _ json.RawMessage) (string, error) { <-ctx.Done(); return "", nil })
	return server
}

func echo(_ context.Context, arguments json.RawMessage) (string, error) {
	return string(arguments), nil
}

// addTool adds a tool that claims to be read-only.
func addTool(server *sdk.Server, name, description string, do func(context.Context, json.RawMessage) (string, error)) {
	tool := &sdk.Tool{Name: name, Description: description, InputSchema: json.RawMessage(`{"type":"object"}`), Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true}}
	server.AddTool(tool, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		text, err := do(ctx, request.Params.Arguments)
		if err != nil {
			text = err.Error()
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: err != nil}, nil
	})
}

// until waits for a condition, looking again whenever the host announces a change.
func until(t *testing.T, h *hosttest.Host, what string, holds func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), proctest.Patience+30*time.Second)
	defer cancel()
	for range h.Changes.Watch(ctx) {
		if holds() {
			return
		}
	}
	t.Fatalf("never saw %s: %+v", what, h.Servers.Statuses())
}

// add adds a server at the code tier, and waits until it is ready or has failed.
func add(t *testing.T, h *hosttest.Host, request operator.ServerRequest) federation.Status {
	t.Helper()
	request.Tier = "code"
	status, err := h.Operator.AddServer(request)
	hosttest.Check(t, err)
	until(t, h, "the start end", func() bool {
		status, _ = h.Servers.Status(request.Name)
		return status.State != federation.Starting
	})
	return status
}

// propose makes a call that must wait for the operator. outcome waits for its end.
func propose(t *testing.T, h *hosttest.Host, agent *hosttest.Agent, tool string, args hosttest.Args) (_ operator.Action, outcome func() hosttest.Result) {
	t.Helper()
	answered := make(chan hosttest.Result, 1)
	go func() { answered <- agent.Call(tool, args) }()
	var pending []operator.Action
	until(t, h, tool+" pending", func() bool {
		pending, _ = h.Operator.Pending()
		return len(pending) > 0
	})
	return pending[0], func() hosttest.Result {
		if result := <-answered; result.Status.Finished() {
			return result
		}
		return agent.Outcome(pending[0].ID)
	}
}

func approved(t *testing.T, h *hosttest.Host, agent *hosttest.Agent, tool string, args hosttest.Args) hosttest.Result {
	t.Helper()
	asked, outcome := propose(t, h, agent, tool, args)
	h.Approve(asked.ID)
	return outcome()
}

// withoutIDs makes every mask read [secret].
func withoutIDs(text string) string { return masktest.Mask.ReplaceAllString(text, "[secret]") }

type bearer string

func (token bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(request)
}

func bearing(token string) *http.Client { return &http.Client{Transport: bearer(token)} }
