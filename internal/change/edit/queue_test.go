package edit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"arenabridge/internal/action"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/platform/settings"
)

type (
	args  = hosttest.Args
	files = hosttest.Files
)

func TestMain(m *testing.M) { hosttest.Main(m) }

// replace proposes edits, given as path, old and new in turn.
func replace(agent *hosttest.Agent, triples ...string) hosttest.Result {
	var edits []args
	for edit := range slices.Chunk(triples, 3) {
		edits = append(edits, args{"path": edit[0], "old_string": edit[1], "new_string": edit[2]})
	}
	return agent.Call("edit_files", args{"edits": edits, "wait": 0})
}

func wantTree(t *testing.T, h *hosttest.Host, want files) {
	t.Helper()
	if diff := cmp.Diff(want, h.Tree()); diff != "" {
		t.Errorf("the workspace (-want +got):\n%s", diff)
	}
}

func wantStatus(t *testing.T, got operator.Action, want action.Status) {
	t.Helper()
	if got.Status != want {
		t.Errorf("it is %s (%v), want %s", got.Status, got.Error, want)
	}
}

func unattended(t *testing.T, h *hosttest.Host) {
	t.Helper()
	_, err := h.Operator.UnattendedOn(operator.UnattendedRequest{Confirm: true})
	hosttest.Check(t, err)
}

func TestTheOperatorSeesTheRealDiffAndTheAgentHearsTheDecision(t *testing.T) {
	h := hosttest.Start(t, files{"a.txt": "one\r\ntwo\r\n"})
	agent := h.Pair("code")
	proposed := agent.Call("write_file", args{"path": "a.txt", "content": "one\n2\n", "summary": "only a comment", "wait": 0})
	if !strings.HasPrefix(proposed.Text, "Nothing is applied yet") || !strings.Contains(proposed.Text, "wait_for") {
		t.Errorf("got %+v", proposed)
	}
	shown := h.Show(proposed.ID)
	if !strings.Contains(shown.Diff, "\n one\r\n-two\r\n+2\r\n") || shown.Title != "a.txt" || shown.Diffs[0].Texts.After != "one\r\n2\r\n" {
		t.Errorf("shown as %q:\n%s", shown.Title, shown.Diff)
	}
	_, err := h.Operator.Deny(operator.DenyRequest{ID: proposed.ID, Reason: "spell it out"})
	hosttest.Check(t, err)
	if got := agent.Outcome(proposed.ID); got.Status != action.Denied || !got.IsError || !strings.Contains(got.Text, "spell it out") {
		t.Errorf("got %+v", got)
	}
	wantTree(t, h, files{"a.txt": "one\r\ntwo\r\n"})
}

func TestAnOverlappedPatchIsComputedAgainAndShownAnew(t *testing.T) {
	h := hosttest.Start(t, files{"a.txt": "one\ntwo\n"})
	agent := h.Local()
	first, second, rival := replace(agent, "a.txt", "one", "1"), replace(agent, "a.txt", "two", "2"), replace(agent, "a.txt", "one", "uno")
	h.Show(second.ID)
	h.Approve(first.ID)

	if _, err := h.Operator.Approve(operator.ApproveRequest{ID: second.ID}); fault.CodeOf(err) != fault.Conflict {
		t.Errorf("approving what was shown before: got %v", err)
	}
	if shown := h.Show(second.ID); shown.Revision != 1 || !strings.Contains(shown.Diff, "\n 1\n") {
		t.Errorf("revision %d:\n%s", shown.Revision, shown.Diff)
	}
	wantStatus(t, h.Approve(second.ID), action.Done)
	wantStatus(t, h.Show(rival.ID), action.Conflict)
	if lost := h.Show(rival.ID); lost.Error.Cause != nil || !strings.Contains(lost.Text, "was not found") {
		t.Errorf("the operator is told %+v and the agent %q, want the lines that miss for the agent alone", lost.Error, lost.Text)
	}
	wantTree(t, h, files{"a.txt": "1\n2\n"})
}

