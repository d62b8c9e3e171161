package interop

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/operator/cli"
)

// patience bounds every wait, generously, as the machine may be loaded.
const patience = 2 * time.Minute

const greeting = "你好, world"

func TestMain(m *testing.M) {
	// The clients start this binary as they would `arenabridge stdio`.
	if len(os.Args) > 1 && os.Args[1] == "stdio" {
		os.Exit(cli.App{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}.Run(context.Background(), os.Args[1:]))
	}
	hosttest.Main(m)
}

func startBridge(t *testing.T) *hosttest.Host {
	t.Helper()
	return hosttest.Start(t, hosttest.Files{"hello.txt": greeting + "\n"})
}

func stdioCommand(t *testing.T, h *hosttest.Host) []string {
	t.Helper()
	self, err := os.Executable()
	hosttest.Check(t, err)
	return []string{self, "stdio", "--state", h.StateDir}
}

// awaitPending returns the pending actions once there are as many as wanted.
func awaitPending(t *testing.T, h *hosttest.Host, want int) []operator.Action {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	for range h.Changes.Watch(ctx) {
		pending, err := h.Operator.Pending()
		hosttest.Check(t, err)
		if len(pending) == want {
			return pending
		}
	}
	t.Fatalf("there never were %d pending actions", want)
	return nil
}

// A sandbox is an agent's home folder, with client.py fetched into it.
type sandbox struct {
	t            *testing.T
	python, home string
}

func newSandbox(t *testing.T, publicURL string) sandbox {
	t.Helper()
	python, err := exec.LookPath("python3")
	if err != nil {
		t.Skip("client.py needs python3:", err)
	}
	s := sandbox{t, python, t.TempDir()}
	source := hosttest.Post(t, publicURL+"/client.py", nil, nil).Body
	hosttest.Check(t, os.WriteFile(filepath.Join(s.home, "client.py"), []byte(source), 0o600))
	return s
}

func (s sandbox) command(words ...string) *exec.Cmd {
	command := exec.CommandContext(s.t.Context(), s.python, append([]string{"client.py"}, words...)...)
	command.Dir, command.Env = s.home, append(os.Environ(), "HOME="+s.home, "USERPROFILE="+s.home)
	return command
}

// run returns client.py's exit status, and all that it printed.
func (s sandbox) run(stdin string, words ...string) (int, string) {
	command := s.command(words...)
	command.Stdin = strings.NewReader(stdin)
	said, _ := command.CombinedOutput() // a failure shows in the status
	return command.ProcessState.ExitCode(), string(said)
}
