package history_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"arenabridge/internal/action"
	"arenabridge/internal/host"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/settings"
)

func TestUndoKeepsLaterEditsAndShowsBothWhereTheyOverlap(t *testing.T) {
	r := start(t, files{"a": "1\n2\n3\n", "b": "b\n"})
	id := r.patch("*** Update File: a\n-2\n+agent\n*** Update File: b\n-b\n+B\n")
	r.Write("a", "1\nmine\n3\n")
	r.refused(undo{ID: id}, "history.overlap")
	preview, err := r.Operator.PreviewUndo(undo{ID: id})
	if check(t, err); len(preview.Conflicts) != 1 || preview.Conflicts[0].Undo.Texts.After != "1\n2\n3\n" || preview.Conflicts[0].Since.Texts.After != "1\nmine\n3\n" {
		t.Fatalf("got %+v, want both changes to a", preview.Conflicts)
	}

	r.Write("a", "1\nagent\nmine\n")
	r.takeBack(undo{ID: id})
	r.expectFile("a", "1\n2\nmine\n")
	r.refused(undo{ID: id}, "history.undone")
	r.Write("a", "also mine\n2\nmine\n")
	r.takeBack(undo{ID: id, Redo: true})
	r.expectFile("a", "also mine\nagent\nmine\n")
	r.expectStatus(action.Done, id)
	r.refused(undo{ID: id, Redo: true}, "history.not_undone")
}

func TestOnlyWhatThePreviewShowedIsWritten(t *testing.T) {
	r := start(t, files{"a": "1\n2\n"})
	id := r.edit("a", "1", "agent")
	preview, err := r.Operator.PreviewUndo(undo{ID: id})
	check(t, err)
	r.Write("a", "agent\nmine\n")
	r.refused(undo{ID: id, Digest: preview.Digest}, "history.outdated")
	r.refused(undo{}, "action.not_found")
}

func TestGoingBackIsOneChange(t *testing.T) {
	r := start(t, files{"a": "1\n", "b": "1\n"})
	first := r.edit("a", "1", "2")
	midway := r.picture()
	second := r.command(action.Failed, func() { r.Write("a", "3\n"); r.Write("d/e/new", "x") })
	third := r.patch("*** Update File: b\n*** Move to: c\n*** Delete File: d/e/new\n")
	end := r.picture()

	r.Write("a", "mine\n")
	r.refused(undo{ID: second, Since: true}, "history.overlap")
	r.expectStatus(action.Done, third)
	r.Write("a", "3\n")
	r.takeBack(undo{ID: second, Since: true})
	r.expect(midway, "after going back")
	r.expectStatus(action.Undone, second, third)
	r.expectChanges("", "changed a")

	r.restart()
	r.takeBack(undo{ID: third, Redo: true})
	r.expect(end, "after the redo")
	r.expectStatus(action.Done, first, third)
	r.expectStatus(action.Failed, second)
}

func TestACommandIsUndoneRoundAPatchThatLandedMeanwhile(t *testing.T) {
	r := start(t, files{"a": "1\n2\n3\n"})
	id := r.command(action.Done, func() { r.Write("a", "one\n2\n3\n") })
	b, err := r.Bridge()
	check(t, err)
	first, err := b.History.Of(id)
	check(t, err)
	r.edit("a", "2", "patched")
	second := r.picture()
	r.Write("a", "one\npatched\nthree\n")
	first[0].Before, first[0].After = second["a"], r.picture()["a"]
	check(t, b.History.Record(id, "", first, b.History.Tick()))
	if diff := r.Show(id).Diff; !strings.Contains(diff, "-1\n+one\n patched\n-3\n+three\n") {
		t.Errorf("got %q, want the command's lines and not the patch's", diff)
	}
	r.takeBack(undo{ID: id})
	r.expectFile("a", "1\npatched\n3\n")
}

func TestWhatIsStillRunningOrChangedNothingIsNotUndone(t *testing.T) {
	r := start(t, nil)
	r.refused(undo{ID: r.command(action.Done)}, "history.no_changes")
	r.command(action.Done, func() { r.Write("a", "1") }, func() { r.refused(undo{Path: "a"}, "history.running") })
}

