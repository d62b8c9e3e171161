package host_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/host/storage"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/memory"
	"arenabridge/internal/platform/settings"
)

func writeOf(path, content string) hosttest.Args {
	return hosttest.Args{"path": path, "content": content, "wait": 0}
}

func useOf(t *testing.T, h *hosttest.Host, kind storage.Kind) (use operator.StorageUse) {
	t.Helper()
	measured, err := h.Operator.Storage()
	hosttest.Check(t, err)
	for _, use = range measured.Uses {
		if use.Kind == string(kind) {
			break
		}
	}
	return use
}

func TestPreviewsStayWithinTheBudgetAndWhatWaitsIsKept(t *testing.T) {
	h := hosttest.Start(t, nil)
	h.ChangeSettings(func(s *settings.Settings) { s.Retention.Megabytes = 1 })
	waiting := h.Local().Call("write_file", writeOf("a.txt", "still wanted\n"))
	agent := h.Pair("plan")
	first := agent.Call("write_file", writeOf("b.txt", "early words\n"))
	for range 8 {
		agent.Call("write_file", writeOf("b.txt", strings.Repeat(strings.Repeat(". ", 1<<9)+"\n", 2<<10)))
	}
	const want = 14 << 20
	got, _ := storage.Measure(h.StateDir)
	for deadline := time.Now().Add(2 * time.Minute); got > want; got, _ = storage.Measure(h.StateDir) {
		if time.Sleep(50 * time.Millisecond); time.Now().After(deadline) {
			t.Fatalf("the state folder holds %d bytes, want at most %d", got, want)
		}
	}
	if got := agent.Call("apply_patch", hosttest.Args{"patch_id": first.ID, "preview": true}); !strings.Contains(got.Text, "no longer kept") {
		t.Errorf("got %q, want it to say that the diff is gone", got.Text)
	}

	_, err := h.Operator.FreeStorage("diffs")
	hosttest.Check(t, err)
	if got, _ := storage.Measure(h.StateDir); got > 1<<20 || useOf(t, h, storage.Diffs).Freeable != 0 {
		t.Errorf("once freed, the state folder holds %d bytes, want under 1 MiB", got)
	}
	if got := h.Show(waiting.ID).Diffs; len(got) != 1 {
		t.Errorf("got %d diffs of the patch that waits, want 1", len(got))
	}
	if got := h.Events(ledger.StorageFreed); len(got) != 1 {
		t.Errorf("got %d events of the freeing, want 1", len(got))
	}
}

func TestFreeingTakesCachesAndSparesTheLastDaysUndo(t *testing.T) {
	h := hosttest.Start(t, nil)
	done := h.Approve(h.Local().Call("write_file", writeOf("a.txt", rand.Text())).ID)
	b, err := h.Bridge()
	hosttest.Check(t, err)
	cache := filepath.Join(h.StateDir, "workspaces", b.Info.ID, "cache", "cache")
	hosttest.Check(t, os.MkdirAll(cache, 0o700))
	hosttest.Check(t, os.WriteFile(filepath.Join(cache, "built"), make([]byte, 1000), 0o600))
	if got := useOf(t, h, storage.Cache); got.Bytes != 1000 || got.Freeable != 1000 {
		t.Errorf("got %+v, want 1000 bytes that can be freed", got)
	}
	for _, kind := range []string{"cache", "undo"} {
		_, err := h.Operator.FreeStorage(kind)
		hosttest.Check(t, err)
	}
	if got := useOf(t, h, storage.Cache); got.Bytes != 0 {
		t.Errorf("got %+v, want no cache", got)
	}
	if _, err := h.Operator.FreeStorage("events"); fault.CodeOf(err) != fault.Invalid {
		t.Errorf("freeing the events: got %v, want a refusal", err)
	}
	_, err = h.Operator.Undo(done.ID)
	hosttest.Check(t, err)
}

func TestLargeWorkIsCountedOrRefusedByName(t *testing.T) {
	large := strings.Repeat(strings.Repeat(".", 1<<10-1)+"\n", 3<<10)
	h := hosttest.Start(t, hosttest.Files{"large.txt": large, "small.txt": "a\n"})
	agent := h.Local()
	deletion := agent.Call("apply_patch", hosttest.Args{"patch": "*** Begin Patch\n*** Delete File: large.txt\n*** End Patch\n", "wait": 0})
	if got := h.Show(deletion.ID).Diffs[0]; got.Removed != 3<<10 || len(got.Hunks) != 0 || got.Sizes == nil {
		t.Errorf("got %+v with %d hunks, want its lines counted and not shown", got.Summary, len(got.Hunks))
	}
	h.Approve(deletion.ID)
	if _, err := h.Operator.Undo(deletion.ID); err != nil || h.Tree()["large.txt"] != large {
		t.Errorf("the file did not come back: %v", err)
	}

	var copies strings.Builder
	for n := range 30 {
		fmt.Fprintf(&copies, "diff --git a/large.txt b/%d.txt\ncopy from large.txt\ncopy to %[1]d.txt\n", n)
	}
	for _, c := range []struct {
		tool string
		args hosttest.Args
		want string
	}{
		{"apply_patch", hosttest.Args{"patch": copies.String()}, "over 64 MiB"},
		{"write_file", writeOf("lines.txt", strings.Repeat("\n", 1_000_001)), "over 1000000 lines"},
		{"read_files", hosttest.Args{"files": make([]int, 200_000)}, "over 200000 values"},
	} {
		if got := agent.Call(c.tool, c.args); got.Code != fault.TooLarge || !strings.Contains(got.Text, c.want) {
			t.Errorf("%s: got %s %.200q, want %q", c.tool, got.Code, got.Text, c.want)
		}
	}
}

