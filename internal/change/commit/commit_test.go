package commit_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"arenabridge/internal/action"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/workspace/git/gittest"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

type (
	args  = hosttest.Args
	files = map[string]string
)

// A project is a repository with one commit, and an agent that may commit.
type project struct {
	*hosttest.Host
	t     *testing.T
	agent *hosttest.Agent
}

func start(t *testing.T, first files) project {
	t.Helper()
	gittest.Isolate(t)
	h := hosttest.Start(t, nil)
	gittest.Commit(t, h.Dir, "first", first)
	return project{h, t, h.Pair("code")}
}

func (p project) write(changed files) { gittest.Write(p.t, p.Dir, changed) }

func (p project) git(arguments ...string) string { return gittest.Run(p.t, p.Dir, arguments...) }

func (p project) expectGit(want string, arguments ...string) {
	p.t.Helper()
	if got := p.git(arguments...); got != want {
		p.t.Errorf("git %q: got %q, want %q", arguments, got, want)
	}
}

func (p project) propose(paths ...string) string {
	p.t.Helper()
	asked := p.agent.Call("git", args{"action": "commit", "message": "second", "paths": paths, "wait": 0})
	if asked.Status != action.Pending {
		p.t.Fatalf("got %+v, want a pending commit", asked)
	}
	return asked.ID
}

// approve checks what the agent then hears.
func (p project) approve(id string, status action.Status, pieces ...string) {
	p.t.Helper()
	p.Approve(id)
	got := p.agent.Outcome(id)
	for _, piece := range append(pieces, "") {
		if got.Status != status || !strings.Contains(got.Text, piece) {
			p.t.Errorf("got %s: %s\nwant %s with %q", got.Status, got.Text, status, piece)
		}
	}
}

func TestACommitHoldsWhatWasShownAndNoMore(t *testing.T) {
	p := start(t, files{"a.txt": "old\n", "mine.txt": "old\n", "gone.txt": "x\n", "loose.txt": "old\n"})
	p.write(files{"mine.txt": "staged\n", "loose.txt": "unstaged\n"})
	p.git("add", "mine.txt")
	_, err := p.Operator.UnattendedOn(operator.UnattendedRequest{Confirm: true})
	hosttest.Check(t, err)
	p.agent.Call("apply_patch", args{"patch": "*** Begin Patch\n*** Update File: a.txt\n-old\n+new\n*** Delete File: gone.txt\n*** Add File: 新/b.txt\n+b\n*** End Patch"})
	id := p.propose()
	if shown := p.Show(id); !strings.Contains(shown.Diff, "-old\n+new\n") || len(shown.Diffs) != 3 || shown.Commit.Branch != "main" {
		t.Errorf("got %+v and\n%s\nwant three files on main", shown.Commit, shown.Diff)
	}
	p.write(files{"a.txt": "changed after it was shown\n"})
	_, err = p.Operator.Approve(operator.ApproveRequest{ID: id, Message: "--amend 修复\n\n# kept"})
	hosttest.Check(t, err)
	if got := p.agent.Outcome(id); got.Status != action.Done || !strings.Contains(got.Text, "--amend 修复") {
		t.Errorf("got %+v, want done with the operator's message", got)
	}
	p.expectGit("Operator: --amend 修复\n\n# kept\n\n\nM\ta.txt\nD\tgone.txt\nA\t新/b.txt\n", "-c", "core.quotePath=false", "show", "--name-status", "--format=%an: %B")
	p.expectGit("new\n", "show", "HEAD:a.txt")
	p.expectGit(" M a.txt\n M loose.txt\nM  mine.txt\n", "status", "--short")
	p.expectGit("", "fsck", "--no-dangling", "--no-progress")
}

func TestAFolderLeavesOutWhatIsSecretOrIgnored(t *testing.T) {
	p := start(t, files{".gitignore": "*.log\n", "twice": "1\n"})
	p.git("config", "core.autocrlf", "true")
	p.write(files{"twice": "2\n"})
	p.git("add", "twice")
	p.write(files{"src/a.txt": "a\r\n", "src/.env": "A=1\n", "src/x.log": "", "twice": "3\n"})
	id := p.propose(".")
	if got := p.Show(id).Warnings; len(got) != 2 || got[0].Path != "src/.env" || got[1].Path != "twice" {
		t.Errorf("got %+v, want warnings about src/.env and twice", got)
	}
	p.approve(id, action.Done)
	p.expectGit("src/a.txt\ntwice\n", "show", "--name-only", "--format=")
	p.expectGit("a\n", "show", "HEAD:src/a.txt")
}

