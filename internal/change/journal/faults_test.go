package journal

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"arenabridge/internal/change"
	"arenabridge/internal/platform/fault"
)

var (
	errInjected = errors.New("injected fault")
	errDead     = errors.New("the process is dead")
)

// One patch of every shape: an edit, a deletion, new folders, a file that
// becomes a folder, and a folder that becomes a file.
var (
	oldTree = tree{"edit": "old", "src/gone": "gone", "src/kept": "kept", "grows": "file", "shrinks/in/leaf": "leaf"}
	newTree = tree{"edit": "new", "src/kept": "kept", "made/deep/new": "made", "grows/leaf": "leaf", "shrinks": "file"}
)

// An operation takes a workspace between oldTree and newTree.
type operation struct {
	name, id string
	from, to tree
	prepare  func(*rig) (run func() error)
}

var operations = []operation{
	{"apply", "p", oldTree, newTree, func(r *rig) func() error {
		writes := r.writesTo(newTree)
		return func() error { return r.Apply("p", writes) }
	}},
	{"undo", "p-undo", newTree, oldTree, func(r *rig) func() error {
		r.interpose(func(string, string) error { return nil })
		must(r.t, r.Apply("p", r.writesTo(newTree)))
		inverse := r.inverse("p")
		return func() error { return r.Journal.Apply("p-undo", inverse, Label{}) }
	}},
}

func isRead(step string) bool { return step == "look" }

// failAt fails the nth step from now.
func (r *rig) failAt(n int) (reached *bool) {
	reached = new(bool)
	r.interpose(func(string, string) error {
		if n--; n != -1 {
			return nil
		}
		*reached = true
		return errInjected
	})
	return reached
}

// crashAt fails the nth write from now, and every step after it. A crash at a
// read would leave just what one at the next write does.
func (r *rig) crashAt(n int) (reached *bool) {
	reached = new(bool)
	r.interpose(func(step, _ string) error {
		if *reached {
			return errDead
		}
		if !isRead(step) {
			n--
		}
		if *reached = n < 0; *reached {
			return errInjected
		}
		return nil
	})
	return reached
}

// atEveryStep runs try on each operation with 0, 1, 2… until the fault that it
// injects is not reached.
func atEveryStep(t *testing.T, try func(r *rig, op operation, run func() error, n int) (reached bool)) {
	for _, op := range operations {
		t.Run(op.name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, oldTree)
			n := 0
			t.Cleanup(func() { t.Log("steps tried:", n) })
			for run := op.prepare(r); try(r, op, run, n); n++ {
				if r.State(op.id) != NotApplied { // or else the next try is also the retry
					r = newRig(t, oldTree)
					run = op.prepare(r)
				}
			}
			if n < 10 {
				t.Error("too few steps were reached")
			}
		})
	}
}

// recovered restarts, and checks that all or nothing of op is left.
func (r *rig) recovered(op operation) {
	r.t.Helper()
	r.restart()
	r.interpose(func(string, string) error { return nil })
	recoveries, err := r.Recover()
	must(r.t, err)
	state := r.State(op.id)
	for _, recovery := range recoveries {
		if recovery.Outcome != state || recovery.Err != nil || recovery.Changed != nil {
			r.t.Fatalf("recovery says %+v, and the state is %s", recovery, state)
		}
	}
	if state == Applied {
		r.expect(op.to)
	} else {
		r.expectState(op.id, NotApplied)
		r.expect(op.from)
	}
}

func TestAFaultAtAnyStepLeavesAllOrNothing(t *testing.T) {
	atEveryStep(t, func(r *rig, op operation, run func() error, n int) bool {
		reached := r.failAt(n)
		switch err := run(); {
		case err == nil:
			r.expect(op.to)
			r.expectState(op.id, Applied)
		case *reached && !errors.Is(err, ErrUnknown):
			r.expect(op.from)
			r.expectState(op.id, NotApplied)
		default:
			r.t.Fatal(err)
		}
		return *reached
	})
}