func TestACallThatWaitsHoldsUpNoOtherLargeOne(t *testing.T) {
	h := hosttest.Start(t, nil)
	agent, content := h.Local(), strings.Repeat(". ", 600<<10)
	var waiting sync.WaitGroup
	waiting.Go(func() { agent.Call("write_file", hosttest.Args{"path": "a.txt", "content": content}) })
	defer waiting.Wait()
	defer func() { hosttest.Check(t, h.Stop(ledger.ByBridge)) }()
	for deadline := time.Now().Add(time.Minute); len(h.Events(ledger.ActionProposed)) == 0 && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	if got := agent.Call("write_file", writeOf("b.txt", content)); got.IsError {
		t.Errorf("got %s %q, want it proposed", got.Code, got.Text)
	}
}

func TestWhileMemoryIsTakenLargeCallsAreToldWhenToRetryAndTheControlsAnswer(t *testing.T) {
	large := strings.Repeat(". ", 3<<19)
	h := hosttest.Start(t, hosttest.Files{"large.txt": large, "large.ipynb": large, "skills/s/SKILL.md": "---\nname: s\ndescription: A skill.\n---\n", "skills/s/a.txt": large})
	b, err := h.Bridge()
	hosttest.Check(t, err)
	_, err = h.Operator.MountSkills(filepath.Join(b.Workspace.Root(), "skills"))
	hosttest.Check(t, err)
	agent, other := h.Local(), h.Memory().Claim(0)
	defer other.Close()
	hosttest.Check(t, other.Grow(t.Context(), 100<<20))

	var calling sync.WaitGroup
	for tool, arguments := range map[string]hosttest.Args{
		"write_file": {"path": "a.txt", "content": large, "unknown": true}, // it is not even parsed
		"edit_files": {"edits": []hosttest.Args{{"path": "large.txt", "old_string": "absent", "new_string": "b"}}},
		"read_files": {"files": []hosttest.Args{{"path": "large.ipynb"}}},
		"read_skill": {"name": "s", "file": "a.txt"},
		"lsp":        {"action": "symbols", "path": "large.txt"},
	} {
		calling.Go(func() {
			if got := agent.Call(tool, arguments); got.Code != fault.Busy || !strings.Contains(got.Text, "again in 5 seconds") {
				t.Errorf("%s: got %s %.200q, want to be told when to retry", tool, got.Code, got.Text)
			}
		})
	}
	done := h.Approve(agent.Call("write_file", writeOf("small.txt", "a\n")).ID)
	_, err = h.Operator.Undo(done.ID)
	calling.Wait()
	hosttest.Check(t, err)
}

func TestPatchesThatWaitForMemoryHoldUpNoSmallOneAndCanBeCancelled(t *testing.T) {
	large := "one\ntwo\n" + strings.Repeat(strings.Repeat(". ", 511)+".\n", 3<<10)
	h := hosttest.Start(t, hosttest.Files{"a.txt": large})
	agent := h.Local()
	edit := func(old string) hosttest.Result {
		return agent.Call("edit_files", hosttest.Args{"edits": []hosttest.Args{{"path": "a.txt", "old_string": old, "new_string": "x"}}, "wait": 0})
	}
	first, _ := edit("one"), edit("two")
	b, err := h.Bridge()
	hosttest.Check(t, err)
	other := h.Memory().Claim(0)
	defer other.Close()
	hosttest.Check(t, other.Grow(t.Context(), 100<<20))
	h.Write("a.txt", large+"more\n")
	_, err = h.Operator.Pending() // which has both computed again
	hosttest.Check(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	if got, err := agent.CallContext(ctx, "write_file", writeOf("b.txt", "b\n")); got.Status != action.Pending {
		t.Errorf("a small patch: got %+v and %v, want it proposed", got, err)
	}
	view, err := b.Actions.Get(first.ID)
	hosttest.Check(t, err)
	_, err = b.Actions.Approve(first.ID, action.Decision{By: ledger.ByBridge, Digest: view.Digest})
	hosttest.Check(t, err)
	if got, err := h.Operator.Cancel(first.ID); got.Status != action.Cancelled {
		t.Errorf("got it %s and %v, want it cancelled", got.Status, err)
	}
}

func TestWaitingPatchesLeaveLessRoomForLargeWorkUntilTheyEnd(t *testing.T) {
	h := hosttest.Start(t, nil)
	agent, content := h.Local(), strings.Repeat(strings.Repeat(". ", 500)+"\n", 5000)
	reserve := func(want error) {
		t.Helper()
		claim := h.Memory().Claim(time.Minute)
		defer claim.Close()
		if got := claim.Grow(t.Context(), 190<<20); !errors.Is(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	agent.Call("write_file", writeOf("a.txt", content))
	reserve(nil)
	second := agent.Call("write_file", writeOf("b.txt", content))
	reserve(memory.ErrNoRoom)
	agent.Call("cancel_action", hosttest.Args{"id": second.ID})
	b, err := h.Bridge()
	hosttest.Check(t, err)
	for deadline := time.Now().Add(time.Minute); b.Edits.Kept() > 16<<20 && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	reserve(nil)
}
