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
	"arenabridge/internal/workspace"
)

var copies = flag.Int("copies", 1, "how many copies of Go's source the benchmark's project holds")

// BenchmarkBesideGit measures checkpoints and git in turn on copies of Go's
// source, so that both meet the same load. Run it with -benchtime 20x.
//
// With no checkpoints a command would still need two walks, to list what it
// changed. "adds" is the cost beyond those, and "command" the whole.
func BenchmarkBesideGit(b *testing.B) {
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

	var ours, listing, status []cost
	for i := 0; b.Loop(); i++ {
		status = append(status, measure(func() { command("git", "status", "--porcelain") }))
		listing = append(listing, measure(func() { r.listStamps(); r.listStamps() }))
		ours = append(ours, measure(func() {
			if report := r.command("c", files{"0/fmt/doc.go": fmt.Sprint(i)}); len(report.Changes) != 1 || !report.Changes[0].Covered {
				b.Fatalf("got %+v, want one covered change", report)
			}
		}))
	}
	var usage syscall.Rusage
	r.check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	peak := float64(usage.Maxrss) / map[string]float64{"linux": 1 << 10, "darwin": 1 << 20}[runtime.GOOS]
	for _, figure := range []struct {
		unit          string
		value, target float64
	}{
		{"first/git-add", first.wall / add.wall, 1}, {"first/git-add-cpu", first.cpu / add.cpu, 0}, {"first-s", first.wall, 0},
		{"size/git", float64(size) / float64(gitSize), 1}, {"peak-MB", peak, 150},
		{"command/git-status", median(ours).wall / median(status).wall, 0}, {"command/git-status-cpu", median(ours).cpu / median(status).cpu, 0},
		{"adds/git-status", (median(ours).wall - median(listing).wall) / median(status).wall, 1.5},
		{"adds/git-status-cpu", (median(ours).cpu - median(listing).cpu) / median(status).cpu, 0},
		{"command-ms", 1000 * median(ours).wall, 0},
	} {
		if b.ReportMetric(figure.value, figure.unit); figure.target > 0 && figure.value > figure.target {
			b.Errorf("%s is %.2f, and the target is %g", figure.unit, figure.value, figure.target)
		}
	}
}

func (r *rig) listStamps() {
	r.check(r.ws.Scan(r.tb.Context(), workspace.WalkOptions{Path: "."}, func(n workspace.Node) (err error) {
		if !n.Dir {
			_, err = n.Stamp()
		}
		return err
	}))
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