func TestACrashAtAnyStepIsRecovered(t *testing.T) {
	atEveryStep(t, func(r *rig, op operation, run func() error, n int) bool {
		reached := r.crashAt(n)
		if err := run(); err == nil {
			r.expect(op.to)
		} else if !errors.Is(err, ErrUnknown) {
			r.expect(op.from)
		}
		r.recovered(op)
		if r.State(op.id) != NotApplied && op.id == "p" { // a finished apply can be undone
			must(r.t, r.Undo("p"))
			r.expect(oldTree)
		}
		return *reached
	})
}

// crashBefore fails every step from the given one on.
func (r *rig) crashBefore(step, name string) {
	dead := false
	r.interpose(func(s, n string) error {
		if dead = dead || s == step && strings.HasSuffix(n, name); dead {
			return errDead
		}
		return nil
	})
}

func TestACrashAtAnyStepOfRecoveryIsRecovered(t *testing.T) {
	lastFile := map[string]string{"apply": "shrinks", "undo": "src/gone"}
	atEveryStep(t, func(r *rig, op operation, run func() error, n int) bool {
		r.crashBefore("rename", lastFile[op.name])
		r.refused(run(), ErrUnknown, "edit")
		reached := r.crashAt(n)
		_, _ = r.Recover()
		r.recovered(op)
		return *reached
	})
}

func TestRecoveryLeavesWhatAPersonWrote(t *testing.T) {
	for name, c := range map[string]struct {
		step, at string
		want     tree
	}{
		"half written":  {"rename", "b", tree{"a": "mine", "b": "b1", "c": "c1"}},
		"fully written": {"mark", "applied.zip", tree{"a": "mine", "b": "b2", "c": "c2"}},
	} {
		t.Run(name, func(t *testing.T) {
			original := tree{"a": "a1", "b": "b1", "c": "c1"}
			r := newRig(t, original)
			r.crashBefore(c.step, c.at)
			r.refused(r.Apply("p", r.writesTo(tree{"a": "a2", "b": "b2", "c": "c2"})), ErrUnknown, "a, b")
			r.write(tree{"a": "mine"})
			r.restart()
			got, err := r.Recover()
			if must(t, err); len(got) != 1 || got[0].Outcome != Unknown || !slices.Equal(got[0].Changed, []string{"a"}) {
				t.Fatalf("got %+v", got)
			}
			r.expect(c.want)
			r.expectState("p", Unknown)
			versions, err := r.Set("p")
			if must(t, err); versions[0].Before.Hash != change.Bytes([]byte("a1"), 0).Hash || versions[0].After.Hash != change.Bytes([]byte("a2"), 0).Hash {
				t.Errorf("the versions are %+v", versions[0])
			}
			if again, err := r.Recover(); err != nil || len(again) > 0 {
				t.Errorf("a second recovery gave %v, %v", again, err)
			}

		})
	}
}

func TestAnEditDuringTheWriteIsKept(t *testing.T) {
	r := newRig(t, tree{"a": "a1", "b": "b1"})
	r.interpose(func(step, name string) error {
		if step == "rename" && name == "a" {
			r.write(tree{"b": "mine"})
		}
		return nil
	})
	r.refused(r.Apply("p", r.writesTo(tree{"a": "a2", "b": "b2"})), ErrStale, ": b.")
	r.expect(tree{"a": "a1", "b": "mine"})
	r.expectState("p", NotApplied)
}

