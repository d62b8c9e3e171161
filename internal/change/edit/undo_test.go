package edit_test

import (
	"strings"
	"testing"

	"arenabridge/internal/action"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

func TestUndoIsRecordedAndTheAgentIsToldOnce(t *testing.T) {
	h := hosttest.Start(t, files{"a.txt": "a\n"})
	agent := h.Pair("code")
	id := h.Approve(replace(agent, "a.txt", "a", "b").ID).ID
	undone, err := h.Operator.Undo(id)
	hosttest.Check(t, err)
	wantStatus(t, undone, action.Undone)
	wantTree(t, h, files{"a.txt": "a\n"})
	if event := h.Events(ledger.UndoFinished)[0]; event.Actor != ledger.Operator || event.ActionID != id || event.Paths[0] != "a.txt" {
		t.Errorf("recorded as %+v", event)
	}
	if next, later := agent.Call("list_directory", nil), agent.Call("list_directory", nil); !strings.Contains(next.Text, id) || strings.Contains(later.Text, id) {
		t.Errorf("told %q, then %q", next.Text, later.Text)
	}
	if _, err := h.Operator.Undo(id); fault.CodeOf(err) != fault.Conflict {
		t.Errorf("a second undo: got %v", err)
	}
}

func TestAGrantsPatchesAreUndoneAllOrNothingAfterARestart(t *testing.T) {
	before := files{"a.txt": "1\n", "b.txt": "b\n"}
	h := hosttest.Start(t, before)
	agent := h.Pair("code")
	h.Approve(replace(agent, "b.txt", "b", "B").ID)
	late := agent.Call("apply_patch", args{"patch": "--- a/a.txt\n+++ b/a.txt\n@@\n+0\n 1\n", "wait": 0}) // proposed first, written last
	h.Approve(agent.Call("apply_patch", args{"patch": "--- a/a.txt\n+++ b/a.txt\n@@\n 1\n+2\n", "wait": 0}).ID)
	h.Approve(late.ID)
	h.Restart()

	h.Write("b.txt", "mine\n")
	if _, err := h.Operator.UndoRun(agent.GrantID); fault.CodeOf(err) != fault.Conflict || !strings.Contains(err.Error(), ": b.txt.") {
		t.Errorf("got %v", err)
	}
	wantTree(t, h, files{"a.txt": "0\n1\n2\n", "b.txt": "mine\n"})
	h.Write("b.txt", "B\n")
	_, err := h.Operator.UndoRun(agent.GrantID)
	hosttest.Check(t, err)
	wantTree(t, h, before)
}

func TestAPrunedPatchSaysSo(t *testing.T) {
	h := hosttest.Start(t, files{"a.txt": "a\n"})
	done := h.Approve(replace(h.Local(), "a.txt", "a", "b").ID)
	h.Close()
	parts, _ := bridge.Storage(h.StateDir, func() *bridge.Bridge { return nil })
	for _, part := range parts {
		hosttest.Check(t, part.Prune(0, 0))
	}
	h.Restart()
	_, err := h.Operator.Undo(done.ID)
	if after := h.Show(done.ID); !done.Patch.CanUndo || after.Patch.CanUndo || after.Status != action.Done || err == nil || !strings.Contains(err.Error(), "pruned") {
		t.Errorf("it is %s, can undo %t; undoing gave %v", after.Status, after.Patch.CanUndo, err)
	}
}

func TestTheAgentHearsOnlyWhatUndosAndRedosComeTo(t *testing.T) {
	h := hosttest.Start(t, files{"a.txt": "a\n"})
	agent := h.Pair("code")
	id := h.Approve(replace(agent, "a.txt", "a", "b").ID).ID
	for _, c := range []struct {
		steps          string
		undone, redone int
	}{{"undo redo", 0, 0}, {"undo redo undo", 1, 0}, {"redo undo redo", 0, 1}} {
		for step := range strings.FieldsSeq(c.steps) {
			_, err := h.Operator.TakeBack(operator.UndoRequest{ID: id, Redo: step == "redo"})
			hosttest.Check(t, err)
		}
		if told := agent.Call("list_directory", nil).Text; strings.Count(told, "has undone") != c.undone || strings.Count(told, "brought back") != c.redone {
			t.Errorf("after %s: told %q, want %d of an undo and %d of a redo", c.steps, told, c.undone, c.redone)
		}
	}
}