func TestWhatCannotBeCommittedIsRefusedAtOnce(t *testing.T) {
	p := start(t, files{"same": "", "a": ""})
	p.write(files{"a": "new", ".env": ""})
	for want, call := range map[string]args{
		"needs a message":      {"paths": []string{"a"}},
		"changed no files":     {"message": "m"},
		"nothing to commit":    {"message": "m", "paths": []string{"same"}},
		"protected as a":       {"message": "m", "paths": []string{".env"}},
		"outside the":          {"message": "m", "paths": []string{"../a"}},
		"neither ref nor stag": {"message": "m", "staged": true},
	} {
		call["action"] = "commit"
		if got := p.agent.Call("git", call); !got.IsError || !strings.Contains(got.Text, want) {
			t.Errorf("%v: got %q, want %q", call, got.Text, want)
		}
	}
	call := args{"action": "commit", "message": "m", "paths": []string{"a"}, "wait": 0}
	if got := p.Pair("plan").Call("git", call); got.Code != fault.Forbidden {
		t.Errorf("at the plan tier: got %+v, want forbidden", got)
	}
	p.write(files{".git/MERGE_HEAD": p.git("rev-parse", "HEAD")})
	if got := p.agent.Call("git", call); !strings.Contains(got.Text, "middle of a merge") {
		t.Errorf("got %q, want a refusal during a merge", got.Text)
	}
}

func TestHooksAreNamedRunAndHeard(t *testing.T) {
	p := start(t, files{"a": "", "b": ""})
	p.git("config", "core.hooksPath", ".husky")
	p.write(files{"a": "new\n", "b": "unseen\n", ".husky/pre-commit": "#!/bin/sh\ngit diff --cached --name-only; echo lint says no >&2; exit 3\n", ".husky/pre-push": "#!/bin/sh\n"})
	id := p.propose("a")
	if got := p.Show(id).Commit.Programs.Hooks; len(got) != 1 || got[0].Runs != ".husky/pre-commit" {
		t.Errorf("got the hooks %+v, want pre-commit alone", got)
	}
	p.approve(id, action.Failed, "a\nlint says no", "pre-commit hook failed with exit status 3")

	p.write(files{".husky/pre-commit": "#!/bin/sh\ngit add b\n"})
	p.approve(p.propose("a"), action.Conflict, "A hook changed the files")

	p.write(files{".husky/pre-commit": "#!/bin/sh\n"})
	id = p.propose("a")
	p.write(files{".husky/pre-commit": "#!/bin/sh\ntouch planted\n"})
	p.approve(id, action.Conflict, "hooks or filters")
	p.expectGit("first\n", "log", "--format=%s")
	p.expectGit(" M a\n M b\n?? .husky/\n", "status", "--short")

	p.write(files{".husky/commit-msg": "#!/bin/sh\nprintf '\\nTicket: 7\\n' >>\"$1\"\n", ".husky/post-commit": "#!/bin/sh\ngit log -1 --format='after %s'; exit 1\n"})
	p.approve(p.propose("a"), action.Done, "after second", "Ticket: 7")
	p.expectGit("second\n\nTicket: 7\n\n", "log", "-1", "--format=%B")
}

func TestAFilterRunsOnlyOnceApproved(t *testing.T) {
	p := start(t, files{".gitattributes": "*.up filter=upper\n"})
	p.git("config", "filter.upper.clean", "tr a-z A-Z")
	p.write(files{"a.up": "quiet\n"})
	id := p.propose("a.up")
	if shown := p.Show(id); !strings.Contains(shown.Diff, "+quiet") || len(shown.Commit.Programs.Filters) != 1 {
		t.Errorf("got %+v and %q, want the file as it is, and its filter", shown.Commit, shown.Diff)
	}
	p.approve(id, action.Done)
	p.expectGit("QUIET\n", "show", "HEAD:a.up")
}

