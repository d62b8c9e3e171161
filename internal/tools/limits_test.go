package tools_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"arenabridge/internal/action"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/httpguard"
)

// refusedOutright requires a refusal that names its limit. That it has no action's
// id shows that it is quick: nothing was started, and nobody was waited for.
func refusedOutright(t *testing.T, got hosttest.Result, code fault.Code, limit string) {
	t.Helper()
	if !got.IsError || got.Code != code || got.ID != "" || !strings.Contains(got.Text, limit) {
		t.Errorf("want %s naming %q, got %+v", code, limit, got)
	}
}

func TestACallPastALimitNeverReachesTheOperator(t *testing.T) {
	h := hosttest.Start(t, files{"large": "x" + strings.Repeat("-", 16<<20)})
	agent := h.Pair("exec")
	var additions strings.Builder
	for i := range 201 {
		fmt.Fprintf(&additions, "*** Add File: f%d\n+x\n", i)
	}
	refusedOutright(t, agent.Call("apply_patch", args{"patch": "*** Begin Patch\n" + additions.String() + "*** End Patch\n"}), fault.TooLarge, "200")
	refusedOutright(t, agent.Call("edit_files", args{"edits": []args{{"path": "large", "old_string": "x", "new_string": "y"}}}), fault.TooLarge, "16 MiB")
	refusedOutright(t, agent.Call("run_command", args{"command": "echo", "timeout_seconds": 3601}), fault.Invalid, "3600")
	if pending, err := h.Operator.Pending(); err != nil || len(pending) > 0 {
		t.Errorf("pending: %+v, %v", pending, err)
	}
}

func TestTheFiftyFirstPendingActionIsRefusedUntilOneIsDecided(t *testing.T) {
	h := hosttest.Start(t, nil)
	agent := h.Pair("code")
	write := func(i int) hosttest.Result {
		return agent.Call("write_file", args{"path": fmt.Sprint(i), "content": "x", "wait": 0})
	}
	var last hosttest.Result
	for i := range 50 {
		last = write(i)
	}
	refusedOutright(t, write(50), fault.Busy, "50")
	h.Approve(last.ID)
	agent.Outcome(last.ID)
	if got := write(50); got.Status != action.Pending {
		t.Errorf("after a decision: %+v", got)
	}
}

func TestTheNinthTerminalIsRefused(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("cat is a POSIX command; package command tests Windows' terminals")
	}
	t.Setenv("SHELL", "/bin/sh")
	agent := hosttest.Start(t, nil).PairOn(operator.PairRequest{Tier: "exec", Commands: "open"})
	open := func(i int) hosttest.Result {
		return agent.Call("run_command", args{"command": fmt.Sprintf("echo ready %d; cat", i), "terminal": true, "wait": 0})
	}
	for i := range 8 {
		for got := open(i); !strings.Contains(got.Text, "ready"); got = agent.Call("wait_for", args{"id": got.ID, "wait": 0.05}) {
			if got.IsError {
				t.Fatalf("terminal %d: %+v", i, got)
			}
		}
	}
	got := open(8)
	if got.ID != "" {
		got = agent.Outcome(got.ID)
	}
	if got.Code != fault.Busy || !strings.Contains(got.Text, "8 terminals") {
		t.Errorf("got %+v", got)
	}
}

func TestEveryListenerRefusesALargeBodyUnread(t *testing.T) {
	h := hosttest.Start(t, nil)
	for _, url := range []string{h.URLs.API, h.URLs.MCP, h.URLs.Admin, h.Pair("ask").URL} {
		body, _ := io.Pipe() // on which nothing ever comes
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, body)
		hosttest.Check(t, err)
		request.ContentLength = httpguard.MaxBody + 1
		request.Header.Set("Expect", "100-continue")
		response, err := http.DefaultClient.Do(request)
		hosttest.Check(t, err)
		text, err := io.ReadAll(response.Body)
		hosttest.Check(t, errors.Join(err, response.Body.Close(), body.Close()))
		if response.StatusCode != http.StatusRequestEntityTooLarge || !strings.Contains(string(text), "8 MiB") {
			t.Errorf("%s: %s %s", url, response.Status, text)
		}
	}
}
