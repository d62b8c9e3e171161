package operator_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/agent/gateway/modeltest"
	"arenabridge/internal/extension/tasks"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

func addTask(t *testing.T, h *hosttest.Host, order tasks.Order) string {
	t.Helper()
	task, err := h.Operator.AddTask(order)
	hosttest.Check(t, err)
	return task.ID
}

// settledTask waits until a task has ended, or waits for the operator.
func settledTask(t *testing.T, h *hosttest.Host, id string) (task operator.Task) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for range h.Changes.Watch(ctx) {
		var err error
		if task, err = h.Operator.Task(id); err != nil || task.Status != tasks.Running || len(task.Awaiting) > 0 {
			hosttest.Check(t, err)
			return task
		}
	}
	t.Fatalf("the task stays %+v", task)
	return task
}

func wantTask(t *testing.T, h *hosttest.Host, id string, status tasks.Status) operator.Task {
	t.Helper()
	task := settledTask(t, h, id)
	if task.Status != status {
		t.Fatalf("the task is %+v, want it %s", task, status)
	}
	return task
}

func TestAnAgentsTasks(t *testing.T) {
	h := hosttest.Start(t, nil)
	reader, coder, now := h.Pair("ask"), h.Pair("code"), hosttest.Args{"wait": 0}
	first, second := addTask(t, h, tasks.Order{Text: "one", Tier: "CODE"}), addTask(t, h, tasks.Order{Text: "two", Tier: "code"})
	if got := reader.Call("next_task", now); got.ID != "" {
		t.Errorf("a lower tier got %+v", got)
	}
	for range 2 {
		if got := coder.WithKey("k").Call("next_task", now); got.ID != first {
			t.Errorf("the key got %+v", got)
		}
	}
	wantTask(t, h, second, tasks.Queued)

	_, err := h.Operator.CancelTask(first)
	hosttest.Check(t, err)
	if got := coder.Call("next_task", now); got.ID != second || !strings.Contains(got.Text, "cancelled "+first) {
		t.Errorf("the holder was told %+v", got)
	}
	if got := coder.Call("finish_task", hosttest.Args{"id": first, "result": "late"}); got.Code != fault.Conflict {
		t.Errorf("finishing a cancelled task gave %+v", got)
	}

	hosttest.Check(t, h.Operator.Revoke(coder.GrantID))
	h.Restart()
	wantTask(t, h, second, tasks.Interrupted)
	if got := h.Local().Call("next_task", now); got.ID != "" {
		t.Errorf("an interrupted task ran again: %+v", got)
	}
	_, err = h.Operator.RequeueTask(second)
	hosttest.Check(t, err)
	h.Local().Call("finish_task", hosttest.Args{"id": h.Local().Call("next_task", now).ID, "result": "好了"})
	if again := h.Local().Call("finish_task", hosttest.Args{"id": second, "result": "好了"}); again.IsError {
		t.Errorf("the same result again: %+v", again)
	}
	if task := wantTask(t, h, second, tasks.Done); task.Result != "好了" {
		t.Errorf("the result is %q", task.Result)
	}
}

func TestADroppedWaitTakesNoTaskEvenWithAKey(t *testing.T) {
	h := hosttest.Start(t, nil)
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if got, err := h.Local().WithKey("k").CallContext(ctx, "next_task", hosttest.Args{}); err == nil {
		t.Fatalf("it did not wait: %+v", got)
	}
	ctx, cancel = context.WithTimeout(t.Context(), 20*time.Second) // less than the wait
	defer cancel()
	for range h.Changes.Watch(ctx) {
		if len(h.Events(ledger.ToolCalled)) > 0 {
			break
		}
	}
	wantTask(t, h, addTask(t, h, tasks.Order{Text: "work"}), tasks.Queued)
}

// withModel starts a host whose model "mine" proposes the given calls, one a step, and then says "finished".
func withModel(t *testing.T, calls ...modeltest.Object) (*hosttest.Host, *modeltest.Server) {
	return withScript(t, func(w http.ResponseWriter, r modeltest.Request) {
		if step := (len(r.Messages) - 1) / 2; step < len(calls) {
			r.Answer(w, "", calls[step])
		} else {
			r.Answer(w, "finished")
		}
	})
}

func withScript(t *testing.T, script func(http.ResponseWriter, modeltest.Request)) (*hosttest.Host, *modeltest.Server) {
	t.Setenv("TEST_MODEL_KEY", "upstream-secret")
	model := modeltest.Start(t, script)
	h := hosttest.Start(t, nil)
	_, err := h.Operator.AddModel(operator.ModelRequest{Alias: "mine", BaseURL: model.BaseURL, Model: "real-id", KeyEnv: "TEST_MODEL_KEY"})
	hosttest.Check(t, err)
	return h, model
}

func conversation(model *modeltest.Server) string {
	seen := model.Seen()
	return fmt.Sprint(seen[len(seen)-1].Messages)
}

var writeCall = modeltest.Call("w", "write_file", `{"path":"made.txt","content":"hi","wait":0}`)

func TestAModelsPatchWaitsForApprovalAndSpendsNoSteps(t *testing.T) {
	h, model := withModel(t, writeCall)
	id := addTask(t, h, tasks.Order{Text: "make it", Model: "mine"})
	settledTask(t, h, id) // its progress is read before its actions, so look again now that both stand still
	task := wantTask(t, h, id, tasks.Running)
	if task.Tier != "code" || task.Progress.Tool != "write_file" || len(h.Tree()) > 0 {
		t.Errorf("before approval: %+v, with %v", task, h.Tree())
	}
	h.Approve(task.Awaiting[0])
	task = wantTask(t, h, id, tasks.Done)
	if task.Result != "finished" || task.Progress.Steps != 2 || task.Progress.Tokens != 20 || h.Tree()["made.txt"] != "hi" {
		t.Errorf("after approval: %+v, with %v", task, h.Tree())
	}
	if said := conversation(model); strings.Contains(said, "Nothing is applied") || !strings.Contains(said, "reasoning_content:thinking") {
		t.Errorf("the model was sent %s", said)
	}
	if runs, err := h.Operator.Runs(""); err != nil || len(runs) != 1 || runs[0].Owner != ledger.OwnerBridge {
		t.Errorf("runs: %+v, %v", runs, err)
	}
}

