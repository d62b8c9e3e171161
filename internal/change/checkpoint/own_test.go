package checkpoint_test

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"testing"

	"arenabridge/internal/change/store"
	"arenabridge/internal/change/store/storetest"
)

func TestAPatchIsNotLaidAtACommandsDoor(t *testing.T) {
	r := newRig(t, files{".gitignore": "out/\nnode_modules/\n", "a": "0", "old/b": "b", "out/x": "x", "node_modules/y": "y"})
	run := r.begin("terminal")
	r.write(files{"a": "1", "made/m": "m"})
	r.patch("p", files{"a": "patched", "new/deep/c": "patched", "made/m": "patched", "out/x": "patched", "node_modules/z": "patched"}, "old/b")
	r.write(files{"a": "2", "meanwhile": "m"})
	r.wantUncovered(run.End())
	r.wantSteps("terminal", "a: 0 to 1", "made: none to folder", "made/m: none to m", "a: patched to 2", "meanwhile: none to m")
	if first, patch, last := r.journal.Entry("terminal-1"), r.journal.Entry("p"), r.journal.Entry("terminal-2"); !first.Time.Before(patch.Time) || !patch.Time.Before(last.Time) {
		t.Errorf("got the times %v, %v and %v, want them in order", first.Time, patch.Time, last.Time)
	}
}

func TestAModeChangedAroundAPatchIsTheCommands(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs modes")
	}
	r := newRig(t, files{"a": "a"})
	run := r.begin("c")
	r.check(os.Chmod(r.path("a"), 0o700))
	r.patch("p", files{"a": "A", "new": "n"})
	r.check(os.Chmod(r.path("new"), 0o700))
	run.End()
	r.wantSteps("c", "a: a to a", "new: n to n")
}

// A stalledDisk calls a function in the middle of the next checkpoint that copies a file.
type stalledDisk struct {
	store.OS
	meanwhile func()
}

func (d *stalledDisk) Free(string) (int64, error) {
	if do := d.meanwhile; do != nil {
		d.meanwhile = nil
		do()
	}
	return 1 << 40, nil
}

func TestAWriteOfOurOwnDoesNotWaitForACheckpoint(t *testing.T) {
	r, disk := newRig(t, files{"a": "0", "b": "0", "c": "0"}), &stalledDisk{}
	r.start(disk)
	run := r.begin("c")
	r.write(files{"a": "1", "b": "1", "c": "1"})
	disk.meanwhile = func() {
		r.patch("p", files{"a": "patched", "new": "patched"})
		r.Exclude("refused", []string{"c"})(false)
	}
	run.End()
	r.wantSteps("c", "a: 0 to 1", "b: 0 to 1", "c: 0 to 1")

	r.write(files{"b": "by hand"})
	disk.meanwhile = func() { r.patch("q", files{"a": "patched again"}) }
	r.command("next", files{"a": "2"})
	r.wantSteps("next", "a: patched again to 2")
}

func TestPatchesThatRaceWithCheckpointsAreNoCommands(t *testing.T) {
	r := newRig(t, files{"a": "0", "d/b": "0"})
	terminal, done := r.begin("terminal"), make(chan struct{})
	var walks sync.WaitGroup
	walks.Go(func() {
		for {
			select {
			case <-done:
				return
			default:
				if _, err := r.CatchUp(t.Context()); err != nil {
					t.Error(err)
				}
			}
		}
	})
	for i := range 25 {
		r.patch(fmt.Sprint("p", i), files{"a": fmt.Sprint(i + 1), fmt.Sprint("d/", i, "/new"): "n"})
	}
	close(done)
	walks.Wait()
	terminal.End()
	r.wantSteps("terminal")
}

func TestAKillJustAfterAPatchCountsNothingTwice(t *testing.T) {
	r := newRig(t, files{"a": "0"})
	r.begin("killed")
	r.write(files{"a": "1"})
	r.patch("p", files{"a": "patched", "d/new": "patched"})
	r.write(files{"a": "2"})
	r.start(&storetest.Disk{})
	_, err := r.Recover()
	r.check(err)
	r.wantSteps("killed", "a: 0 to 1", "a: patched to 2")
}

func TestATerminalsWritesAreCaughtUpWithButNoForbiddenFile(t *testing.T) {
	r := newRig(t, nil)
	r.forbidden = func(path string, _ bool) bool { return path == ".envrc" }
	run := r.begin("terminal")
	r.write(files{"a": "a", ".envrc": "planted"})
	var recorded []bool
	for range 2 {
		some, err := r.CatchUp(t.Context())
		r.check(err)
		recorded = append(recorded, some)
	}
	if want := []bool{true, false}; !slices.Equal(recorded, want) {
		t.Errorf("recorded: got %v, want %v", recorded, want)
	}
	r.remove(".envrc")
	run.End()
	r.wantSteps("terminal", "a: none to a")
}
