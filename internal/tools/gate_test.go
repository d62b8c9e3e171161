package tools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"arenabridge/internal/action"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/tools"
)

type (
	args  = hosttest.Args
	files = hosttest.Files
)

func TestMain(m *testing.M) { hosttest.Main(m) }

// firstPending waits until some action waits.
func firstPending(t *testing.T, h *hosttest.Host) operator.Action {
	t.Helper()
	for range h.Changes.Watch(t.Context()) {
		if pending, _ := h.Operator.Pending(); len(pending) > 0 {
			return pending[0]
		}
	}
	return operator.Action{}
}

func TestEachTierIsOfferedAndAllowedOnlyItsTools(t *testing.T) {
	h := hosttest.Start(t, nil)
	for tier, want := range map[string][2]bool{"ask": {}, "plan": {true}, "code": {true}, "exec": {true, true}} {
		agent := h.Pair(tier)
		for i, tool := range []string{"write_file", "run_command"} {
			listed, refused := slices.Contains(agent.Tools(), tool), agent.Call(tool, nil).Code == fault.Forbidden
			if listed != want[i] || refused == want[i] {
				t.Errorf("%s at %s: listed %t, refused %t", tool, tier, listed, refused)
			}
		}
	}
}

func TestEveryCallIsRecordedWithItsPathsAndNoContent(t *testing.T) {
	h := hosttest.Start(t, files{"a.txt": "private prose\n", ".env": "KEY=1\n"})
	agent := h.Pair("plan")
	agent.Call("read_files", args{"files": []string{"a.txt", ".env"}})
	agent.Call("search_files", args{"pattern": "prose"})
	agent.Call("edit_files", args{"edits": []args{{"path": "a.txt", "old_string": "privat prose", "new_string": ""}}})
	agent.Call("write_file", args{"path": "../out.txt", "content": "private prose"})
	agent.Call("run_command", args{"command": "id"})
	agent.Call("no_such_tool", nil)

	var got []string
	for _, e := range h.Events(ledger.ToolCalled) {
		got = append(got, fmt.Sprint(e.Tool, " ", e.Code, e.Paths, e.Refused, e.RunID == agent.GrantID))
	}
	want := []string{
		"read_files [a.txt] [.env] true", "search_files [a.txt] [] true", "edit_files invalid[a.txt] [] true",
		"write_file forbidden[] [../out.txt] true", "run_command forbidden[] [] true", "no_such_tool not_found[] [] true",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if log, _ := json.Marshal(h.Events("")); strings.Contains(string(log), "private prose") {
		t.Error("the ledger holds a file's content")
	}
}

func TestAReadThatCannotBeRecordedIsWithheld(t *testing.T) {
	h := hosttest.Start(t, files{"a.txt": "private prose\n"})
	agent := h.Pair("ask")
	_, err := h.Ledger.DB.Exec("CREATE TRIGGER full BEFORE INSERT ON event_log BEGIN SELECT RAISE(FAIL, 'disk full'); END")
	hosttest.Check(t, err)
	if got := agent.Call("read_files", args{"files": []string{"a.txt"}}); got.Code != fault.Unavailable || strings.Contains(got.Text, "prose") {
		t.Errorf("got %+v", got)
	}
}

func TestRepeatsJoinTheFirstCall(t *testing.T) {
	h := hosttest.Start(t, files{"a.txt": "a\n"})
	agent, other := h.Pair("code"), h.Pair("code")
	grow := args{"edits": []args{{"path": "a.txt", "old_string": "a\n", "new_string": "a\n+"}}, "wait": 0}

	ids := make([]string, 8)
	var repeats sync.WaitGroup
	for i := range ids {
		repeats.Go(func() { ids[i] = agent.WithKey("k").Call("edit_files", grow).ID })
	}
	repeats.Wait()
	if len(slices.Compact(ids)) != 1 {
		t.Fatalf("one key started %v", ids)
	}
	h.Approve(ids[0])
	if got := agent.WithKey("k").Call("edit_files", grow); got.ID != ids[0] || got.Status != action.Done || h.Tree()["a.txt"] != "a\n+" {
		t.Errorf("a late repeat: %+v", got)
	}
	if got := agent.WithKey("k").Call("list_directory", nil); got.Code != fault.Conflict {
		t.Errorf("the key with other arguments: %+v", got)
	}
	if got := other.WithKey("k").Call("edit_files", grow); got.Status != action.Pending {
		t.Errorf("another grant's use of the key: %+v", got)
	}
	if first, second := agent.Call("edit_files", grow), agent.Call("edit_files", grow); first.ID != second.ID || first.ID == ids[0] {
		t.Errorf("with no key: %s, then %s", first.ID, second.ID)
	}
}

func TestReadsForgetOnlyTheKeysOfReads(t *testing.T) {
	agent := hosttest.Start(t, files{"a.txt": "a\n"}).Pair("code")
	write := args{"path": "b.txt", "content": "b", "wait": 0}
	first := agent.WithKey("write").Call("write_file", write)
	const remembered = 128
	for i := range remembered + 1 {
		agent.WithKey(fmt.Sprint("read", i)).Call("list_directory", nil)
	}
	if got := agent.WithKey("write").Call("write_file", write); got.ID != first.ID {
		t.Errorf("the repeat of %s: %+v", first.ID, got)
	}
	if got := agent.WithKey("read1").Call("bridge_health", nil); got.Code != fault.Conflict {
		t.Errorf("a remembered key with another tool: %+v", got)
	}
	if got := agent.WithKey("read0").Call("bridge_health", nil); got.Code != "" {
		t.Errorf("a forgotten key: %+v", got)
	}
}

func TestADroppedCallCancelsItsActionUnlessItHadAKey(t *testing.T) {
	for key, want := range map[string]action.Status{"": action.Cancelled, "k": action.Pending} {
		h := hosttest.Start(t, nil)
		b, _ := h.Bridge()
		grant, err := h.LocalGrant(b)
		hosttest.Check(t, err)
		ctx, drop := context.WithCancel(t.Context())
		var call sync.WaitGroup
		call.Go(func() {
			b.Gate.Call(ctx, tools.Request{Grant: grant, Tool: "write_file", Arguments: []byte(`{"path":"a","content":""}`), IdempotencyKey: key})
		})
		id := firstPending(t, h).ID
		drop()
		call.Wait()
		if got := h.Show(id).Status; got != want {
			t.Errorf("with the key %q it is %s", key, got)
		}
	}
}

func TestAGrantSeesAndCancelsOnlyItsOwnActions(t *testing.T) {
	h := hosttest.Start(t, nil)
	agent, other := h.Pair("code"), h.Pair("code")
	id := agent.Call("write_file", args{"path": "a", "content": "x", "preview": true}).ID
	for tool, arguments := range map[string]args{"wait_for": {"id": id}, "cancel_action": {"id": id}, "apply_patch": {"patch_id": id}} {
		if got := other.Call(tool, arguments); got.Code != fault.NotFound {
			t.Errorf("%s: %+v", tool, got)
		}
	}
	if got := agent.Call("cancel_action", args{"id": id}); got.Status != action.Cancelled {
		t.Errorf("got %+v", got)
	}
}

func TestAGreedyGrantIsBusyAndOthersAreNot(t *testing.T) {
	h := hosttest.Start(t, nil)
	greedy, other := h.Pair("code"), h.Pair("code")
	id := greedy.Call("write_file", args{"path": "a", "content": "x", "wait": 0}).ID
	answers := make(chan hosttest.Result)
	for range 33 {
		go func() { answers <- greedy.Call("wait_for", args{"id": id}) }()
	}
	if first := <-answers; first.Code != fault.Busy {
		t.Errorf("the first answer is %+v", first)
	}
	if got := other.Call("bridge_health", nil); got.IsError {
		t.Errorf("another grant: %+v", got)
	}
	h.Approve(id)
	for range 32 {
		if got := <-answers; got.Status != action.Done {
			t.Errorf("got %+v", got)
		}
	}
}

func TestARepeatWaitsAsLongAsItAsksTo(t *testing.T) {
	h := hosttest.Start(t, nil)
	agent := h.Local().WithKey("k")
	first := make(chan hosttest.Result)
	go func() { first <- agent.Call("write_file", args{"path": "a", "content": "x"}) }()
	id := firstPending(t, h).ID
	if got := agent.Call("write_file", args{"path": "a", "content": "x", "wait": 0}); got.ID != id {
		t.Errorf("the repeat: %+v", got)
	}
	h.Approve(id) // had the repeat waited as long as the first call, that would be over by now
	if got := <-first; got.Status != action.Done {
		t.Errorf("the first call: %+v", got)
	}
}