func TestOneFileOfTheChangesIsUndone(t *testing.T) {
	r := start(t, files{"a": "1\n", "old": "moves\n"})
	first := r.patch("*** Update File: a\n-1\n+2\n*** Update File: old\n*** Move to: d/new\n")
	second := r.edit("d/new", "moves", "edited")
	grant := r.Show(first).OwnerID
	r.Write("mine", "by hand")
	r.expectChanges(grant, "changed a, moved d/new")
	r.refused(undo{Path: "mine"}, "history.no_path")

	r.takeBack(undo{Path: `.\D\new`}) // as PowerShell completes it
	r.expectFile("old", "moves\n")
	if _, err := os.Stat(r.path("d")); err == nil {
		t.Error("the folder that was made for it is still there")
	}
	r.expectChanges("", "changed a")
	r.expectStatus(action.Done, first)
	r.expectStatus(action.Undone, second)
	seen, err := r.Operator.SeenOrChanged([]string{grant})
	if check(t, err); len(seen) != 1 || seen[0].Path != "a" {
		t.Errorf("got %+v, want only a as changed", seen)
	}

	r.takeBack(undo{ID: first, Redo: true})
	r.expectChanges("", "changed a, moved d/new")
	r.Write("a", "1\n")
	r.expectChanges("", "moved d/new")
	r.restart()
	r.expectChanges("", "")
	r.expectChanges(grant, "moved d/new")
}

func TestAFolderThatAPersonUsesStaysAndOneThatWasRemovedComesBack(t *testing.T) {
	r := start(t, files{"src/gone": "1\n"})
	id := r.patch("*** Add File: d/made\n+x\n*** Delete File: src/gone\n")
	r.Write("d/mine", "mine")
	check(t, os.Remove(r.path("src")))
	r.Write("src", "a file in its way")
	r.refused(undo{ID: id}, "journal.occupied")
	check(t, os.Remove(r.path("src")))
	r.takeBack(undo{ID: id})
	if got := r.Tree(); len(got) != 2 || got["d/mine"] != "mine" || got["src/gone"] != "1\n" {
		t.Errorf("got %q, want d/mine and src/gone", got)
	}
}

func TestUndoNeverWritesThroughALinkOrIntoALockedFile(t *testing.T) {
	needUnix(t)
	r, outside := start(t, files{"d/a": "1\n", "b": "1\n"}), t.TempDir()
	deleted, edited := r.patch("*** Delete File: d/a\n"), r.edit("b", "1", "2")
	check(t, errors.Join(os.Remove(r.path("d")), os.Symlink(outside, r.path("d")), os.Chmod(r.path("b"), 0o444)))
	r.refused(undo{ID: edited}, "journal.read_only")
	_, err := r.Operator.Undo(deleted)
	if left, _ := os.ReadDir(outside); err == nil || len(left) > 0 {
		t.Errorf("got %v, and %d files outside; want a refusal and none", err, len(left))
	}
}

func TestOddNamesSecretsAndLockedFoldersComeBack(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux takes any bytes as a name")
	}
	r := start(t, files{".env": "A=b\n", "\xb4\xba/\"q\"": "x", "locked/f": "1"})
	before := r.picture()
	id := r.command(action.Done, func() {
		r.Write("locked/f", "2")
		check(t, errors.Join(os.Remove(r.path(".env")), os.RemoveAll(r.path("\xb4\xba")), os.Symlink("\xff", r.path("link")), os.Chmod(r.path("locked"), 0o500)))
	})
	r.restart()
	r.takeBack(undo{ID: id})
	r.expect(before, "after the undo")
}

func TestBesideAWindowOnlyItMayRedo(t *testing.T) {
	h := hosttest.Start(t, files{"a": "1\n"}, func(o *host.Options) { o.Window = true })
	r := &rig{h, t, h.Local()}
	id, commandLine := r.edit("a", "1", "2"), operator.New(h.Host, ledger.DoorCLI)
	_, err := commandLine.Undo(id)
	check(t, err)
	if _, err := commandLine.TakeBack(undo{ID: id, Redo: true}); fault.CodeOf(err) != fault.Forbidden {
		t.Errorf("got %v, want it forbidden", err)
	}
}

