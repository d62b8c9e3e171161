package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"arenabridge/internal/change"
	"arenabridge/internal/change/patch"
)

func (r *rig) apply(id string, want tree) {
	r.t.Helper()
	must(r.t, r.Apply(id, r.writesTo(want)))
}

func (r *rig) mode(name string) fs.FileMode {
	info, err := os.Stat(r.path(name))
	must(r.t, err)
	return info.Mode()
}

func needModes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
}

func TestUndoGoesNewestFirstAndOutlastsARestart(t *testing.T) {
	first, second, third := tree{"f": "1", "empty/": ""}, tree{"f": "2", "empty/d/g": "g"}, tree{"f": "3", "empty/d/g": "g"}
	r := newRig(t, first)
	r.apply("one", second)
	r.apply("two", third)
	r.restart()
	r.refused(r.Undo("one"), ErrStale, ": f.")
	r.expect(third)
	must(t, r.Undo("two"))
	must(t, r.Undo("one"))
	r.expect(first)

	r.refused(r.Apply("one", r.writesTo(second)), errRepeated, "one")
	for _, id := range []string{"three", "../one"} {
		_, err := r.Set(id)
		r.refused(err, ErrNotApplied, id)
	}
}

func TestChangedFilesAreConflicts(t *testing.T) {
	start, patched := tree{"edit": "1", "gone": "1"}, tree{"edit": "2", "made": "2"}
	for _, name := range []string{"edit", "gone", "made"} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, start)
			writes := r.writesTo(patched)
			r.write(tree{name: "mine"})
			mine := r.tree()
			r.refused(r.Apply("p", writes), ErrStale, ": "+name+".")
			r.expect(mine)

			r = newRig(t, start)
			r.apply("p", patched)
			r.write(tree{name: "mine"})
			mine = r.tree()
			r.refused(r.Undo("p"), ErrStale, ": "+name+".")
			r.expect(mine)
			r.expectState("p", Applied)
		})
	}
}

func TestAFolderThatHoldsOtherFilesStays(t *testing.T) {
	r := newRig(t, nil)
	r.apply("p", tree{"d/e/made": "x"})
	r.write(tree{"d/mine": "mine"})
	must(t, r.Undo("p"))
	r.expect(tree{"d/mine": "mine"})

	writes := r.writesTo(tree{"d": "a file"})
	r.write(tree{"d/more": "mine"})
	r.refused(r.Apply("q", writes), errOccupied, "at d.")
	r.expect(tree{"d/mine": "mine", "d/more": "mine"})
}

func TestASecretNameIsRefusedBelowAFileThatBecomesAFolder(t *testing.T) {
	r := newRig(t, tree{"f": "x"})
	if err := r.Apply("p", r.writesTo(tree{"f/.env": "x"})); err == nil || !strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
	r.expect(tree{"f": "x"})
}

func TestALinkPutInAFilesPlaceIsAConflict(t *testing.T) {
	r := newRig(t, tree{"d/f": "same", "other/f": "same"})
	writes := r.writesTo(tree{"d/f": "new", "other/f": "same"})
	must(t, os.RemoveAll(r.path("d")))
	_ = os.Symlink("other", r.path("d"))
	if _, err := os.Readlink(r.path("d")); err != nil {
		t.Skip("symbolic links can't be made here")
	}
	r.refused(r.Apply("p", writes), ErrStale, "d/f")
}

func TestModes(t *testing.T) {
	needModes(t)
	r := newRig(t, tree{"run": "1", "chmod": "1"})
	writes := append(r.writesTo(tree{"run": "2", "chmod": "1"}), change.File{
		Path:   "chmod",
		Before: patch.File{Path: "chmod", Exists: true, Data: []byte("1"), Mode: 0o600}.Version(),
		After:  patch.File{Path: "chmod", Exists: true, Data: []byte("1"), Mode: 0o700}.Version(),
	})
	writes.Sort()
	must(t, os.Chmod(r.path("run"), 0o770)) // after the preview
	must(t, r.Apply("p", writes))
	if r.mode("run") != 0o770 || r.mode("chmod") != 0o700 {
		t.Errorf("applied, the modes are %v and %v", r.mode("run"), r.mode("chmod"))
	}
	must(t, r.Undo("p"))
	if r.mode("run") != 0o770 || r.mode("chmod") != 0o600 {
		t.Errorf("undone, the modes are %v and %v", r.mode("run"), r.mode("chmod"))
	}
}

