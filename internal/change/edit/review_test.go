package edit_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/change/edit"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/tools"
)

func numbered(count int) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, "line %d.\n", n+1)
	}
	return text.String()
}

func wantWords(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}

func wantWarnings(t *testing.T, got operator.Action, want ...string) {
	t.Helper()
	var codes []string
	for _, warning := range got.Warnings {
		codes = append(codes, warning.Code)
	}
	if !slices.Equal(codes, want) {
		t.Errorf("got the warnings %q, want %q", codes, want)
	}
}

func TestAnySubsetOfHunksIsWrittenExactlyAndUndone(t *testing.T) {
	h := hosttest.Start(t, nil)
	agent := h.Local()
	random := rand.New(rand.NewPCG(18, 1))
	forms := []struct{ encoding, bom, word string }{
		{"", "", "汉é"}, {"", "\ufeff", "汉é"}, {"utf-16le", "\ufeff", "汉上"}, {"utf-16be", "\ufeff", "汉上"},
		{"gbk", "", "汉字"}, {"big5", "", "漢字"}, {"shift_jis", "", "表示"}, {"windows-1252", "", "é€"},
	}
	for _, form := range forms {
		for _, endings := range [][]string{{"\n"}, {"\r\n"}, {"\r"}, {"\n", "\r\n"}} {
			named, err := charset.Named(form.encoding)
			hosttest.Check(t, err)
			// The file is blocks of eight lines, and the last line of each may become a hunk.
			const blocks = 5
			var before, want strings.Builder
			var edits []args
			part := edit.Part{Only: change.Selection{}}
			for n := range blocks * 8 {
				line, ending := fmt.Sprintf("%s %d.", form.word, n), endings[random.IntN(len(endings))]
				last, written := n == blocks*8-1, line
				if last && random.IntN(2) == 0 {
					ending = ""
				}
				if hunk := n/8 + 1; n%8 == 7 {
					proposed := line + " changed"
					if !last {
						proposed = []string{proposed, proposed + "\nadded", ""}[random.IntN(3)]
					}
					edits = append(edits, args{"path": "f.txt", "old_string": line, "new_string": proposed})
					if random.IntN(2) == 0 || last && len(part.Only) == 0 {
						part.Only["f.txt"], written = append(part.Only["f.txt"], hunk), strings.ReplaceAll(proposed, "\n", ending)
					}
				}
				before.WriteString(line + ending)
				want.WriteString(written + ending)
			}
			encode := func(text string) string {
				encoded, err := named.NewEncoder().String(form.bom + text)
				hosttest.Check(t, err)
				return encoded
			}
			t.Logf("%+v, %q, hunks %v", form, endings, part.Only)
			h.Write("f.txt", encode(before.String()))
			proposed := agent.Call("edit_files", args{"edits": edits, "encoding": form.encoding, "wait": 0})
			if proposed.IsError {
				t.Fatal(proposed.Text)
			}
			approved, err := h.Operator.Approve(operator.ApproveRequest{ID: proposed.ID, Part: part})
			hosttest.Check(t, err)
			wantStatus(t, approved, action.Done)
			wantTree(t, h, files{"f.txt": encode(want.String())})
			_, err = h.Operator.Undo(proposed.ID)
			hosttest.Check(t, err)
			wantTree(t, h, files{"f.txt": encode(before.String())})
		}
	}
}