func TestAPersonsEditOfTheSameLineIsAnnouncedAndNeverOverwritten(t *testing.T) {
	h := hosttest.Start(t, files{"a.txt": "one\ntwo\n", "b.txt": "b\n"})
	agent := h.Local()
	first, both, lone := replace(agent, "a.txt", "one", "1"), replace(agent, "a.txt", "two", "2", "b.txt", "b", "B"), replace(agent, "b.txt", "b", "β")
	for topics := range h.Changes.Watch(t.Context()) {
		if len(topics) == 0 {
			h.Write("b.txt", "mine\n")
		} else if slices.Contains(topics, notify.Actions) {
			break
		}
	}
	if stale := h.Show(lone.ID).Patch.Stale; !slices.Equal(stale, []string{"b.txt"}) {
		t.Errorf("stale: %v", stale)
	}
	wantStatus(t, h.Approve(lone.ID), action.Conflict)
	wantStatus(t, h.Approve(first.ID), action.Done)
	wantStatus(t, h.Approve(both.ID), action.Conflict)
	wantTree(t, h, files{"a.txt": "1\ntwo\n", "b.txt": "mine\n"})
}

func TestWritingAFileWholeConflictsIfItChangedSinceThatGrantReadIt(t *testing.T) {
	h := hosttest.Start(t, files{"a.txt": "v1\n"})
	agent, other := h.Pair("code"), h.Pair("code")
	read := args{"files": []args{{"path": "a.txt"}}}
	write := func(agent *hosttest.Agent, content string) hosttest.Result {
		return agent.Call("write_file", args{"path": "./a.txt", "content": content, "wait": 0})
	}
	agent.Call("read_files", read)
	h.Approve(write(agent, "v2\n").ID)
	wantStatus(t, h.Approve(write(agent, "v3\n").ID), action.Done) // its own patch is no surprise

	h.Write("a.txt", "v3\nmine\n")
	h.Approve(replace(agent, "a.txt", "v3", "v4").ID) // which doesn't show it the rest
	if got := write(agent, "v5\n"); got.Code != fault.Conflict {
		t.Errorf("got %+v", got)
	}
	agent.Call("read_files", read)
	for _, got := range []hosttest.Result{write(agent, "v5\n"), write(other, "v5\n")} {
		if got.Status != action.Pending {
			t.Errorf("got %+v", got)
		}
	}
}

func TestConcurrentUnattendedEditsAllLand(t *testing.T) {
	var before, after strings.Builder
	for n := range 20 {
		fmt.Fprintf(&before, "item-%02d\n", n)
		fmt.Fprintf(&after, "done-%02d\n", n)
	}
	h := hosttest.Start(t, files{"list.txt": before.String()})
	agent := h.Pair("code")
	unattended(t, h)
	var editors sync.WaitGroup
	for n := range 20 {
		editors.Go(func() {
			if got := agent.Outcome(replace(agent, "list.txt", fmt.Sprintf("item-%02d", n), fmt.Sprintf("done-%02d", n)).ID); got.Status != action.Done {
				t.Errorf("edit %d: %+v", n, got)
			}
		})
	}
	editors.Wait()
	wantTree(t, h, files{"list.txt": after.String()})
}

