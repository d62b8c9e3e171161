package journal

import (
	"errors"
	"slices"
	"strings"
	"testing"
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
	name               string
	from, to           tree
	fromState, toState State
	prepare            func(*rig) (run func() error)
}

var operations = []operation{
	{"apply", oldTree, newTree, NotApplied, Applied, func(r *rig) func() error {
		writes := r.writesTo(newTree)
		return func() error { return r.Apply("p", writes) }
	}},
	{"undo", newTree, oldTree, Applied, Undone, func(r *rig) func() error {
		r.interpose(func(string, string) error { return nil })
		must(r.t, r.Apply("p", r.writesTo(newTree)))
		return func() error { return r.Undo("p") }
	}},
}

func isRead(step string) bool { return step == "load" || step == "lstat" }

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
				if r.State("p") != op.fromState { // or else the next try is also the retry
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
	state := r.State("p")
	for _, recovery := range recoveries {
		if recovery.Outcome != state || recovery.Err != nil || recovery.Changed != nil {
			r.t.Fatalf("recovery says %+v, and the state is %s", recovery, state)
		}
	}
	if state == op.toState {
		r.expect(op.to)
	} else {
		r.expectState("p", op.fromState)
		r.expect(op.from)
	}
}

func TestAFaultAtAnyStepLeavesAllOrNothing(t *testing.T) {
	atEveryStep(t, func(r *rig, op operation, run func() error, n int) bool {
		reached := r.failAt(n)
		switch err := run(); {
		case err == nil:
			r.expect(op.to)
			r.expectState("p", op.toState)
		case *reached && !errors.Is(err, ErrUnknown):
			r.expect(op.from)
			r.expectState("p", op.fromState)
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
		if r.State("p") != op.fromState && op.toState == Applied { // a finished apply can be undone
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
			versions, err := r.Versions("p")
			if must(t, err); versions[0].Before.Hash != digest([]byte("a1")) || versions[0].After.Hash != digest([]byte("a2")) {
				t.Errorf("the versions are %+v", versions[0])
			}
			if again, err := r.Recover(); err != nil || len(again) > 0 {
				t.Errorf("a second recovery gave %v, %v", again, err)
			}

			r.refused(r.Undo("p"), errChanged, ": a.")
			r.write(tree{"a": "a2"})
			must(t, r.Undo("p"))
			r.expect(original)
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
	r.refused(r.Apply("p", r.writesTo(tree{"a": "a2", "b": "b2"})), errStale, ": b.")
	r.expect(tree{"a": "a1", "b": "mine"})
	r.expectState("p", NotApplied)
}

// Unlike a passing fault, these last through the rollback.
func TestALastingFaultLeavesTheWorkspaceAsItWas(t *testing.T) {
	for name, fails := range map[string]func(step, name string) bool{
		"full disk":       func(step, _ string) bool { return step == "create" || step == "mkdir" },
		"full state disk": func(step, _ string) bool { return step == "record" },
		"held file":       func(step, name string) bool { return step == "rename" && name == "edit" },
		"read-only disk": func(step, _ string) bool {
			return slices.Contains([]string{"create", "mkdir", "rename", "remove"}, step)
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
	want := []string{"record", "mark", "sync records", "create", "rename", "sync", "sync", "mark", "sync records"}
	if !slices.Equal(steps, want) {
		t.Errorf("got %q, want %q", steps, want)
	}
}
