//go:build interop

package interop

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"arenabridge/internal/host/hosttest"
)

// node runs Node 22: the one that `npm ci` installs on Linux, or else the system's.
func node(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	if _, err := os.Stat("node_modules"); err != nil {
		t.Fatal("the Node packages are missing: run `build/task interop:test`")
	}
	program, err := exec.LookPath("node_modules/.bin/node")
	if err != nil {
		program = "node"
	}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, program, args...)
	command.Stderr = t.Output()
	return command
}

func TestTheTypeScriptSDKsListAndCall(t *testing.T) {
	h := startBridge(t)
	agent := h.Pair("ask")
	for _, sdk := range []string{"1.x", "2.x"} {
		for transport, target := range map[string][]string{"http": {agent.URL, agent.Token}, "stdio": stdioCommand(t, h)} {
			t.Run(sdk+" "+transport, func(t *testing.T) {
				said, err := node(t, append([]string{"sdk.ts", sdk, transport}, target...)...).Output()
				if err != nil || !strings.Contains(string(said), greeting) {
					t.Errorf("got %q, %v", said, err)
				}
			})
		}
	}
}

func TestTheTypeScriptSDKSignsInThroughChromium(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("the authorize page needs a browser:", err)
	}
	h, _, invitation := startTunnelled(t, nil, "ask")
	h.Write("hello.txt", greeting)
	script := node(t, "oauth.ts", invitation.ConnectorURL, invitation.Code, chromium)
	pipe, err := script.StdoutPipe()
	hosttest.Check(t, err)
	hosttest.Check(t, script.Start())
	stdout := bufio.NewReader(pipe)
	if digits, err := stdout.ReadString('\n'); err == nil {
		pending := awaitPending(t, h, 1)[0]
		if shown := pending.Pairing; digits != shown.Check+"\n" || shown.Name != "<b>Interop</b>" || !strings.HasPrefix(shown.RedirectHost, "127.0.0.1:") {
			t.Errorf("the page shows %q, and the operator sees %+v", digits, shown)
		}
		h.Approve(pending.ID)
	}
	said, _ := io.ReadAll(stdout)
	if err := script.Wait(); err != nil || !strings.Contains(string(said), greeting) {
		t.Errorf("got %q, %v", said, err)
	}
}