func TestUnattendedModeNeverCoversSensitiveFilesOrLaterGrants(t *testing.T) {
	h := hosttest.Start(t, files{"AGENTS.md": "rules\n", "a.txt": "a\n"})
	agent := h.Pair("code")
	unattended(t, h)
	move := func(from, to string) hosttest.Result {
		return agent.Call("apply_patch", args{"patch": fmt.Sprintf("diff --git a/%s b/%s\nrename from %[1]s\nrename to %[2]s\n", from, to), "wait": 0})
	}
	for name, got := range map[string]hosttest.Result{
		"an edit":       replace(agent, "a.txt", "a", "b", "AGENTS.md", "rules", "none"),
		"a move away":   move("AGENTS.md", "notes.md"),
		"a move there":  move("a.txt", ".VSCode/tasks.json"),
		"a later grant": replace(h.Pair("code"), "a.txt", "a", "b"),
	} {
		if got.Status != action.Pending {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestLinksAreNeverASurprise(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Wine's os.Symlink creates nothing, and Windows needs a privilege for it")
	}
	h := hosttest.Start(t, files{"real.txt": "a\n", "twin.txt": "t\n"})
	hosttest.Check(t, os.Symlink("real.txt", filepath.Join(h.Dir, "CLAUDE.md")))
	hosttest.Check(t, os.Link(filepath.Join(h.Dir, "twin.txt"), filepath.Join(h.Dir, "other.txt")))
	agent := h.Local()
	if got := replace(agent, "CLAUDE.md", "a", "b"); !strings.Contains(got.Text, "the change goes to real.txt") || !h.Show(got.ID).Patch.Sensitive {
		t.Errorf("an edit through a link: %+v", got)
	}
	if got := agent.Call("apply_patch", args{"patch": "*** Begin Patch\n*** Delete File: CLAUDE.md\n*** End Patch"}); got.Code != fault.Invalid {
		t.Errorf("deleting a link: %+v", got)
	}
	if got := replace(agent, "twin.txt", "t", "T"); !strings.Contains(got.Text, "splits a hard link") {
		t.Errorf("a hard link: %+v", got)
	}
}

func TestAPlanGrantOnlyPreviewsAndPagesALongDiff(t *testing.T) {
	h := hosttest.Start(t, nil)
	agent := h.Pair("plan")
	got := agent.Call("write_file", args{"path": "a.txt", "content": strings.Repeat("汉字汉字\n", 6000) + "last\n"})
	if got.Status != action.Previewed || !*got.Truncated || len(got.Text) > 64<<10 {
		t.Fatalf("got %+v with %d bytes", got.Meta, len(got.Text))
	}
	var offset int
	_, err := fmt.Sscanf(got.Text[strings.LastIndex(got.Text, "offset"):], "offset %d", &offset)
	hosttest.Check(t, err)
	if rest := agent.Call("wait_for", args{"id": got.ID, "offset": offset}); *rest.Truncated || !strings.HasSuffix(rest.Text, "+last\n") {
		t.Errorf("the rest: %+v", rest.Meta)
	}
	_, err = h.Operator.Approve(operator.ApproveRequest{ID: got.ID})
	if applied := agent.Call("apply_patch", args{"patch_id": got.ID}); fault.CodeOf(err) != fault.Forbidden || applied.Code != fault.Forbidden {
		t.Errorf("approving: %v; applying: %+v", err, applied)
	}
	wantTree(t, h, files{})
}

func TestSendingAPatchAgain(t *testing.T) {
	h := hosttest.Start(t, files{"a.txt": "one\n"})
	agent := h.Local()
	preview := agent.Call("edit_files", args{"edits": []args{{"path": "a.txt", "old_string": "one", "new_string": "1"}}, "preview": true})
	if again := replace(agent, "a.txt", "one", "1"); again.ID != preview.ID || !h.Show(again.ID).Asked {
		t.Errorf("after a preview: %+v", again)
	}
	h.Write("a.txt", "one\nmine\n")
	wantStatus(t, h.Approve(replace(agent, "a.txt", "one", "1").ID), action.Done)
	wantStatus(t, h.Show(preview.ID), action.Conflict)
}

func TestAFileThatAGrantMadeCountsAsRead(t *testing.T) {
	h := hosttest.Start(t, nil)
	agent := h.Local()
	h.Approve(agent.Call("write_file", args{"path": "a.txt", "content": "v1\n", "wait": 0}).ID)
	h.Write("a.txt", "v1\nmine\n")
	if got := agent.Call("write_file", args{"path": "a.txt", "content": "v2\n", "wait": 0}); got.Code != fault.Conflict {
		t.Errorf("got %+v", got)
	}
}

func TestAFileMarkedSensitiveAfterTheProposalStillWaits(t *testing.T) {
	h := hosttest.Start(t, files{"deploy.sh": "a\n"})
	proposed := replace(h.Local(), "deploy.sh", "a", "b")
	h.ChangeSettings(func(s *settings.Settings) { s.Protected.Sensitive = []string{"deploy.sh"} })
	unattended(t, h)
	wantStatus(t, h.Show(proposed.ID), action.Pending)
}

func TestWhatCouldNotBeWrittenOrHeldIsRefusedBeforeAnyoneIsAsked(t *testing.T) {
	h := hosttest.Start(t, files{"locked.txt": "a\n", "big.txt": "a\n" + strings.Repeat("x", 12<<20)})
	hosttest.Check(t, os.Chmod(filepath.Join(h.Dir, "locked.txt"), 0o444))
	agent := h.Local()
	if got := replace(agent, "locked.txt", "a", "b"); got.Code != fault.Forbidden || !strings.Contains(got.Text, "read-only") {
		t.Errorf("got %+v", got)
	}
	for n, want := range []fault.Code{"", "", fault.Busy} {
		if got := replace(agent, "big.txt", "a", fmt.Sprint(n)); got.Code != want {
			t.Errorf("patch %d: %+v", n, got.Meta)
		}
	}
}
