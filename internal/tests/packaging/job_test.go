//go:build packages && linux

package packaging

import (
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"
	"time"
)

// A program is an installed ArenaBridge.
type program struct {
	argv  []string
	drive string                      // what comes before a path of this machine
	run   func(args ...string) []byte // runs a command that must succeed
}

func (p program) serve(t *testing.T, project string) (stop func()) {
	t.Helper()
	argv := slices.Concat(p.argv, []string{"serve", "--json", "--workspace", p.drive + project, "--api-port", "0", "--mcp-port", "0", "--admin-port", "0"})
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir = t.TempDir() // outside the checkout
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	var ready map[string]any
	if err := json.NewDecoder(stdout).Decode(&ready); err != nil || ready["error"] != nil {
		t.Fatalf("%s did not start: %v %v", p.argv, err, ready)
	}
	return func() {
		check(t, cmd.Process.Signal(os.Interrupt))
		_ = cmd.Wait() // Wine may end it before it can
	}
}

// mainJob pairs an agent by its prompt, with loopback for a tunnel, and approves its patch.
func (p program) mainJob(t *testing.T) (patch string) {
	var invitation struct{ Prompt string }
	check(t, json.Unmarshal(p.run("connect", "--tier", "code", "--via", "external", "--confirm", "--json"), &invitation))
	home := t.TempDir()
	approve := func(script string) string {
		agent := exec.CommandContext(t.Context(), "sh", "-c", script)
		agent.Dir, agent.Env, agent.Stderr = home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}, os.Stderr
		check(t, agent.Start())
		var pending []struct{ ID string }
		for deadline := time.Now().Add(time.Minute); len(pending) == 0; {
			if time.Now().After(deadline) {
				t.Fatalf("nothing came of %q", script)
			}
			check(t, json.Unmarshal(p.run("pending", "--json"), &pending))
		}
		p.run("show", pending[0].ID)
		p.run("approve", pending[0].ID)
		check(t, agent.Wait())
		return pending[0].ID
	}
	approve(regexp.MustCompile(`(?m)^cd ~ .*client\.py pair .*$`).FindString(invitation.Prompt))
	return approve(`python3 client.py read 说明.txt && python3 client.py call edit_files ` +
		`'{"edits": [{"path": "说明.txt", "old_string": "one", "new_string": "two"}]}'`)
}
