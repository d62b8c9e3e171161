package checkpoint_test

import (
	"crypto/sha256"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/change/checkpoint"
	"arenabridge/internal/change/store"
	"arenabridge/internal/change/store/storetest"
)

func TestWhatIsCovered(t *testing.T) {
	r := newRig(t, files{
		".gitignore": ".env\n*.db\nout/\nnode_modules/\n", ".env": "A=1", "local.db": "rows", ".aws/key": "k", "same": "s", "touched": "t", "src/深/a": "a",
		"out/old": "o", "node_modules/p/index.js": "", ".git/config": "c", ".git/index": "i", "state/ledger": "l",
	})
	report := r.command("c", files{
		".env": "A=2", "touched": "t", "new/n": "n", "out/old": "O", ".git/config": "C", ".git/index": "I", "state/ledger": "L",
	}, "local.db", "src", ".aws/key", "node_modules")
	r.wantSteps("c", ".aws/key: k to none", ".env: A=1 to A=2", "local.db: rows to none", "new: none to folder", "new/n: none to n",
		"src: folder to none", "src/深: folder to none", "src/深/a: a to none")
	r.wantUncovered(report, ".git/config", "node_modules", "out/old")
}

func TestLinksModesAndOddNames(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it needs links, modes and names that are not UTF-8")
	}
	r := newRig(t, files{"run": "r", "\xd6\xd0\n": "gbk", "was-file": "f", "moved": "m"})
	r.check(os.Symlink("run", r.path("link")))
	r.check(r.Prepare(t.Context()))
	r.start(&storetest.Disk{})
	run := r.begin("c")
	r.remove("link", "was-file", "\xd6\xd0\n")
	for _, err := range []error{
		os.Chmod(r.path("run"), 0o755), os.Symlink("/outside", r.path("link")), os.Mkdir(r.path("was-file"), 0o700), os.Rename(r.path("moved"), r.path("there")),
	} {
		r.check(err)
	}
	run.End()
	r.wantSteps("c", "link: ->run to ->/outside", "moved: m to none", "run: r to r", "there: none to m", "was-file: f to folder", "\xd6\xd0\n: gbk to none")
	if set := r.recorded["c"][0]; set[2].Before.Mode != 0o644 || set[2].After.Mode != 0o755 || set[3].MovedFrom != "moved" || set[4].After.Mode != 0o700 {
		t.Errorf("got %+v, want the modes and the move", set)
	}
}

func TestAWriteThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	r, then := newRig(t, files{"a": "0"}), time.Now().Add(-time.Hour)
	for i := range 30 {
		r.check(os.Chtimes(r.path("a"), then, then))
		run := r.begin(fmt.Sprint(i))
		r.write(files{"a": fmt.Sprint((i + 1) % 10)})
		r.check(os.Chtimes(r.path("a"), then, then))
		run.End()
		r.wantSteps(fmt.Sprint(i), fmt.Sprintf("a: %d to %d", i%10, (i+1)%10))
	}
}

func TestAHandEditBetweenCommandsIsNobodys(t *testing.T) {
	r := newRig(t, files{"a": "1"})
	r.command("first", nil)
	r.write(files{"a": "by hand", "b": "by hand"})
	r.command("second", files{"a": "2"})
	r.wantSteps("first")
	r.wantSteps("second", "a: by hand to 2")
}

func TestEditingGitignoreNeitherCreatesNorHides(t *testing.T) {
	r := newRig(t, files{".gitignore": "a/\nnode_modules/\n", "a/file": "a", "node_modules/p/x": "x", "b/file": "b", "b/gone": "g"})
	report := r.command("c", files{".gitignore": "b/", "b/file": "B"}, "b/gone")
	r.wantSteps("c", ".gitignore: a/\nnode_modules/\n to b/", "b/file: b to B", "b/gone: g to none")
	r.wantUncovered(report)
	r.wantUncovered(r.command("next", files{"a/file": "A", "b/file": "later"}), "b/file")
	r.wantSteps("next", "a/file: a to A")
}

