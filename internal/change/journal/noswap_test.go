package journal

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
)

// noSwap is a disk that can't exchange two files, like many network drives.
type noSwap struct{ Files }

func (noSwap) Exchange(_, _, _ string) error { return errors.ErrUnsupported }

func TestWhereNoSwapIsPossibleASaveAtAnyStepIsKept(t *testing.T) {
	for at, reached := 1, true; reached; at++ {
		r, steps := newRig(t, tree{"a": "1"}), 0
		set := r.writesTo(tree{"a": "2"})
		r.interpose(func(string, string) error {
			if steps++; steps == at {
				r.write(tree{"a": "mine"})
			}
			return nil
		})
		r.files = noSwap{r.files}
		err := r.Apply("p", set)
		want := tree{"a": "mine"}
		if reached = steps >= at; !reached {
			must(t, err)
			want = tree{"a": "2"}
		}
		if got := r.tree(); !maps.Equal(got, want) {
			t.Errorf("a save at step %d: got %q (%v), want %q", at, got, err, want)
		}
	}
}

func TestWhereNoSwapIsPossibleACrashAtAnyStepLeavesAllOrNothing(t *testing.T) {
	for at, reached := 1, true; reached; at++ {
		r, steps := newRig(t, tree{"a": "1", "b": "1"}), 0
		set := r.writesTo(tree{"a": "2", "b": "2"})
		r.interpose(func(step, _ string) error {
			if step != "look" {
				steps++
			}
			if steps >= at {
				return errDead
			}
			return nil
		})
		r.files = noSwap{r.files}
		_ = r.Apply("p", set)
		reached = steps >= at
		r.restart()
		r.files = noSwap{r.files}
		_, err := r.Recover()
		must(t, err)
		if got := fmt.Sprint(slices.Sorted(maps.Values(r.tree()))); got != "[1 1]" && got != "[2 2]" {
			t.Errorf("a crash at step %d: got %q, want one version of both", at, r.tree())
		}
	}
}