func TestTheAgentAndTheLedgerLearnWhoWroteWhat(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	h := hosttest.Start(t, files{"a.txt": crlf(numbered(30)), "b.txt": "b\n", "c.txt": "c"})
	agent := h.Local()
	id := replace(agent, "a.txt", "line 3.", "three\nmore", "a.txt", "line 20.", "twenty", "b.txt", "b", "B", "c.txt", "c", "C").ID
	proposed := h.Show(id)
	for name, part := range map[string]edit.Part{
		"a hunk too many":        {Only: change.Selection{"a.txt": {3}}},
		"another file":           {Only: change.Selection{"d.txt": nil}},
		"a mask typed in":        {Edits: []edit.HunkEdit{{Path: "b.txt", Hunk: 1, Text: "key = [secret:481516234200]\n"}}},
		"an edit left out":       {Only: change.Selection{"a.txt": {1}}, Edits: []edit.HunkEdit{{Path: "a.txt", Hunk: 2}}},
		"an edit that undoes it": {Only: change.Selection{"b.txt": nil}, Edits: []edit.HunkEdit{{Path: "b.txt", Hunk: 1, Text: "b\n"}}},
	} {
		if _, err := h.Operator.Approve(operator.ApproveRequest{ID: id, Part: part}); fault.CodeOf(err) != fault.Invalid {
			t.Errorf("%s: got %v, want it refused", name, err)
		}
	}
	approved, err := h.Operator.Approve(operator.ApproveRequest{
		ID: id, Note: "nearly", Comments: []action.Comment{{Path: `.\A.txt`, Line: 4, Text: "why more?"}, {Path: "b.txt", Line: 1, Removed: true, Text: "keep"}},
		Only: change.Selection{"a.txt": {2}, "./c.txt": nil},
		Edits: []edit.HunkEdit{
			{Path: "a.txt", Hunk: 2, Text: "line 17.\nline 18.\nline 19.\nXX\ntwenty\nline 21.\nline 22.\nline 23.\n"},
			{Path: "c.txt", Hunk: 1, Text: "C\nD\n"},
		},
	})
	hosttest.Check(t, err)
	wantTree(t, h, files{"a.txt": crlf(strings.Replace(numbered(30), "line 20.", "XX\ntwenty", 1)), "b.txt": "b\n", "c.txt": "C\nD"})

	told := agent.Outcome(id)
	if !told.Partial || told.Status != action.Done {
		t.Errorf("got %+v, want it done in part", told.Meta)
	}
	wantWords(t, told.Text, "Not written: a.txt, hunk 1", "Not written: b.txt", "+three", "Edited by the operator: a.txt", "\n+XX",
		tools.OperatorMark+" On "+id+": nearly", "> more\n"+tools.OperatorMark+" why more?", "line 1 of the old version:\n> b\n")
	amended := h.Events(ledger.ActionAmended)
	if len(amended) != 1 || amended[0].Actor != ledger.Operator || !slices.Equal(amended[0].Paths, []string{"a.txt", "c.txt"}) ||
		amended[0].Digest != approved.Digest || approved.Digest == proposed.Digest {
		t.Errorf("got the events %+v, want one by the operator with the digest %s", amended, approved.Digest)
	}
	if shown := h.Show(id); strings.Contains(shown.Diff, "three") || !strings.Contains(shown.Diff, "+XX") {
		t.Errorf("the record shows other lines than were written:\n%s", shown.Diff)
	}
}

func TestAnApprovalSurvivesAnEditElsewhere(t *testing.T) {
	thirty := strings.Replace(numbered(40), "line 30.", "thirty", 1)
	for tool, arguments := range map[string]args{
		"edit_files":  {"edits": []args{{"path": "a.txt", "old_string": "line 30.", "new_string": "thirty"}}},
		"write_file":  {"path": "a.txt", "content": thirty},
		"apply_patch": {"patch": "--- a/a.txt\n+++ b/a.txt\n@@ -30 +30 @@\n-line 30.\n+thirty\n"},
	} {
		t.Run(tool, func(t *testing.T) {
			h := hosttest.Start(t, files{"a.txt": numbered(40)})
			agent := h.Local()
			arguments["preview"] = true
			id := agent.Call(tool, arguments).ID
			h.Show(id)
			h.Write("a.txt", "first\n"+numbered(40))
			approved, err := h.Operator.Approve(operator.ApproveRequest{ID: id, Comments: []action.Comment{{Path: "a.txt", Line: 30, Text: "good"}}})
			hosttest.Check(t, err)
			wantStatus(t, approved, action.Approved)
			h.Write("a.txt", "first\n"+numbered(40)+"last\n")
			wantWords(t, agent.Call("apply_patch", args{"patch_id": id}).Text, "Applied", "line 31:\n> thirty")
			wantTree(t, h, files{"a.txt": "first\n" + thirty + "last\n"})
		})
	}
}

