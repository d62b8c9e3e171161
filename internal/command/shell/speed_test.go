package shell

import (
	"fmt"
	"os/exec"
	"testing"
	"time"

	"arenabridge/internal/platform/proc"
)

// BenchmarkTrue runs `true` three ways in turn, so that all meet the same load.
// Running it through a Runner may add 15 ms, and the sandbox 25 ms more.
func BenchmarkTrue(b *testing.B) {
	needSandbox(b)
	files := map[string]string{".env": "", "AGENTS.md": "", ".github/workflows/ci.yml": "", ".git/HEAD": "", ".git/config": "", ".gitignore": ".env\n"}
	for i := range 100 {
		files[fmt.Sprintf("src/%d/%d.go", i%10, i)] = ""
	}
	runner := newBench(b, files)
	sh, err := findShell("", proc.Environ())
	if err != nil {
		b.Fatal(err)
	}
	run := func(sandbox bool) time.Duration {
		began := time.Now()
		if text, result := runner.run(Request{Command: "true", Sandbox: sandbox}); result.ExitCode != 0 {
			b.Fatal(text)
		}
		return time.Since(began)
	}
	run(true) // starts the keeper
	var direct, open, confined time.Duration
	for b.Loop() {
		began := time.Now()
		if err := exec.CommandContext(b.Context(), sh.path, "-c", "true").Run(); err != nil {
			b.Fatal(err)
		}
		direct += time.Since(began)
		open += run(false)
		confined += run(true)
	}
	report := func(unit string, total time.Duration, target float64) {
		each := total.Seconds() * 1000 / float64(b.N)
		if b.ReportMetric(each, unit); each > target {
			b.Errorf("%s is %.1f, and the target is %g", unit, each, target)
		}
	}
	b.ReportMetric(direct.Seconds()*1000/float64(b.N), "direct-ms")
	report("open-adds-ms", open-direct, 15)
	report("sandbox-adds-ms", confined-open, 25)
}
