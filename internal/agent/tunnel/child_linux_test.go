package tunnel_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/agent/tunnel/edgetest"
)

// These tests find the child among all processes, so none of them is parallel.

func proc(pid int, file string) string {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	return string(content)
}

func running(pid int) bool { return proc(pid, "cmdline") != "" }

func childOf(t *testing.T, parent int) int {
	t.Helper()
	entries, err := os.ReadDir("/proc")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err == nil && strings.Contains(proc(pid, "status"), fmt.Sprintf("\nPPid:\t%d\n", parent)) &&
			strings.Contains(proc(pid, "cmdline"), tunnel.ChildArg) {
			return pid
		}
	}
	t.Fatal("there is no child")
	return 0
}

func signal(t *testing.T, pid int, signal syscall.Signal) {
	t.Helper()
	if err := syscall.Kill(pid, signal); err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never: %s", what)
		}
	}
}

func TestChildShowsNoSecretAndOpensNoPort(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "the operator's")
	edge := edgetest.Start(t)
	token, url := edge.NamedTunnel()
	start(t, tunnel.Config{Edge: edge.Config(), Token: token, PublicURL: url}).until(tunnel.Online)
	pid := childOf(t, os.Getpid())

	if _, args, _ := strings.Cut(proc(pid, "cmdline"), "\x00"); args != tunnel.ChildArg+"\x00" {
		t.Errorf("its arguments are %q", args)
	}
	for variable := range strings.SplitSeq(proc(pid, "environ"), "\x00") {
		name, _, _ := strings.Cut(variable, "=")
		if !slices.Contains([]string{"", "LD_LIBRARY_PATH", "SSL_CERT_FILE", "SSL_CERT_DIR"}, name) {
			t.Errorf("it was given %s", name)
		}
	}

	// One socket, the edge connection, leaves none for a listener or for UDP.
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	sockets := slices.DeleteFunc(files, func(file string) bool {
		target, _ := os.Readlink(file)
		return !strings.HasPrefix(target, "socket:")
	})
	if len(sockets) != 1 {
		t.Errorf("it holds the sockets %v", sockets)
	}
}

func TestDeadChildIsReplaced(t *testing.T) {
	w := start(t, tunnel.Config{Edge: edgetest.Start(t).Config()})
	url := w.until(tunnel.Online).URL
	for death, words := range map[syscall.Signal]string{syscall.SIGKILL: "signal: killed", syscall.SIGQUIT: "exit status 2, SIGQUIT"} {
		signal(t, childOf(t, os.Getpid()), death)
		wantFault(t, w.until(tunnel.Reconnecting).Err, "tunnel.child", words)
		w.until(tunnel.Online)
		wantHello(t, url)
	}
}

func TestCloseKillsAChildThatHangs(t *testing.T) {
	w := start(t, tunnel.Config{Edge: edgetest.Start(t).Config()})
	w.until(tunnel.Online)
	pid := childOf(t, os.Getpid())
	signal(t, pid, syscall.SIGSTOP)
	eventually(t, "the child stops", func() bool { return strings.Contains(proc(pid, "status"), "(stopped)") })
	w.Close()
	if proc(pid, "status") != "" {
		t.Error("the child is still there")
	}
}

func TestChildDoesNotOutliveAKilledParent(t *testing.T) {
	const variable = "TUNNEL_TEST_PARENT_EDGE"
	if encoded := os.Getenv(variable); encoded != "" {
		var edge tunnel.Edge
		if err := json.Unmarshal([]byte(encoded), &edge); err != nil {
			t.Fatal(err)
		}
		w := start(t, tunnel.Config{Edge: edge})
		fmt.Println(w.until(tunnel.Online).URL)
		w.next() // until killed
		return
	}

	encoded, err := json.Marshal(edgetest.Start(t).Config())
	if err != nil {
		t.Fatal(err)
	}
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), variable+"="+string(encoded))
	stdout, err := parent.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	var url string
	if _, err := fmt.Fscanln(stdout, &url); err != nil {
		t.Fatal(err)
	}
	wantHello(t, url)

	pid := childOf(t, parent.Process.Pid)
	signal(t, parent.Process.Pid, syscall.SIGKILL)
	_ = parent.Wait()
	eventually(t, "the child exits", func() bool { return !running(pid) })
}
