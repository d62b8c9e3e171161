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