func TestAReadOnlyFileStopsThePatch(t *testing.T) {
	start := tree{"a": "1", "b": "1"}
	r := newRig(t, start)
	must(t, os.Chmod(r.path("b"), 0o400))
	t.Cleanup(func() { _ = os.Chmod(r.path("b"), 0o600) })
	r.refused(r.Apply("p", r.writesTo(tree{"a": "2", "b": "2"})), ErrReadOnly, "b is")
	r.refused(r.Apply("p", r.writesTo(tree{"a": "2"})), ErrReadOnly, "b is")
	r.expect(start)
}

func TestAFileHeldOpenStopsThePatch(t *testing.T) {
	if runtime.GOOS != "windows" {
		t.Skip("only Windows keeps an open file from being replaced")
	}
	start := tree{"a": "1", "b": "1"}
	r := newRig(t, start)
	held, err := os.Open(r.path("b"))
	must(t, err)
	defer func() { _ = held.Close() }()
	r.refused(r.Apply("p", r.writesTo(tree{"a": "2", "b": "2"})), errWrite, "b could")
	r.expect(start)
}

// Under Windows this is also a test of a disk that ignores case.
func TestACaseOnlyRename(t *testing.T) {
	r := newRig(t, tree{"readme": "x"})
	r.apply("p", tree{"README": "x"})
	r.expect(tree{"README": "x"})
	must(t, r.Undo("p"))
	r.expect(tree{"readme": "x"})
}

func TestOfRivalPatchesOneLands(t *testing.T) {
	r := newRig(t, tree{"a": "0", "b": "0"})
	rivals, errs := make([]change.Set, 8), make([]error, 8)
	for i := range rivals {
		rivals[i] = r.writesTo(tree{"a": fmt.Sprint("v", i), "b": fmt.Sprint("v", i)})
	}
	var wg sync.WaitGroup
	for i, writes := range rivals {
		wg.Go(func() { errs[i] = r.Apply(fmt.Sprint("p", i), writes) })
	}
	wg.Wait()
	winner := slices.Index(errs, nil)
	r.expect(tree{"a": fmt.Sprint("v", winner), "b": fmt.Sprint("v", winner)})
	for i, err := range errs {
		if i != winner {
			r.refused(err, ErrStale, "a, b")
		}
	}
}

func TestPrune(t *testing.T) {
	r := newRig(t, nil)
	for age, id := range []string{"new", "middle", "old", "ancient"} {
		r.apply(id, tree{id: strings.Repeat("x", 10_000)})
		then := time.Now().Add(-time.Duration(age) * 25 * time.Hour)
		must(t, os.Chtimes(r.store.path(id, applied), then, then))
		must(t, os.Remove(r.path(id)))
	}
	r.crashBefore("rename", "b")
	r.refused(r.Apply("interrupted", r.writesTo(tree{"a": "1", "b": "1"})), ErrUnknown, "a")
	r.restart()

	prune := func(maxAge time.Duration, maxBytes int64, want ...string) {
		t.Helper()
		if got, err := r.Prune(maxAge, maxBytes); err != nil || !slices.Equal(got, want) {
			t.Fatalf("pruned %q, %v; want %q", got, err, want)
		}
	}
	prune(60*time.Hour, 1<<20, "ancient")
	prune(60*time.Hour, 25_000, "old")
	prune(60*time.Hour, 1, "middle") // the last day's is spared, whatever its size
	prune(0, 0, "new")
	r.expectState("old", Pruned)
	_, err := r.Set("old")
	r.refused(err, ErrPruned, "pruned")
	r.expectState("interrupted", Unknown)
	if info, err := os.Stat(r.store.path("old", pruned)); err != nil || info.Size() != 0 {
		t.Errorf("a pruned record keeps its bytes: %v", err)
	}

	longAgo := time.Now().Add(-2 * remembered)
	must(t, os.Chtimes(r.store.path("old", pruned), longAgo, longAgo))
	prune(0, 0)
	r.expectState("old", NotApplied)
}