func TestOverlappingCommandsShareEachChangeOnce(t *testing.T) {
	r := newRig(t, files{"shared": "0"})
	terminal := r.begin("terminal")
	r.write(files{"shared": "1"})
	slow, quick := r.begin("slow >slow.txt"), r.begin("quick")
	r.write(files{"shared": "2", "slow.txt": "s"})
	if !quick.End().Overlapped {
		t.Error("the report doesn't say that others ran")
	}
	slow.End()
	r.write(files{"shared": "3"})
	terminal.End()
	r.wantSteps("terminal", "shared: 0 to 1", "shared: 2 to 3")
	r.wantSteps("quick", "shared: 1 to 2")
	r.wantSteps("slow", "slow.txt: none to s")
}

func TestAKilledCommandIsRecordedAtTheNextStart(t *testing.T) {
	r := newRig(t, files{"a": "0", "b": "b"})
	r.command("earlier", files{"a": "1"})
	r.begin("killed")
	r.write(files{"a": "2"})
	r.remove("b")
	for range 2 {
		r.start(&storetest.Disk{})
		_, err := r.Recover()
		r.check(err)
		r.wantSteps("killed", "a: 1 to 2", "b: b to none")
		r.write(files{"a": "by hand"})
	}
}

func TestPastALimitChangesAreNamedAndNotCovered(t *testing.T) {
	for want, limit := range map[string]func(*checkpoint.Limits, *storetest.Disk){
		"holds over 0 MiB":   func(l *checkpoint.Limits, _ *storetest.Disk) { l.Bytes = 5 },
		"holds over 5 files": func(l *checkpoint.Limits, _ *storetest.Disk) { l.Files = 5 },
		"only 1 MiB free":    func(_ *checkpoint.Limits, d *storetest.Disk) { d.Room = 1 << 20 },
	} {
		r, disk := newRig(t, files{"a": "a", "b": "b", "c": "c", "d": "d", "e": "e", "f": "f"}), &storetest.Disk{}
		limit(&r.limits, disk)
		r.start(disk)
		before := r.Shortfall(t.Context())
		report := r.command("c", files{"a": "changed"})
		if !strings.Contains(fmt.Sprint(before), want) || !strings.Contains(fmt.Sprint(report.Shortfall), want) {
			t.Errorf("got %v before and %v after, want %q", before, report.Shortfall, want)
		}
		r.wantUncovered(report, "a")
		r.wantSteps("c")

		r.remove("a", "b")
		disk.Room = 0
		r.check(r.Shortfall(t.Context()))
		r.check(r.command("within", nil, "c").Shortfall)
		r.wantSteps("within", "c: c to none")
	}
}

func TestACommandThatFillsTheProjectIsStillUndoneForWhatWasThere(t *testing.T) {
	r := newRig(t, files{"a": "a", "b": "b", "large": "too large to copy"})
	r.limits.Bytes, r.limits.FileSize = 10, 10
	r.start(&storetest.Disk{})
	r.wantUncovered(r.command("c", files{"a": "A", "x": "123456", "y": "123456"}, "b", "large"), "large", "x", "y")
	r.wantSteps("c", "a: a to A", "b: b to none")
}

func TestAFileThatOutgrowsTheLimitKeepsWhatItHeld(t *testing.T) {
	r := newRig(t, files{"a": "a", "b": "b"})
	r.limits.Bytes, r.limits.FileSize = 20, 5
	r.start(&storetest.Disk{})
	r.wantUncovered(r.command("grows", files{"a": "too large", "b": "larger than all the room", "new": "too large"}), "b", "new")
	r.wantSteps("grows", "a: a to too large")
	r.wantUncovered(r.command("later", files{"a": "larger still"}), "a")
}

