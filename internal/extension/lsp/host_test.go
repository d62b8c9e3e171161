//go:build interop

package lsp_test

import (
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"arenabridge/internal/action"
	"arenabridge/internal/extension/lsp"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

func TestThroughTheHost(t *testing.T) {
	before := hosttest.Files{
		"go.mod": "module shop\n\ngo 1.21\n",
		"a.go":   "\ufeffpackage shop; /* 合计😀 */ func Total() int { return 1 }\r\n",
		"b.go":   "package shop\r\n\nvar Label, Sum = \"总计😀\", Total()",
	}
	h := hosttest.Start(t, before)
	_, err := h.Operator.EnableLanguageServer("gopls")
	check(t, err)
	agent := h.PairOn(operator.PairRequest{Tier: "exec", Commands: "open"})
	ask := func(agent *hosttest.Agent, action, symbol string) (result hosttest.Result) {
		for range 180 { // of a second each
			result = agent.Call("lsp", hosttest.Args{"action": action, "path": "b.go", "line": 3, "symbol": symbol, "new_name": "Add", "wait": 0})
			if result.Code != fault.Busy {
				break
			}
		}
		return result
	}
	want := func(action, symbol, words string) {
		t.Helper()
		if got := ask(agent, action, symbol); !strings.Contains(got.Text, words) {
			t.Fatalf("%s of %s gave %+v, want %q", action, symbol, got, words)
		}
	}
	wantLives := func(started, ended int) {
		t.Helper()
		if len(h.Events(lsp.Started)) != started || len(h.Events(lsp.Ended)) != ended {
			t.Fatalf("events are %+v, want %d starts and %d ends", h.Events("lsp."), started, ended)
		}
	}

	wantLives(0, 0)
	want("references", "Total", "a.go:1: ")
	if calls := h.Events(ledger.ToolCalled); !slices.Equal(calls[len(calls)-1].Paths, []string{"a.go", "b.go"}) {
		t.Errorf("the ledger has %+v", calls)
	}
	if started := h.Events(lsp.Started)[0]; runtime.GOOS == "linux" && started.Commands != "sandbox" {
		t.Errorf("it started as %+v", started)
	}
	if got := ask(h.Pair("ask"), "rename", "Total"); got.Code != fault.Forbidden {
		t.Errorf("at the ask tier: %+v", got)
	}
	if got := ask(h.Pair("plan"), "rename", "Total"); got.Status != action.Previewed || !strings.Contains(got.Text, "Add()") {
		t.Errorf("at the plan tier: %+v", got)
	}
	proposed := ask(agent, "rename", "Total")
	if proposed.Status != action.Pending || !maps.Equal(h.Tree(), before) {
		t.Fatalf("before approval: %+v, %q", proposed, h.Tree())
	}
	h.Approve(proposed.ID)
	agent.Outcome(proposed.ID)
	for name, got := range h.Tree() {
		if got != strings.ReplaceAll(before[name], "Total", "Add") {
			t.Errorf("%s is %q", name, got)
		}
	}
	want("definition", "Add", "func Add()")

	_, err = h.Operator.Undo(proposed.ID)
	check(t, err)
	want("definition", "Total", "func Total()")

	agent.Call("run_command", hosttest.Args{"command": "rm a.go"})
	want("diagnostics", "", "b.go:3: error: undefined: Total")
	wantLives(1, 0)

	check(t, h.Operator.Stop())
	wantLives(1, 1)
	check(t, h.Operator.Resume())
	agent = h.Local()
	want("symbols", "", "3: variable Sum")
	h.Restart()
	wantLives(2, 2)
}