func TestAModelsMistakesGoBackToIt(t *testing.T) {
	h, model := withModel(t, modeltest.Call("a", "read_files", `{"files": [`), modeltest.Object{"function": 7}, modeltest.Call("c", "next_task", ""), writeCall)
	wantTask(t, h, addTask(t, h, tasks.Order{Text: "try", Model: "mine", Tier: "ask"}), tasks.Done)
	for _, want := range []string{"Error: The arguments are not valid JSON", `no tool named ""`, `no tool named "next_task"`, "needs the plan tier"} {
		if said := conversation(model); !strings.Contains(said, want) {
			t.Errorf("%s lacks %s", said, want)
		}
	}
}

func TestAModelStopsAtItsLimits(t *testing.T) {
	h, _ := withModel(t, slices.Repeat([]modeltest.Object{modeltest.Call("a", "list_directory", "{}")}, 9)...)
	for key, order := range map[string]tasks.Order{"runner.steps": {MaxSteps: new(3)}, "runner.tokens": {MaxTokens: new(25)}} {
		order.Text, order.Model = "loop", "mine"
		if task := wantTask(t, h, addTask(t, h, order), tasks.Failed); task.Error.Key != key || task.Progress.Steps != 3 {
			t.Errorf("%s: %+v", key, task)
		}
	}
}

func TestUnfinishedWorkIsNeverDone(t *testing.T) {
	const preview = `{"id":"a","function":{"name":"write_file","arguments":{"path":"a","content":"a","preview":true}}}`
	const list = `{"id":"a","function":{"name":"list_directory"}}`
	for name, c := range map[string]struct {
		reason, calls string // of the first turn; the second says that it has finished
		maxTokens     int
		fails         string
		steps, listed int
	}{
		"a server's error":       {reason: "insufficient_system_resource", fails: "runner.unfinished", steps: 1},
		"an unapplied preview":   {reason: "tool_calls", calls: preview, fails: "runner.left_waiting", steps: 2},
		"no usage to count":      {reason: "tool_calls", calls: list, maxTokens: 100, fails: "runner.tokens", steps: 1},
		"a call that never came": {reason: "tool_calls", steps: 2},
		"one call, twice":        {reason: "tool_calls", calls: list + "," + list, steps: 2, listed: 1},
	} {
		h, _ := withScript(t, func(w http.ResponseWriter, r modeltest.Request) {
			if r.Turn > 0 {
				r.Answer(w, "finished")
				return
			}
			_, _ = fmt.Fprintf(w, `{"choices":[{"finish_reason":%q,"message":{"content":"half","tool_calls":[%s]}}],
				"usage":{"prompt_tokens":0,"completion_tokens":0}}`, c.reason, c.calls)
		})
		id := addTask(t, h, tasks.Order{Text: "try", Model: "mine", MaxTokens: new(cmp.Or(c.maxTokens, 1_000_000))})
		task := settledTask(t, h, id)
		for task.Status == tasks.Running { // a preview waits for a moment
			task = settledTask(t, h, id)
		}
		var failed string
		if task.Error != nil {
			failed = task.Error.Key
		}
		if listed := len(h.Events(ledger.ToolCalled)); failed != c.fails || task.Progress.Steps != c.steps || listed != c.listed {
			t.Errorf("%s: %+v, after %d reads", name, task, listed)
		}
	}
}

func TestEndingAModelsTaskEndsItsActions(t *testing.T) {
	h, _ := withModel(t, writeCall)
	id := addTask(t, h, tasks.Order{Text: "make it", Model: "mine"})
	for _, c := range []struct {
		end  func() error
		want tasks.Status
	}{
		{func() error { _, err := h.Operator.CancelTask(id); return err }, tasks.Cancelled},
		{func() error { h.Restart(); return nil }, tasks.Interrupted},
		{func() error { return h.Operator.Stop() }, tasks.Interrupted},
	} {
		patch := wantTask(t, h, id, tasks.Running).Awaiting[0]
		hosttest.Check(t, c.end())
		wantTask(t, h, id, c.want)
		if status := h.Show(patch).Status; status != action.Cancelled {
			t.Errorf("the patch is %s", status)
		}
		if _, err := h.Operator.RequeueTask(id); (err != nil) != h.Stopped() {
			t.Errorf("requeueing gave %v", err)
		}
	}
}

func TestACommandNeverSeesAModelsKey(t *testing.T) {
	t.Setenv("TEST_ORDINARY", "kept")
	listing := map[bool]string{true: "set", false: "env"}[runtime.GOOS == "windows"]
	h, model := withModel(t, modeltest.Call("a", "run_command", `{"command":"`+listing+`"}`))
	h.UsePlainShell()
	wantTask(t, h, addTask(t, h, tasks.Order{Text: "look", Model: "mine", Tier: "exec", Commands: "open"}), tasks.Done)
	if said := conversation(model); !strings.Contains(said, "TEST_ORDINARY=kept") || strings.Contains(said, "upstream-secret") {
		t.Error("the command's environment lacks an ordinary variable, or holds the key")
	}
}
