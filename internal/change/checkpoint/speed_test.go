//go:build unix

package checkpoint_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"arenabridge/internal/change/store"
	"arenabridge/internal/platform/memory"
)

var copies = flag.Int("copies", 1, "how many copies of Go's source the benchmark's project holds")

// BenchmarkBesideGit measures checkpoints and git in turn on copies of Go's
// source, so that both meet the same load. Run it with -benchtime 20x.
//
// The command is a real process that changes one file. "adds" is all that it
// takes longer between its two checkpoints than bare: both walks, the copy, the
// record and every sync. "whole" includes the process.
func BenchmarkBesideGit(b *testing.B) {
	memory.Collect() // as the program does
	r := newRig(b, nil)
	r.limits.Bytes *= int64(*copies)
	r.start(store.OS{})
	repository := filepath.Join(b.TempDir(), "git")
	command := func(argv ...string) string {
		run := exec.CommandContext(b.Context(), argv[0], argv[1:]...)
		run.Dir, run.Env = r.root, append(os.Environ(), "GIT_DIR="+repository, "GIT_WORK_TREE="+r.root, "GIT_CONFIG_GLOBAL=/dev/null")
		said, err := run.Output()
		r.check(err)
		return strings.TrimSpace(string(said))
	}
	for i := range *copies {
		copySource(b, filepath.Join(command("go", "env", "GOROOT"), "src"), r.path(fmt.Sprint(i)), i)
	}
	command("sync")
	command("git", "init", "-q")
	add := measure(func() { command("git", "add", "-A") })
	command("git", "-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "gc.auto=0", "commit", "-qm", "all")
	command("sync")
	first := measure(func() { r.check(r.Prepare(b.Context())) })
	size, gitSize := sizeOf(b, r.dir), sizeOf(b, repository)

	var tracked, bare, status []cost
	for i := 0; b.Loop(); i++ {
		change := func() { command("sh", "-c", fmt.Sprintf("echo %d >>0/fmt/doc.go", i)) }
		bare = append(bare, measure(change))
		// The bare change is put right outside the clock, as git's first look at it is.
		r.check(r.Prepare(b.Context()))
		tracked = append(tracked, measure(func() {
			run := r.begin("c")
			change()
			if report := run.End(); len(report.Changes) != 1 || !report.Changes[0].Covered {
				b.Fatalf("got %+v, want one covered change", report)
			}
		}))
		command("git", "status", "--porcelain")
		status = append(status, measure(func() { command("git", "status", "--porcelain") }))
	}
	with, without, git := median(tracked), median(bare), median(status)
	var usage syscall.Rusage
	r.check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	peak := float64(usage.Maxrss) / map[string]float64{"linux": 1 << 10, "darwin": 1 << 20}[runtime.GOOS]
	var figures []string
	for _, figure := range []struct {
		unit          string
		value, target float64
	}{
		{"first/git-add", first.wall / add.wall, 1}, {"first/git-add-cpu", first.cpu / add.cpu, 0}, {"first-s", first.wall, 0},
		{"size/git", float64(size) / float64(gitSize), 1}, {"peak-MB", peak, 150},
		{"adds/git-status", (with.wall - without.wall) / git.wall, 1.5}, {"adds/git-status-cpu", (with.cpu - without.cpu) / git.cpu, 0},
		{"whole/git-status", with.wall / git.wall, 0}, {"whole-ms", 1000 * with.wall, 0}, {"git-status-ms", 1000 * git.wall, 0},
	} {
		if b.ReportMetric(figure.value, figure.unit); figure.target > 0 && figure.value > figure.target {
			b.Errorf("%s is %.2f, and the target is %g", figure.unit, figure.value, figure.target)
		}
		figures = append(figures, fmt.Sprintf("%.2f %s", figure.value, figure.unit))
	}
	if b.Failed() { // its metrics are then not printed
		b.Log(strings.Join(figures, ", "))
	}
}

// copySource ends each file with its copy's number, so that no copy is stored for free.
func copySource(b *testing.B, from, to string, number int) {
	b.Helper()
	err := filepath.WalkDir(from, func(name string, entry os.DirEntry, err error) error {
		if err != nil {
			return err
		}
		target := filepath.Join(to, strings.TrimPrefix(name, from))
		if entry.IsDir() {
			return os.Mkdir(target, 0o755)
		}
		content, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		return os.WriteFile(target, fmt.Appendf(content, "\n// %d\n", number), 0o644)
	})
	if err != nil {
		b.Fatal(err)
	}
}

// A cost is in seconds. The processor time includes that of child processes.
type cost struct{ wall, cpu float64 }

func measure(do func()) cost {
	cpu := func() (seconds float64) {
		for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
			var usage syscall.Rusage
			_ = syscall.Getrusage(who, &usage) // it can't fail for these
			seconds += time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
		}
		return seconds
	}
	began, used := time.Now(), cpu()
	do()
	return cost{time.Since(began).Seconds(), cpu() - used}
}

func median(costs []cost) cost {
	var wall, cpu []float64
	for _, c := range costs {
		wall, cpu = append(wall, c.wall), append(cpu, c.cpu)
	}
	slices.Sort(wall)
	slices.Sort(cpu)
	return cost{wall[len(wall)/2], cpu[len(cpu)/2]}
}