func TestOtherLinesAreNeverWrittenUnseen(t *testing.T) {
	near := strings.Replace(numbered(40), "line 29.", "mine", 1)
	for name, look := range map[string]func(*hosttest.Host, string){
		"show":    func(h *hosttest.Host, id string) { h.Show(id) },
		"pending": func(h *hosttest.Host, _ string) { _, _ = h.Operator.Pending() },
		"nothing": func(*hosttest.Host, string) {},
	} {
		t.Run("after "+name, func(t *testing.T) {
			h := hosttest.Start(t, files{"a.txt": numbered(40)})
			id := replace(h.Local(), "a.txt", "line 30.", "thirty").ID
			look(h, id)
			h.Write("a.txt", near)
			if _, err := h.Operator.Approve(operator.ApproveRequest{ID: id}); fault.CodeOf(err) != fault.Conflict {
				t.Errorf("got %v, want a conflict", err)
			}
			unattended(t, h)
			shown := h.Show(id)
			wantStatus(t, shown, action.Pending)
			wantWarnings(t, shown, "recomputed")
			wantStatus(t, h.Approve(id), action.Done)
			wantTree(t, h, files{"a.txt": strings.Replace(near, "line 30.", "thirty", 1)})
		})
	}
	t.Run("after pending and another patch", func(t *testing.T) {
		h := hosttest.Start(t, files{"a.txt": "one\ntwo\n"})
		first, second := replace(h.Local(), "a.txt", "one", "1"), replace(h.Local(), "a.txt", "two", "2")
		_, err := h.Operator.Pending()
		hosttest.Check(t, err)
		h.Approve(first.ID)
		if _, err := h.Operator.Approve(operator.ApproveRequest{ID: second.ID}); fault.CodeOf(err) != fault.Conflict {
			t.Errorf("got %v, want a conflict", err)
		}
	})
	t.Run("after its approval", func(t *testing.T) {
		h := hosttest.Start(t, files{"a.txt": numbered(40)})
		agent := h.Local()
		id := agent.Call("edit_files", args{"edits": []args{{"path": "a.txt", "old_string": "line 30.", "new_string": "thirty"}}, "preview": true}).ID
		h.Approve(id)
		h.Write("a.txt", near)
		askToApply(t, h, agent, id)
		wantStatus(t, h.Show(id), action.Pending)
		wantTree(t, h, files{"a.txt": near})
	})
	t.Run("after the other patch of a part", func(t *testing.T) {
		h := hosttest.Start(t, files{"a.txt": "one\ntwo\n", "b.txt": "b\n"})
		agent := h.Local()
		edits := []args{{"path": "a.txt", "old_string": "one", "new_string": "1"}, {"path": "b.txt", "old_string": "b", "new_string": "B"}}
		id := agent.Call("edit_files", args{"edits": edits, "preview": true}).ID
		_, err := h.Operator.Approve(operator.ApproveRequest{ID: id, Only: change.Selection{"a.txt": nil}})
		hosttest.Check(t, err)
		unattended(t, h)
		agent.Outcome(replace(agent, "a.txt", "two", "2").ID)
		askToApply(t, h, agent, id)
		wantTree(t, h, files{"a.txt": "one\n2\n", "b.txt": "b\n"})
	})
}

// askToApply turns the agent's key, and waits until the patch has ended or waits again.
func askToApply(t *testing.T, h *hosttest.Host, agent *hosttest.Agent, id string) {
	t.Helper()
	agent.Call("apply_patch", args{"patch_id": id, "wait": 0})
	b, err := h.Bridge()
	hosttest.Check(t, err)
	_, err = b.Actions.Wait(t.Context(), id, func(v action.View) bool { return v.Status != action.Running })
	hosttest.Check(t, err)
}

func TestAStalePatchFitsAgainWhenTheEditIsTakenBack(t *testing.T) {
	h := hosttest.Start(t, files{"a.txt": "one\n"})
	id := replace(h.Local(), "a.txt", "one", "1").ID
	h.Write("a.txt", "uno\n")
	if stale := h.Show(id).Patch.Stale; len(stale) != 1 {
		t.Errorf("got the stale files %q, want a.txt", stale)
	}
	h.Write("a.txt", "one\n")
	wantStatus(t, h.Approve(id), action.Done)
}

func TestAPatchFromAnotherBranchWaitsForAPerson(t *testing.T) {
	h := hosttest.Start(t, files{"a.txt": "old\n", ".git/HEAD": "ref: refs/heads/main\n", ".git/objects/keep": "", ".git/refs/keep": ""})
	agent := h.Local()
	unattended(t, h)
	id := agent.Call("edit_files", args{"edits": []args{{"path": "a.txt", "old_string": "old", "new_string": "new"}}, "preview": true}).ID
	h.Write(".git/HEAD", "ref: refs/heads/release\n")
	askToApply(t, h, agent, id)
	wantWords(t, agent.Call("wait_for", args{"id": id, "wait": 0}).Text, "Nothing is applied yet")
	shown := h.Show(id)
	wantStatus(t, shown, action.Pending)
	wantWarnings(t, shown, "branch_changed")
}

