//go:build e2e && linux

package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"arenabridge/internal/agent/tunnel/edgetest"
)

// stillWaiting is client.py's exit status for an action that hasn't finished.
const stillWaiting = 3

// useEdge points the machine's tunnels at a stand-in for Cloudflare's edge.
func (m *machine) useEdge() *edgetest.Edge {
	edge := edgetest.Start(m.t)
	config := edge.Config()
	config.Settle = settle
	m.env = append(m.env, "ARENABRIDGE_TEST_EDGE="+toJSON(config))
	return edge
}

// An agent has a shell on another machine, and knows only what its prompt says.
type agent struct {
	*machine
	pairing *process
	digits  string
}

// followPrompt runs the prompt's command, up to the check digits that it prints.
func followPrompt(t testing.TB, prompt string) *agent {
	t.Helper()
	command := regexp.MustCompile(`(?m)^cd ~ .*client\.py pair .*$`).FindString(prompt)
	if command == "" {
		t.Fatalf("the prompt has no command to pair with:\n%s", prompt)
	}
	a := &agent{machine: newMachine(t)}
	again := command[strings.LastIndex(command, "python3"):]
	a.pairing = a.start("sh", "-c", command+"; s=$?; while [ $s = 3 ]; do "+again+"; s=$?; done; exit $s")
	for a.digits == "" {
		a.digits = regexp.MustCompile(`\b\d{4,}\b`).FindString(a.pairing.line())
	}
	return a
}

// pair compares the digits on the page with the agent's, and approves.
func (p *page) pair(prompt string) *agent {
	p.t.Helper()
	a := followPrompt(p.t, prompt)
	p.see("asks to pair", a.digits)
	p.look("pairing")
	p.click("Approve")
	if status := a.pairing.exitCode(); status != 0 {
		p.t.Fatalf("pairing ended with status %d: %s", status, &a.pairing.stderr)
	}
	p.seeNo("asks to pair")
	return a
}

// client runs client.py, and returns what it printed and its exit status.
func (a *agent) client(stdin string, args ...string) (string, int) {
	a.t.Helper()
	cmd := a.command("python3", append([]string{"client.py"}, args...)...)
	cmd.Stdin = strings.NewReader(stdin)
	said, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		check(a.t, err)
	}
	return string(said), cmd.ProcessState.ExitCode()
}

// expect runs client.py, which must end with the status and print the text.
func (a *agent) expect(status int, text string, args ...string) {
	a.t.Helper()
	if said, got := a.client("", args...); got != status || !strings.Contains(said, text) {
		a.t.Fatalf("client.py %q: want status %d and %q, got %d and:\n%s", args, status, text, got, said)
	}
}

// propose calls a tool without waiting for the operator, and returns the action's id.
func (a *agent) propose(tool string, arguments object) string {
	a.t.Helper()
	arguments["wait"] = 0
	said, status := a.client(toJSON(arguments), "call", tool, "-")
	id := regexp.MustCompile(`\bact_\w+`).FindString(said)
	if id == "" || status != stillWaiting && status != 0 {
		a.t.Fatalf("%s ended with status %d:\n%s", tool, status, said)
	}
	return id
}

func (a *agent) edit(summary, path, old, replacement string) string {
	a.t.Helper()
	return a.propose("edit_files", object{
		"summary": summary,
		"edits":   []object{{"path": path, "old_string": old, "new_string": replacement}},
	})
}

// A project is a folder of the operator's.
type project struct {
	t    testing.TB
	root string
}

// copyPackage makes a project of a real package from Go's source tree.
func (m *machine) copyPackage(name string) project {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	check(m.t, err)
	root := filepath.Join(m.home, filepath.Base(name))
	check(m.t, os.CopyFS(root, os.DirFS(filepath.Join(strings.TrimSpace(string(goroot)), "src", name))))
	return project{m.t, root}
}

func (p project) read(name string) string {
	p.t.Helper()
	data, err := os.ReadFile(filepath.Join(p.root, name))
	check(p.t, err)
	return string(data)
}

func (p project) write(name, text string) {
	p.t.Helper()
	path := filepath.Join(p.root, name)
	check(p.t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(p.t, os.WriteFile(path, []byte(text), 0o644))
}

func (p project) mustHold(name, want string) {
	p.t.Helper()
	if got := p.read(name); got != want {
		p.t.Fatalf("%s holds %.300q, want %.300q", name, got, want)
	}
}