func TestFilesThatAWalkLeftOutAreNotTakenForNew(t *testing.T) {
	many := files{}
	for i := range 20 {
		many[fmt.Sprint("d/", i)] = "x"
	}
	r := newRig(t, many)
	r.limits.Files = 4
	r.start(&storetest.Disk{})
	report := r.command("c", nil, "d/0", "d/1", "d/2", "d/3", "d/4", "d/5", "d/6", "d/7", "d/8", "d/9")
	if !report.Incomplete || slices.ContainsFunc(report.Changes, func(c checkpoint.Change) bool { return !c.Existed }) {
		t.Errorf("got %+v, want it incomplete, with nothing new", report)
	}
}

func TestCommandsThatChangeNothingTakeNoRoom(t *testing.T) {
	r := newRig(t, files{"a": "a", "b/c": "c"})
	r.check(r.Prepare(t.Context()))
	before := sizeOf(t, r.dir)
	for range 1000 {
		r.command("act_0123456789", nil)
	}
	if added := sizeOf(t, r.dir) - before; added > 100_000 {
		t.Errorf("they added %d bytes, want under 100,000", added)
	}
}

func TestPruningKeepsOnlyWhatIsNeeded(t *testing.T) {
	r := newRig(t, files{".env": "old key", "a": "needed"})
	r.command("c", files{".env": "new key", "a": "now"})
	needs := func() (map[string]bool, error) {
		return map[string]bool{store.Sum(sha256.Sum256([]byte("needed"))).String(): true}, nil
	}
	wantKept := func(want ...string) {
		t.Helper()
		got := slices.DeleteFunc([]string{"old key", "new key", "needed", "now"}, func(text string) bool { return !r.store.Has(sha256.Sum256([]byte(text))) })
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	run := r.begin("running")
	r.check(r.Prune(-time.Hour, needs))
	wantKept("old key", "new key", "needed", "now")
	run.End()
	r.start(&storetest.Disk{})
	r.check(r.Prune(time.Hour, needs))
	wantKept("new key", "needed", "now")
	r.check(r.Prune(-time.Hour, needs))
	wantKept("needed")
	r.command("after", nil, ".env")
	r.wantSteps("after", ".env: new key to none")
}

// Whichever write fails, with the power or alone: what is recorded is true and
// can be read, every other change is named, and the next command is covered.
func TestAFaultAtEveryStep(t *testing.T) {
	defer slog.SetLogLoggerLevel(slog.SetLogLoggerLevel(slog.LevelError + 1))
	truth := []string{"a: 0 to 1", "b: b to none", "c: none to c"}
	for _, crash := range []bool{false, true} {
		for step, reached := 1, true; reached; step++ {
			r, disk := newRig(t, files{"a": "0", "b": "b"}), &storetest.Disk{FailAt: step, Crash: crash}
			r.start(disk)
			run := r.begin("c")
			saved := !disk.Failed()
			r.write(files{"a": "1", "c": "c"})
			r.remove("b")
			if report := run.End(); len(report.Changes) != len(truth) {
				t.Fatalf("step %d: got %+v, want 3 changes", step, report)
			} else if uncovered := slices.DeleteFunc(report.Changes, func(c checkpoint.Change) bool { return c.Covered }); len(uncovered)+len(r.steps("c")) != len(truth) {
				t.Fatalf("step %d: got %q recorded and %+v uncovered, want each change in one", step, r.steps("c"), uncovered)
			} else if len(uncovered) > 0 && report.Shortfall == nil {
				t.Fatalf("step %d: got no reason for %+v", step, uncovered)
			}
			r.Close()
			disk.LosePower()
			r.start(&storetest.Disk{})
			_, err := r.Recover()
			r.check(err)
			got := slices.Sorted(slices.Values(r.steps("c")))
			if crash && saved && !slices.Equal(got, truth) || slices.ContainsFunc(got, func(line string) bool { return !slices.Contains(truth, line) }) {
				t.Fatalf("step %d, crash %t: got %q, want %q", step, crash, got, truth)
			}
			r.command("next", nil, "a")
			r.wantSteps("next", "a: 1 to none")
			if reached = disk.Failed(); !reached && step < 30 {
				t.Fatalf("got only %d steps", step)
			}
		}
	}
}
