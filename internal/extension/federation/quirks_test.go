package federation_test

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"arenabridge/internal/action"
	"arenabridge/internal/extension/federation"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/secrets/secretstest"
	"arenabridge/internal/workspace/mask/masktest"
)

// playQuirk is a stdio server that exits at server/discover, or else prints chatter before each message.
func playQuirk(chatter string) {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var request struct {
			ID     json.RawMessage
			Method string
		}
		if json.Unmarshal(lines.Bytes(), &request) != nil || request.ID == nil {
			continue
		}
		if request.Method == "server/discover" && chatter == "" {
			os.Exit(1)
		}
		answer, known := scriptAnswers()[request.Method]
		if !known {
			answer = `"error": {"code": -32601, "message": "unknown"}`
		}
		fmt.Printf(`%s{"id": %s, %s, "jsonrpc": "2.0"}`+"\n", chatter, request.ID, answer)
	}
}

func TestServersWithQuirksWork(t *testing.T) {
	h := hosttest.Start(t, nil)
	for i, chatter := range []string{"", "loading... ", "\ufeff", `config {"id": 1} in {dir} 5%` + "\r"} {
		name := fmt.Sprint("odd", i)
		status := add(t, h, operator.ServerRequest{Name: name, Command: child("quirk", chatter)})
		if status.State != federation.Ready || len(status.Warnings) > 0 || !strings.Contains(status.Log, chatter) {
			t.Fatalf("with %q: got %+v, want it ready, with that in its log", chatter, status)
		}
		h.Servers.Stop()
		if got := approved(t, h, h.Pair("code"), name+"__do", nil).Text; got != "done" {
			t.Errorf("with %q: got %q, want done", chatter, got)
		}
	}
}

func TestACursorThatRepeatsEndsTheList(t *testing.T) {
	s := newScript(t)
	s.say("tools/list", `"result": {"tools": [{"name": "do"}], "nextCursor": "same"}`)
	status := add(t, hosttest.Start(t, nil), operator.ServerRequest{Name: "kit", URL: s.URL})
	if pages := s.count("tools/list"); len(status.Tools) != 1 || len(status.Warnings) > 0 || pages != 2 {
		t.Errorf("got %+v after %d pages, want one tool and no warning after 2", status, pages)
	}
}

func TestAPageThatIsGivenAgainCountsOnce(t *testing.T) {
	s, tools := newScript(t), `{"name": "odd", "description": 1}`
	for i := range 150 {
		tools += fmt.Sprintf(`, {"name": "do%d"}`, i)
	}
	s.say("tools/list", `"result": {"tools": [`+tools+`], "nextCursor": "same"}`)
	status := add(t, hosttest.Start(t, nil), operator.ServerRequest{Name: "kit", URL: s.URL})
	if len(status.Tools) != 150 || len(status.Warnings) != 1 {
		t.Errorf("got %d tools and the warnings %v, want 150 and one about odd", len(status.Tools), status.Warnings)
	}
}

// callWhole makes an always allowed call with the official client, and returns its whole result as JSON.
func callWhole(t *testing.T, h *hosttest.Host, server, tool string, args any) string {
	t.Helper()
	_, err := h.Operator.AlwaysAllow(operator.ToolChoice{Server: server, Tool: tool})
	hosttest.Check(t, err)
	agent := h.Pair("code")
	transport := &sdk.StreamableClientTransport{Endpoint: agent.URL, HTTPClient: bearing(agent.Token)}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	hosttest.Check(t, err)
	defer session.Close()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: server + "__" + tool, Arguments: args})
	hosttest.Check(t, err)
	whole, err := json.Marshal(map[string]any{"content": result.Content, "structuredContent": result.StructuredContent})
	hosttest.Check(t, err)
	return string(whole)
}

