//go:build interop

package federation_test

import (
	"path/filepath"
	"strings"
	"testing"

	"arenabridge/internal/action"
	"arenabridge/internal/extension/federation"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/proc/proctest"
)

// TestEverything needs `npm ci` in testdata/everything, which the task federation:test runs.
func TestEverything(t *testing.T) {
	script, err := filepath.Abs("testdata/everything/node_modules/@modelcontextprotocol/server-everything/dist/index.js")
	hosttest.Check(t, err)
	t.Setenv("CLOUD_KEY", "ours-alone")
	h := hosttest.Start(t, nil)
	status := add(t, h, operator.ServerRequest{Name: "all", Command: []string{"node", script, "stdio"}})
	if status.State != federation.Ready || len(status.Warnings) > 0 {
		t.Fatalf("added %+v", status)
	}
	t.Logf("MCP %s, %d tools", status.Protocol, len(status.Tools))
	agent := h.Pair("code")
	for _, c := range []struct {
		tool string
		args hosttest.Args
		want string
	}{
		{"echo", hosttest.Args{"message": "你好"}, "你好"},
		{"get-sum", hosttest.Args{"a": -2, "b": 44.5}, "42.5"},
		{"get-env", nil, "PATH"},
		{"get-tiny-image", nil, "[Image: image/png"},
		{"get-resource-links", hosttest.Args{"count": 1}, "[Link: "},
		{"get-resource-reference", nil, "[Resource: "},
		{"get-structured-content", hosttest.Args{"location": "Chicago"}, "temperature"},
		{"trigger-long-running-operation", hosttest.Args{"duration": 1, "steps": 2}, "completed"},
	} {
		got := approved(t, h, agent, "all__"+c.tool, c.args)
		if got.Status != action.Done || !strings.Contains(got.Text, c.want) || strings.Contains(got.Text, "ours-alone") {
			t.Errorf("%s gave %+v", c.tool, got)
		}
	}
	if got := approved(t, h, agent, "all__get-sum", hosttest.Args{"a": "two"}); !got.IsError {
		t.Errorf("bad arguments gave %+v", got)
	}
}

func TestEverythingOfAnAnswerArrivesFromBothOfficialSDKs(t *testing.T) {
	testdata, err := filepath.Abs("testdata")
	hosttest.Check(t, err)
	h := hosttest.Start(t, nil)
	for name, command := range map[string][]string{
		"ts": {"node", filepath.Join(testdata, "everything/node_modules/@modelcontextprotocol/server-everything/dist/index.js"), "stdio"},
		"py": {proctest.Program(t, "python"), filepath.Join(testdata, "server.py")},
	} {
		if status := add(t, h, operator.ServerRequest{Name: name, Command: command}); status.State != federation.Ready || len(status.Warnings) > 0 {
			t.Fatalf("got %+v, want it ready", status)
		}
	}
	for _, c := range []struct {
		server, tool string
		args         hosttest.Args
		want         string
	}{
		{"py", "count", hosttest.Args{"table": "rows"}, `"structuredContent":{"rows":4711}`},
		{"py", "draw", nil, `{"type":"image","mimeType":"image/png","data":"QUJD"}`},
		{"ts", "get-tiny-image", nil, `{"type":"image","mimeType":"image/png","data":"iVBOR`},
		{"ts", "get-resource-links", hosttest.Args{"count": 1}, `"type":"resource_link"`},
		{"ts", "get-resource-reference", hosttest.Args{"resourceType": "Blob"}, `"blob":"`},
		{"ts", "get-structured-content", hosttest.Args{"location": "Chicago"}, `"structuredContent":{"conditions":`},
	} {
		if got := callWhole(t, h, c.server, c.tool, c.args); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %.600s, want %s in it", c.tool, got, c.want)
		}
	}
}
