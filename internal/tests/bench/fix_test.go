//go:build bench && linux

package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
)

const (
	mostCalls     = 6
	mostApprovals = 2
)

// BenchmarkFix plays a test-first fix in a project whose test command an earlier agent was always allowed.
func BenchmarkFix(b *testing.B) {
	dir := b.TempDir()
	hosttest.Check(b, os.CopyFS(dir, shop))
	broken := strings.Replace(string(shop["util.go"].Data), "sum +=", "sum -=", 1)
	hosttest.Check(b, os.WriteFile(filepath.Join(dir, "util.go"), []byte(broken), 0o644))
	git := func(arguments ...string) string {
		out, err := exec.Command("git", append([]string{"-C", dir}, arguments...)...).CombinedOutput()
		if err != nil {
			b.Fatalf("git %s: %v\n%s", arguments, err, out)
		}
		return string(out)
	}
	git("init")
	git("config", "user.name", "Benchmark")
	git("config", "user.email", "benchmark@example.com")
	git("add", ".")
	git("commit", "-m", "Add the shop")

	s := serve(b, b.TempDir(), dir)
	remote, test := s.connect(), args{"command": "go test ./..."}
	earlier := s.pairIn("approve")
	asked := earlier.Call("run_command", args{"command": test["command"], "wait": 0})
	operate[any](s, "Approve", args{"id": asked.ID, "always": true})
	earlier.Outcome(asked.ID)

	agent := s.pairIn("approve")
	received := meter(b, agent, remote)
	calls, approvals := 0, 0
	for _, step := range []struct {
		tool      string
		arguments args
		want      string
	}{
		{"bridge_health", nil, "go test ./..."},
		{"run_command", test, "got -5, want 5"},
		{"read_files", reading("cart.go", "util.go"), "sum -= price"},
		{"edit_files", args{"edits": []args{{"path": "util.go", "old_string": "sum -=", "new_string": "sum +="}}}, "util.go"},
		{"run_command", test, "ok "},
		{"git", args{"action": "commit", "message": "Add the prices up"}, "util.go"},
	} {
		answered := make(chan hosttest.Result, 1)
		go func() { answered <- succeed(b, agent, step.tool, step.arguments) }()
		for ; len(answered) == 0; time.Sleep(20 * time.Millisecond) { // the operator approves whatever waits
			for _, waiting := range operate[[]operator.Action](s, "Pending", nil) {
				operate[any](s, "Approve", args{"id": waiting.ID})
				approvals++
			}
		}
		if got := <-answered; !strings.Contains(got.Text, step.want) {
			b.Fatalf("%s: got %s, want %q in it", step.tool, got.Text, step.want)
		}
		calls++
	}
	if got, want := git("log", "-1", "--format=%s")+git("status", "--porcelain"), "Add the prices up\n"; got != want {
		b.Errorf("got the last commit and status %q, want %q", got, want)
	}
	if calls > mostCalls || approvals > mostApprovals {
		b.Errorf("got %d calls and %d approvals, want at most %d and %d", calls, approvals, mostCalls, mostApprovals)
	}
	b.ReportMetric(float64(calls), "calls")
	b.ReportMetric(float64(received.Load()), "bytes")
	b.ReportMetric(float64(approvals), "approvals")
}