func TestASaveBetweenTheCheckAndTheRenameIsKept(t *testing.T) {
	for name, c := range map[string]struct {
		start, end tree
		step       string
	}{
		"replaced": {tree{"a": "1", "b": "1"}, tree{"a": "2", "b": "2"}, "rename"},
		"deleted":  {tree{"a": "1", "b": "1"}, tree{}, "take"},
		"created":  {tree{"a": "1"}, tree{"a": "2", "b": "2"}, "rename"},
	} {
		t.Run(name, func(t *testing.T) {
			r, saved := newRig(t, c.start), false
			set := r.writesTo(c.end)
			r.interpose(func(step, name string) error {
				if step == c.step && name == "b" && !saved {
					saved = true
					r.write(tree{"b": "mine"})
				}
				return nil
			})
			if err := r.Apply("p", set); fault.CodeOf(err) != fault.Conflict {
				t.Errorf("got %v, want a conflict", err)
			}
			r.expect(tree{"a": "1", "b": "mine"})
		})
	}
}

func TestASaveThatACrashLeftDisplacedIsKeptBesideItsFile(t *testing.T) {
	r, swapped := newRig(t, tree{"a": "1"}), false
	r.interpose(func(step, _ string) error {
		if swapped {
			return errDead
		} else if swapped = step == "rename"; swapped {
			r.write(tree{"a": "mine"})
		}
		return nil
	})
	r.refused(r.Apply("p", r.writesTo(tree{"a": "2"})), ErrUnknown, "a")
	r.restart()
	_, err := r.Recover()
	must(t, err)
	if got := slices.Sorted(maps.Values(r.tree())); !slices.Equal(got, []string{"2", "mine"}) {
		t.Errorf("got %q, want the patch's version and the save", r.tree())
	}
}

func TestACrashInsideASwapOnWindowsLeavesNoFileMissing(t *testing.T) {
	r := newRig(t, tree{"a": "1"})
	r.crashBefore("rename", "a")
	r.refused(r.Apply("p", r.writesTo(tree{"a": "2"})), ErrUnknown, "a")
	r.restart()
	record, err := r.store.read("p")
	must(t, err)
	must(t, os.Rename(r.path("a"), r.path(newTransfer(r.ws, record).draftName(0))))
	_, err = r.Recover()
	must(t, err)
	r.expect(tree{"a": "1"})
}

// Unlike a passing fault, these last through the rollback.
func TestALastingFaultLeavesTheWorkspaceAsItWas(t *testing.T) {
	staged := false
	for name, fails := range map[string]func(step, name string) bool{
		"full disk": func(step, _ string) bool { return step == "create" || step == "mkdir" },
		// Going back must need no new file either.
		"no inodes left": func(step, name string) bool {
			staged = staged || step == "take"
			return staged && (step == "create" || name == "made/deep" && step == "mkdir")
		},
		"full state disk": func(step, _ string) bool { return step == "record" },
		"held file":       func(step, name string) bool { return step == "rename" && name == "edit" },
		"read-only disk": func(step, _ string) bool {
			return slices.Contains([]string{"create", "mkdir", "rename", "take", "remove"}, step)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, oldTree)
			r.interpose(func(step, path string) error {
				if fails(step, path) {
					return errors.New(name)
				}
				return nil
			})
			if err := r.Apply("p", r.writesTo(newTree)); err == nil || errors.Is(err, ErrUnknown) || !strings.Contains(err.Error(), name) {
				t.Errorf("got %v", err)
			}
			r.expect(oldTree)
			r.expectState("p", NotApplied)
		})
	}
}

// What a power cut keeps depends on the order of the syncs.
func TestSyncsComeBeforeWhatReliesOnThem(t *testing.T) {
	r := newRig(t, tree{"d/a": "old"})
	var steps []string
	r.interpose(func(step, _ string) error {
		if !isRead(step) {
			steps = append(steps, step)
		}
		return nil
	})
	must(t, r.Apply("p", r.writesTo(tree{"d/a": "new"})))
	want := []string{"record", "mark", "sync records", "create", "stage", "rename", "remove", "sync", "mark", "sync records"}
	if !slices.Equal(steps, want) {
		t.Errorf("got %q, want %q", steps, want)
	}
}
