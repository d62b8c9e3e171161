package interop

import (
	"bufio"
	"bytes"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"arenabridge/internal/agent/pairing/client"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
)

const farewellPatch = "--- a/hello.txt\n+++ b/hello.txt\n@@ -1 +1 @@\n-" + greeting + "\n+再见\n"

func (s sandbox) expect(status int, text, stdin string, words ...string) {
	s.t.Helper()
	if got, said := s.run(stdin, words...); got != status || !strings.Contains(said, text) {
		s.t.Fatalf("%q: got %d %q, want %d with %q", words, got, said, status, text)
	}
}

// Only these words tell client.py that its call was turned away unread, and must keep its key.
func TestACrowdedGrantSaysWhatClientPyLooksFor(t *testing.T) {
	const words, calls = "calls in flight", 33
	agent := startBridge(t).Pair("code")
	patch := agent.Call("apply_patch", hosttest.Args{"patch": farewellPatch, "wait": 0})
	ctx, cancel := context.WithCancel(t.Context())
	answers := make(chan string, calls)
	var waits sync.WaitGroup
	for range calls {
		waits.Go(func() {
			result, _ := agent.CallContext(ctx, "wait_for", hosttest.Args{"id": patch.ID}) // the rest are cancelled
			answers <- result.Text
		})
	}
	if first := <-answers; !strings.Contains(first, words) || !bytes.Contains(client.Source, []byte(strconv.Quote(words))) {
		t.Errorf("the bridge says %q, and both it and client.py must have %q", first, words)
	}
	cancel()
	waits.Wait()
}

func TestClientPyDoesTheWholeJob(t *testing.T) {
	h := startBridge(t)
	invitation := h.Invite(operator.PairRequest{Tier: "exec", Commands: "open"})
	agent := newSandbox(t, invitation.PublicURL)
	agent.expect(1, "pairing code is wrong", "", "pair", invitation.PublicURL, "AAAA")

	// The agent's turn ends while it waits, and it resumes in the next.
	pair := []string{"pair", invitation.PublicURL + "/", invitation.Code}
	first := agent.command(pair...)
	stdout, err := first.StdoutPipe()
	hosttest.Check(t, err)
	hosttest.Check(t, first.Start())
	digits, _ := bufio.NewReader(stdout).ReadString('\n')
	hosttest.Check(t, first.Process.Kill())
	_ = first.Wait() // it says "killed"
	pairing := awaitPending(t, h, 1)[0]
	if !strings.Contains(digits, pairing.Pairing.Check) {
		t.Errorf("the agent says %q, and the operator sees %s", digits, pairing.Pairing.Check)
	}
	h.Approve(pairing.ID)
	agent.expect(0, "Paired at tier exec", "", pair...)
	agent.expect(0, "Paired at tier exec", "", pair...)
	if kept, err := os.Stat(filepath.Join(agent.home, ".arenabridge-client", "grant.json")); err != nil || runtime.GOOS != "windows" && kept.Mode() != 0o600 {
		t.Errorf("the grant is kept as %v, %v", kept, err)
	}

	agent.expect(0, "apply_patch: ", "", "tools")
	agent.expect(0, "hello.txt", "", "ls", ".", "--depth", "2")
	agent.expect(0, "hello.txt", "", "find", "*.txt", ".", "--include-ignored", "--limit", "5", "--offset", "0")
	agent.expect(0, greeting, "", "search", "W.RLD", "--regex", "--ignore-case", "--glob", "*.txt", "--context", "1")
	agent.expect(0, greeting, "", "read", "hello.txt:1-1")
	agent.expect(1, "missing.txt", "", "read", "missing.txt")
	agent.expect(1, "no tool named", "", "call", "没有")
	agent.expect(0, "printed", "", "run", "echo printed", "--cwd", ".", "--timeout", "60")
	agent.expect(1, "7", "", "run", "exit 7")

	agent.expect(3, "Nothing is applied yet", farewellPatch, "patch", "--summary", "Leave", "--wait", "0")
	patch := awaitPending(t, h, 1)[0]
	agent.expect(3, patch.ID, "", "wait", patch.ID, "--wait", "0")
	h.Approve(patch.ID)
	agent.expect(0, "hello.txt", "", "wait", patch.ID)
	if got := h.Tree()["hello.txt"]; got != "再见\n" {
		t.Errorf("the file holds %q", got)
	}

	hosttest.Check(t, h.Operator.RevokeAll())
	agent.expect(1, "new pairing code", "", "ls")
}