func TestASlipIsRefusedOrWaitsForAPerson(t *testing.T) {
	h := hosttest.Start(t, files{"a.py": numbered(6)})
	agent := h.Local()
	unattended(t, h)
	for code, got := range map[string]hosttest.Result{
		"placeholder":       replace(agent, "a.py", "line 3.", "# ... existing code ..."),
		"hidden_characters": replace(agent, "a.py", "line 3.", "a\u202eb"),
		"for_empty_file":    agent.Call("apply_patch", args{"patch": "--- a/a.py\n+++ b/a.py\n@@ -0,0 +1,3 @@\n+a\n+b\n+c\n", "wait": 0}),
	} {
		wantWords(t, got.Text, "Warning: ")
		shown := h.Show(got.ID)
		wantStatus(t, shown, action.Pending)
		wantWarnings(t, shown, code)
	}
	if got := replace(agent, "a.py", "line 1.", "==> a.py (lines 1-6) <==\nline 1."); got.Code != fault.Invalid {
		t.Errorf("got %+v, want it refused", got)
	}
	wantTree(t, h, files{"a.py": numbered(6)})
}

func TestALooseMatchKeepsALineInItsBlock(t *testing.T) {
	const before = "def f(a):\n    if a:\n        x = 1\n        y = 2\n"
	h := hosttest.Start(t, nil)
	agent := h.Local()
	unattended(t, h)
	for _, c := range []struct{ old, fresh, added string }{
		{"x = 1\ny = 2", "x = 1\nz = 3\ny = 2", "        z = 3\n"},
		{"x = 1\ny = 2", "x = 1\nif x:\n    z = 3\ny = 2", "        if x:\n            z = 3\n"},
		{"x = 1\ny = 2", "x = 1\n        z = 3\ny = 2", ""},
		{"if a:\nx = 1\ny = 2", "if a:\nx = 1\nz = 3\ny = 2", ""},
		{"  x = 1\n  y = 2", "  x = 1\nz = 3\n  y = 2", ""},
	} {
		h.Write("a.py", before)
		got := replace(agent, "a.py", c.old, c.fresh)
		if c.added == "" {
			wantWords(t, got.Text, "not clear which block")
		} else {
			agent.Outcome(got.ID)
		}
		wantTree(t, h, files{"a.py": strings.Replace(before, "        y", c.added+"        y", 1)})
	}
}

// The planning is far more work than the test waits for, so it ends in time only if nothing waits for that.
func TestPlanningHoldsUpNoControlAndEndsWithItsGrant(t *testing.T) {
	h := hosttest.Start(t, files{"a.txt": "a\n", "b.txt": "b\n", "big.csv": numbered(20_000)})
	agent, clumsy := h.Local(), h.Pair("plan")
	done, waiting := h.Approve(replace(agent, "a.txt", "a", "A").ID), replace(agent, "b.txt", "b", "B")
	var edits []args
	for n := range 20 {
		edits = append(edits, args{"path": "big.csv", "old_string": fmt.Sprintf("line  %d.", n+1), "new_string": "x"})
	}
	var calls sync.WaitGroup
	answers := make(chan hosttest.Result, 24)
	for n := range cap(answers) {
		calls.Go(func() {
			answer, _ := clumsy.CallContext(t.Context(), "edit_files", args{"edits": edits, "summary": fmt.Sprint(n)})
			answers <- answer
		})
	}
	<-answers // the others are under way by now
	_, err := h.Operator.Pending()
	hosttest.Check(t, err)
	_, err = h.Operator.Deny(operator.DenyRequest{ID: waiting.ID})
	hosttest.Check(t, err)
	_, err = h.Operator.Undo(done.ID)
	hosttest.Check(t, err)
	hosttest.Check(t, h.Operator.RevokeAll())
	calls.Wait()
	close(answers)
	abandoned := 0
	for answer := range answers {
		if answer.Code == fault.Unavailable {
			abandoned++
		}
	}
	if abandoned < cap(answers)/2 {
		t.Errorf("%d of %d plans ended with their grant, want most", abandoned, cap(answers))
	}
}

func TestAnEditInPlaceNeverWritesASpelledOutByte(t *testing.T) {
	const comment = " // \xd6\xd0\xce\xc4\n" // in GBK
	h := hosttest.Start(t, files{"a.c": "int a = 1;\nint b = 1;" + comment})
	id := replace(h.Local(), "a.c", "a = 1", "a = 2").ID
	shown := h.Show(id).Diffs[0].Texts.After
	approve := func(old, fresh string) error {
		_, err := h.Operator.Approve(operator.ApproveRequest{ID: id, Edits: []edit.HunkEdit{{Path: "a.c", Hunk: 1, Text: strings.Replace(shown, old, fresh, 1)}}})
		return err
	}
	if err := approve("b = 1", "b = 3"); err == nil || fault.From(err).Key != "patch.spelled_out" {
		t.Fatalf("got %v and %q, want the edit refused", err, h.Tree())
	}
	hosttest.Check(t, approve("a = 2", "a = 3"))
	wantTree(t, h, files{"a.c": "int a = 3;\nint b = 1;" + comment})
}