func TestBackupsArePrivate(t *testing.T) {
	needModes(t)
	r := newRig(t, nil)
	r.apply("p", tree{"f": "x"})
	for _, name := range []string{r.state, r.store.path("p", applied)} {
		if info, err := os.Stat(name); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is open to others: %v", name, err)
		}
	}
}

func TestADamagedBackupIsNeverRestored(t *testing.T) {
	r := newRig(t, tree{"f": "the original"})
	r.apply("p", tree{"f": "new"})
	name := r.store.path("p", applied)
	data, err := os.ReadFile(name)
	must(t, err)
	must(t, os.WriteFile(name, []byte(strings.Replace(string(data), "original", "0riginal", 1)), 0o600))
	r.refused(r.Undo("p"), errDamaged, "backup")
	r.expect(tree{"f": "new"})
}

func TestANewerFormatIsLeftUntouched(t *testing.T) {
	future := tree{formatFile: "3\n", "p.draft.zip": "?"}
	r := newRig(t, future)
	if _, err := Open(r.root, r.ws, nil); !errors.Is(err, errNewer) {
		t.Errorf("got %v", err)
	}
	r.expect(future)
}

// The record in testdata is in format 1, which every later version must read.
func TestAReleasedRecordCanBeUndone(t *testing.T) {
	r := newRig(t, tree{"edit": "new", "made/新": "made"})
	data, err := os.ReadFile(filepath.Join("testdata", "format1.zip"))
	must(t, err)
	must(t, os.WriteFile(filepath.Join(r.state, "p.applied.zip"), data, 0o600))
	r.restart()
	must(t, r.Undo("p"))
	r.expect(tree{"edit": "old", "gone": "gone"})
}

func TestAReleasedRecordThatACrashCutShortIsRolledBack(t *testing.T) {
	data, err := os.ReadFile(filepath.Join("testdata", "format1.zip"))
	must(t, err)
	for phase, want := range map[phase]tree{applying: {"edit": "old", "gone": "gone"}, undoing: {"edit": "new", "made/新": "made"}} {
		r := newRig(t, tree{"edit": "old", "made/新": "made"})
		must(t, os.WriteFile(r.store.path("p", phase), data, 0o600))
		r.restart()
		record, err := r.store.read("p")
		must(t, err)
		r.write(tree{".arenabridge-" + record.Nonce + "-1.tmp": "half"})
		_, err = r.Recover()
		must(t, err)
		r.expect(want)
	}
}

func BenchmarkApply100Files(b *testing.B) {
	version := func(n int) tree {
		files := tree{}
		for i := range 100 {
			files[fmt.Sprintf("d%d/f%d", i%7, i)] = strings.Repeat(fmt.Sprintln("version", n), 400)
		}
		return files
	}
	r := newRig(b, version(0))
	for n := 1; b.Loop(); n++ {
		b.StopTimer()
		writes := r.writesTo(version(n))
		b.StartTimer()
		must(b, r.Apply(fmt.Sprint("p", n), writes))
	}
}

func TestARecordThatCouldNotBeReadAtFirstStillNeedsItsContent(t *testing.T) {
	r, shared := newRig(t, nil), change.Bytes([]byte("kept by a checkpoint"), 0o600)
	r.store.shared = shared.Store
	must(t, r.Record("one", change.Set{{Path: "a", Before: shared}}, Label{}, r.Tick()))
	name := r.store.path("one", applied)
	whole, err := os.ReadFile(name)
	must(t, errors.Join(err, os.WriteFile(name, []byte("unreadable"), 0o600)))
	r.restart()
	must(t, os.WriteFile(name, whole, 0o600))
	if needed, err := r.Needs(); err != nil || !needed[shared.Hash] {
		t.Errorf("got %v and %v, want %s needed", needed, err, shared.Hash)
	}
}