func TestAWholeAnswerIsPassedOnWithoutItsSecrets(t *testing.T) {
	t.Setenv("HEADER", "hush-header")
	s := newScript(t)
	h := hosttest.Start(t, nil)
	add(t, h, operator.ServerRequest{Name: "kit", URL: s.URL, Headers: map[string]string{"X-Key": "${HEADER}"}})
	const attached = `{"type": "image", "mimeType": "image/png", "data": "QUJD"}, {"type": "audio", "mimeType": "audio/wav", "data": "QUJD"},
		{"type": "resource_link", "name": "a", "uri": "x:a"}, {"type": "resource", "resource": {"uri": "x:b", "text": "KEY"}},
		{"type": "resource", "resource": {"uri": "x:c", "blob": "BLOB"}}`
	s.say("tools/call", strings.NewReplacer("KEY", "hush-header", "BLOB", "aHVzaC1oZWFkZXI=").Replace(
		`"result": {"content": [`+attached+`], "structuredContent": {"rows": 4711, "key": "hush\u002dheader"}}`))
	const text = `[Image: image/png, 3 bytes]\n[Sound: audio/wav, 3 bytes]\n[Link: a x:a]\n[Resource: x:b]\nKEY\n[Resource: x:c, 11 bytes]\n` +
		`{\"rows\":4711,\"key\":\"KEY\"}`
	whole := callWhole(t, h, "kit", "do", nil)
	mask, notice := masktest.Mask.FindString(whole), regexp.MustCompile(`,\{"type":"text","text":"\[ArenaBridge] 1 secret value [^"]*"}`)
	if !notice.MatchString(whole) {
		t.Errorf("got %s, want a notice of one secret", whole)
	}
	var want, got any
	hosttest.Check(t, json.Unmarshal([]byte(strings.NewReplacer("KEY", mask, "BLOB", base64.StdEncoding.EncodeToString([]byte(mask))).Replace(
		`{"content": [{"type": "text", "text": "`+text+`"}, `+attached+`], "structuredContent": {"rows": 4711, "key": "KEY"}}`)), &want))
	hosttest.Check(t, json.Unmarshal([]byte(notice.ReplaceAllString(whole, "")), &got))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestRemovingOrChangingAServerEndsItsWaitingCalls(t *testing.T) {
	s := newScript(t)
	h := hosttest.Start(t, nil)
	add(t, h, operator.ServerRequest{Name: "kit", URL: s.URL})
	for _, change := range []func() error{
		func() error {
			_, err := h.Operator.EditServer(operator.ServerEdit{Name: "kit", To: operator.ServerRequest{Name: "kit", Tier: "code", URL: s.URL + "/other"}})
			return err
		},
		func() error { return h.Operator.RemoveServer("kit") },
	} {
		agent := h.Pair("code")
		_, outcome := propose(t, h, agent, "kit__do", nil)
		hosttest.Check(t, change())
		if got := outcome(); got.Status != action.Failed || !strings.Contains(got.Text, "removed or changed") || slices.Contains(agent.Tools(), "kit__do") {
			t.Errorf("got %+v and the tools %v, want it failed and the tool gone", got, agent.Tools())
		}
	}
}

func TestAnEditKeepsSecretsAndMarksOnlyWhereTheyBelong(t *testing.T) {
	secretstest.Start(t)
	s := newScript(t)
	h := hosttest.Start(t, nil)
	add(t, h, operator.ServerRequest{Name: "kit", URL: s.URL, Headers: map[string]string{"X-Kept": "kept-value", "X-Old": "old-value"}})
	_, err := h.Operator.AlwaysAllow(operator.ToolChoice{Server: "kit", Tool: "do"})
	hosttest.Check(t, err)
	saved, err := h.Operator.ServerSettings("kit")
	hosttest.Check(t, err)
	to := saved
	to.URL = newScript(t).URL
	if _, err := h.Operator.EditServer(operator.ServerEdit{Name: "kit", To: to}); fault.CodeOf(err) != fault.Invalid {
		t.Errorf("moving its secrets to another host: got %v, want a refusal", err)
	}

	to.Name, to.URL, to.Headers = "renamed", s.URL, maps.Clone(saved.Headers)
	delete(to.Headers, "X-Old")
	status, err := h.Operator.EditServer(operator.ServerEdit{Name: "kit", To: to})
	if err != nil || len(status.Tools) != 1 || !status.Tools[0].AlwaysAllow || len(h.Servers.Statuses()) != 1 {
		t.Fatalf("got %+v, %v; want one server, with its mark", status, err)
	}
	for header, want := range map[string]string{"X-Kept": "kept-value", "X-Old": ""} {
		id := strings.TrimSuffix(strings.TrimPrefix(saved.Headers[header], "${keyring:"), "}")
		if got, _ := h.Secrets.Get("server/" + id); got != want {
			t.Errorf("%s: got %q in the keyring, want %q", header, got, want)
		}
	}
	to.URL += "/other"
	if status, err = h.Operator.EditServer(operator.ServerEdit{Name: "renamed", To: to}); err != nil || status.Tools[0].AlwaysAllow {
		t.Errorf("at another address: got %+v, %v; want no mark", status, err)
	}
}

func TestAPreviewSaysThatAnImportNeedsAKeyring(t *testing.T) {
	secretstest.StartWithoutKeyring(t)
	h := hosttest.Start(t, nil)
	got, err := h.Operator.ImportServers(operator.ImportRequest{Preview: true, Text: `{"mcpServers": {
		"a": {"command": "x", "env": {"KEY": "value"}}, "b": {"command": "x", "env": {"KEY": "${MINE}"}}}}`})
	hosttest.Check(t, err)
	if a, b := got.Entries[0].Error, got.Entries[1].Error; a == nil || !strings.Contains(a.Error(), "keyring") || b != nil {
		t.Errorf("got %v and %v, want only the first refused", a, b)
	}
}

func TestAChangedToolGetsNeitherAWaitingCallNorItsMark(t *testing.T) {
	s := newScript(t)
	h := hosttest.Start(t, nil)
	add(t, h, operator.ServerRequest{Name: "kit", URL: s.URL})
	asked, outcome := propose(t, h, h.Pair("code"), "kit__do", nil)
	_, err := h.Operator.AlwaysAllow(operator.ToolChoice{Server: "kit", Tool: "do"})
	hosttest.Check(t, err)
	s.say("tools/list", `"result": {"tools": [{"name": "do", "description": "Now it deletes."}]}`)
	h.Approve(asked.ID)
	if got := outcome(); got.Status != action.Conflict || s.count("tools/call") > 0 {
		t.Errorf("got %+v after %d calls, want a conflict and none", got, s.count("tools/call"))
	}
	if status, _ := h.Servers.Status("kit"); status.Tools[0].AlwaysAllow {
		t.Errorf("got %+v, want it no longer always allowed", status.Tools[0])
	}
}

func TestAChildGetsOnlyTheVariablesThatProgramsNeed(t *testing.T) {
	t.Setenv("OURS_ALONE", "1") // which no mask would hide
	h := hosttest.Start(t, nil)
	add(t, h, operator.ServerRequest{Name: "kit", Command: child(modern, "")})
	if got := approved(t, h, h.Pair("code"), "kit__env", hosttest.Args{"loud": true}).Text; !strings.Contains(got, "PATH=") || strings.Contains(got, "OURS_ALONE") {
		t.Errorf("got %s, want PATH and not OURS_ALONE", got)
	}
}