func TestOtherCommitsMatterOnlyIfTheyTouchTheFiles(t *testing.T) {
	p := start(t, files{"a": "", "b": "", "c": ""})
	p.write(files{"a": "1", "b": "1", "c": "1"})
	a, b, c := p.propose("a"), p.propose("b"), p.propose("c")
	p.write(files{"b": "by hand"})
	p.git("commit", "-qm", "by hand", "b")
	p.write(files{"a": "staged since"})
	p.git("add", "a")
	p.approve(a, action.Done)
	p.approve(b, action.Conflict, "has changed since")
	p.git("checkout", "-qb", "elsewhere")
	p.approve(c, action.Conflict, "has changed since")
	p.expectGit("second\nby hand\nfirst\n", "log", "--format=%s")
	p.expectGit("M  a\n M c\n", "status", "--short")
}

func TestTheOperatorMakesAFirstCommitInPartOfARepository(t *testing.T) {
	gittest.Isolate(t)
	h := hosttest.Start(t, hosttest.Files{"a": "a\n"})
	p := project{Host: h, t: t}
	hosttest.Check(t, os.Mkdir(filepath.Join(h.Dir, "part"), 0o750))
	p.write(files{"part/b": "b\n"})
	p.git("init", "-q")
	hosttest.Check(t, h.Operator.OpenWorkspace(filepath.Join(h.Dir, "part")))
	proposed, err := h.Operator.ProposeCommit(operator.CommitRequest{Paths: []string{"."}})
	hosttest.Check(t, err)
	if _, err := h.Operator.Approve(operator.ApproveRequest{ID: proposed.ID}); fault.CodeOf(err) != fault.Invalid {
		t.Errorf("with no message: got %v, want a refusal", err)
	}
	_, err = h.Operator.Approve(operator.ApproveRequest{ID: proposed.ID, Message: "mine"})
	hosttest.Check(t, err)
	p.expectGit("mine\n\npart/b\n", "show", "--name-only", "--format=%s")
	if got := h.Events(ledger.ActionProposed); len(got) != 1 || got[0].Actor != ledger.Operator {
		t.Errorf("got %+v, want one proposal by the operator", got)
	}

	p.write(files{"part/b": "again\n"})
	proposed, err = h.Operator.ProposeCommit(operator.CommitRequest{Paths: []string{"b"}})
	hosttest.Check(t, err)
	hosttest.Check(t, h.Operator.Stop())
	if got := h.Show(proposed.ID).Status; got != action.Cancelled {
		t.Errorf("after Stop everything: got %s, want cancelled", got)
	}
}

func TestChangesOffersOnlyWhatIsLeftToCommit(t *testing.T) {
	p := start(t, files{".gitignore": "*.log\n"})
	for _, path := range []string{"a", "d/b", "x.log"} {
		p.Approve(p.agent.Call("write_file", args{"path": path, "content": "x\n", "wait": 0}).ID)
	}
	for _, step := range []struct{ commit, left string }{{"", "a d/b"}, {"a", "d/b"}, {"d/b", ""}} {
		if step.commit != "" {
			p.approve(p.propose(step.commit), action.Done)
		}
		net, err := p.Operator.Changes("")
		if got := strings.Join(net.Commit, " "); got != step.left || net.Committed != (got == "") || len(net.Files) != 3 {
			t.Errorf("after %q: got %q of %v, committed %t (%v), want %q", step.commit, got, net.Files, net.Committed, err, step.left)
		}
	}
}

func TestAHardLinkToASecretIsLeftOut(t *testing.T) {
	p := start(t, files{".gitignore": ".env\n"})
	p.write(files{".env": "A=1\n", "a.txt": "a\n"})
	if err := os.Link(filepath.Join(p.Dir, ".env"), filepath.Join(p.Dir, "notes.txt")); err != nil {
		t.Skip("this disk has no hard links:", err)
	}
	p.approve(p.propose("."), action.Done)
	p.expectGit("a.txt\n", "show", "--name-only", "--format=")
}
