package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/host"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/platform/ledger"
)

// start runs the real program, and returns it with its stdout.
func start(t *testing.T, stateDir string, args ...string) (*exec.Cmd, *bufio.Scanner) {
	t.Helper()
	program := exec.CommandContext(t.Context(), "arenabridge", append([]string{"--json", "--state", stateDir}, args...)...)
	stdout, err := program.StdoutPipe()
	hosttest.Check(t, err)
	hosttest.Check(t, program.Start())
	t.Cleanup(func() { _ = program.Wait() })
	return program, bufio.NewScanner(stdout)
}

// serveUnattended starts a bridge that writes patches without asking.
func serveUnattended(t *testing.T, stateDir, workspace string) *exec.Cmd {
	t.Helper()
	bridge, lines := start(t, stateDir, "serve", "--workspace", workspace, "--api-port=0", "--mcp-port=0", "--admin-port=0")
	if lines.Scan(); !strings.Contains(lines.Text(), "mcp_url") {
		t.Fatalf("serve printed %q", lines.Text())
	}
	if _, lines := start(t, stateDir, "unattended", "on", "--confirm"); !lines.Scan() {
		t.Fatal("unattended printed nothing")
	}
	return bridge
}

func TestAfterAKillAPatchIsWholeOrAbsentAndTheLedgerAgrees(t *testing.T) {
	const files = 40
	before := hosttest.Files{}
	for n := range files {
		before[fmt.Sprintf("d%d/f%d.txt", n%5, n)] = "v0\n"
	}
	h := hosttest.Start(t, before)
	h.Close()
	dice := rand.New(rand.NewPCG(1, 2))
	for round, version := 0, 0; round < 5; round++ {
		bridge := serveUnattended(t, h.StateDir, h.Dir)
		agent := localAgent(t, h.StateDir)
		for began, landed := time.Now(), 0; ; landed++ {
			if landed == 1 { // somewhere in the next two patches, however slow the disk
				time.AfterFunc(time.Duration(dice.Float64()*2*float64(time.Since(began))), func() { _ = bridge.Process.Kill() })
			}
			var edits []hosttest.Args
			for name := range before {
				edits = append(edits, hosttest.Args{"path": name, "old_string": fmt.Sprint("v", version+landed), "new_string": fmt.Sprint("v", version+landed+1)})
			}
			if got, err := agent.CallContext(t.Context(), "edit_files", hosttest.Args{"edits": edits}); err != nil {
				break
			} else if got.Status != action.Done {
				t.Fatalf("got %+v", got)
			}
		}
		_ = bridge.Wait()

		// No workspace is opened: starting is enough to mend it.
		next, err := host.Start(h.Options)
		hosttest.Check(t, err)
		finished, err := next.Ledger.Events(ledger.Query{Type: string(ledger.ActionFinished), Text: `done`})
		next.Close()
		hosttest.Check(t, err)
		version = len(finished)
		tree := h.Tree()
		if contents := slices.Compact(slices.Collect(maps.Values(tree))); len(tree) != files || !slices.Equal(contents, []string{fmt.Sprintf("v%d\n", version)}) {
			t.Fatalf("round %d: the ledger has %d patches done, and %d files hold %q", round, version, len(tree), contents)
		}
	}
}

func TestFollowPrintsEachEventOnceAsItHappens(t *testing.T) {
	h := hosttest.Start(t, nil)
	for range ledger.MaxPage + 5 {
		hosttest.Check(t, h.Ledger.Note(ledger.Event{Type: ledger.ToolCalled}))
	}
	_, lines := start(t, h.StateDir, "log", "--follow")
	var event ledger.Event
	for seq := int64(1); event.Type != ledger.Stopped; seq++ {
		if !lines.Scan() || json.Unmarshal(lines.Bytes(), &event) != nil || event.Seq != seq {
			t.Fatalf("line %d is %q", seq, lines.Text())
		}
		if seq == ledger.MaxPage+6 {
			hosttest.Check(t, h.Operator.Stop())
		}
	}
}