func TestPastFourTimesTheBudgetAChangeIsRefusedAndUndoStillWorks(t *testing.T) {
	large := strings.Repeat("\x00", 3<<20)
	r := start(t, files{"one": large, "two": large})
	r.ChangeSettings(func(s *settings.Settings) { s.Retention.Megabytes = 1 })
	first := r.patch("*** Delete File: one\n")
	r.restart()
	got := r.agent.Call("apply_patch", args{"patch": "*** Begin Patch\n*** Delete File: two\n*** End Patch\n"})
	if got.Code != fault.TooLarge || !strings.Contains(got.Text, "retention.megabytes") {
		t.Errorf("got %+v, want too_large and the setting's name", got)
	}
	r.takeBack(undo{ID: first})
	r.expectFile("one", large)
}

func TestRoomIsSpareUntilHalfOfItIsUsed(t *testing.T) {
	r := start(t, files{"small": strings.Repeat("\x00", 1<<20), "large": strings.Repeat("\x01", 2<<20)})
	r.ChangeSettings(func(s *settings.Settings) { s.Retention.Megabytes = 1 })
	b, err := r.Bridge()
	check(t, err)
	for _, name := range []string{"small", "large"} {
		r.patch("*** Delete File: " + name + "\n")
		if got, want := b.History.HasSpareRoom(), name == "small"; got != want {
			t.Errorf("with the backup of %s: got %t, want %t", name, got, want)
		}
	}
}

func TestUndoNeedsOnlyTheJournal(t *testing.T) {
	loseLedger := func(r *rig, lose func(string) error) {
		names, _ := filepath.Glob(filepath.Join(r.StateDir, ledger.FileName+"*"))
		for _, name := range names {
			check(r.t, lose(name))
		}
	}
	for name, upset := range map[string]func(*rig){
		"no ledger":       func(r *rig) { loseLedger(r, os.Remove) },
		"an empty ledger": func(r *rig) { loseLedger(r, func(name string) error { return os.Truncate(name, 0) }) },
		"another name":    func(r *rig) { check(r.t, os.Rename(r.Dir, r.Dir+"2")); r.Dir += "2" },
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, files{"a": "1\n", "b": "1\n", "c": "1\n", "d": "1\n"})
			kept, undone := r.edit("a", "1", "2"), r.edit("b", "1", "2")
			r.takeBack(undo{ID: undone})
			torn := r.patch("*** Update File: c\n-1\n+2\n*** Update File: d\n-1\n+2\n")
			r.Close()
			// This is what a kill in the middle of the last patch leaves.
			records, _ := filepath.Glob(filepath.Join(r.StateDir, "workspaces", "*", "undo", torn+".applied.zip"))
			check(t, os.Rename(records[0], strings.Replace(records[0], "applied", "applying", 1)))
			r.Write("d", "1\n")

			upset(r)
			r.restart()
			r.expectFile("c", "1\n")
			r.expectStatus(action.Undone, undone)
			if diff := r.Show(kept).Diff; !strings.Contains(diff, "-1\n+2\n") {
				t.Errorf("got %q, want the patch's diff", diff)
			}
			r.takeBack(undo{ID: kept})
			r.takeBack(undo{ID: undone, Redo: true})
			r.expectFile("a", "1\n")
			r.expectFile("b", "2\n")
		})
	}
}

func TestAnUndoOfEverythingDoesNotMissAStoppedCommand(t *testing.T) {
	r := start(t, files{"a": "one\n"})
	patch := r.edit("a", "one", "two")
	b, err := r.Bridge()
	check(t, err)
	life, stop := context.WithCancel(t.Context())
	recorded := make(chan struct{})
	view, _, err := b.Actions.Submit(action.Spec{
		Kind: action.KindCommand, Owner: action.Owner{ID: "shell", Context: life}, AllowedBy: ledger.AutoOpen, Detail: struct{}{},
		Run: func(context.Context, action.Approval) action.Outcome {
			select { // as the checkpoint of a large project does
			case <-recorded:
			case <-t.Context().Done():
			}
			return action.Outcome{Status: action.Cancelled}
		},
	})
	check(t, err)
	stop()
	r.refused(undo{ID: patch, Since: true}, "history.recording")
	r.refused(undo{Grant: "shell"}, "history.recording")
	r.takeBack(undo{Grant: r.Show(patch).OwnerID})
	r.takeBack(undo{ID: patch, Redo: true})
	close(recorded)
	_, err = b.Actions.Wait(t.Context(), view.ID, action.View.Finished)
	check(t, err)
	r.takeBack(undo{ID: patch, Since: true})
	r.expectFile("a", "one\n")
}
