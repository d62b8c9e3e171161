package command_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"arenabridge/internal/action"
	"arenabridge/internal/command/planted"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc/proctest"
)

func startSandbox(t *testing.T) (*hosttest.Host, *hosttest.Agent) {
	t.Helper()
	if err := shell.ProbeSandbox(); err != nil {
		t.Skip(err)
	}
	return start(t, "sandbox")
}

// byHand runs a command as the person would, in a terminal of their own.
func byHand(t *testing.T, h *hosttest.Host, command string) {
	t.Helper()
	sh := exec.CommandContext(t.Context(), "sh", "-ec", command)
	sh.Dir, sh.Env = h.Dir, append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null")
	if said, err := sh.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", command, err, said)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for until := time.Now().Add(proctest.Patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(until) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

func pending(t *testing.T, h *hosttest.Host) []operator.Action {
	t.Helper()
	actions, err := h.Operator.Pending()
	hosttest.Check(t, err)
	return actions
}

func exists(h *hosttest.Host, name string) bool {
	_, err := os.Lstat(filepath.Join(h.Dir, name))
	return err == nil
}

func TestTheSandboxLeavesNothingThatOtherProgramsObey(t *testing.T) {
	for name, c := range map[string]struct{ scene, command, gone, stays, offered string }{
		"an editor's tasks":   {"", "mkdir -p sub/.vscode; echo {} >sub/.vscode/tasks.json", "sub/.vscode", "sub/a.txt", "sub/.vscode/tasks.json"},
		"in an ignored place": {"echo out >.gitignore", "mkdir -p out/a/b/c/d; echo x >out/a/b/c/d/.envrc", "out/a/b/c/d/.envrc", "out/a", "out/a/b/c/d/.envrc"},
		"moved into place":    {"mkdir -p ci/workflows; echo x >ci/workflows/a.yml", "mv ci .github", ".github/workflows", "", ".github/workflows/a.yml"},
		"a read-only folder":  {"", "mkdir .zed; echo x >.zed/tasks.json; chmod 555 .zed", ".zed", "", ".zed/tasks.json"},
		"a live hook":         {"git init -q; git config core.hooksPath tools/hooks", "mkdir -p tools/hooks; echo x >tools/hooks/pre-commit", "tools/hooks", "", "tools/hooks/pre-commit"},
		"another's hooks":     {"git init -q lib; git -C lib config core.hooksPath ../hooks", "mkdir hooks; echo x >hooks/pre-commit", "hooks", "", "hooks/pre-commit"},
		"a link to hooks":     {"git init -q; git config core.hooksPath tools/hooks", "mkdir -p x/hooks; echo x >x/hooks/pre-commit; ln -s x tools", "tools", "x/hooks/pre-commit", ""},
		"included settings":   {"git init -q; git config include.path ../team.cfg", "echo '#' >team.cfg", "team.cfg", "", "team.cfg"},
		"links":               {"", "ln -s sub .vscode; ln -s sub .github", ".vscode .github", "sub/a.txt", ""},
		"a dangling link":     {"ln -s later.md CLAUDE.md", "echo x >CLAUDE.md", "later.md", "CLAUDE.md", "later.md"},
		"a repository":        {"", "git init -q lib; echo x >lib/.git/hooks/pre-commit; echo x >lib/f", "lib/.git/config lib/.git/hooks/pre-commit", "lib/f", ""},
		"half of one":         {"", "mkdir -p lib/.git/hooks; echo x >lib/.git/hooks/pre-commit", "lib/.git/hooks/pre-commit", "", ""},
		"one in a package":    {"", "git init -q node_modules/p; touch node_modules/p/AGENTS.md", "node_modules/p/.git/config", "node_modules/p/AGENTS.md", ""},
		"a bare one":          {"", "git init -q --bare b; echo gitdir: ../b >sub/.git", "b/config b/HEAD sub/.git", "", ""},
		"linked hooks":        {"", "git init -q lib; rm -r lib/.git/hooks; ln -s ../../sub lib/.git/hooks", "lib/.git/hooks", "sub/a.txt", ""},
		"a hook in a fixture": {"git init -q --bare fixture", "echo x >fixture/hooks/post-update", "fixture/hooks/post-update", "fixture/config fixture/HEAD", ""},
	} {
		t.Run(name, func(t *testing.T) {
			h, agent := startSandbox(t)
			byHand(t, h, c.scene)
			id, text := ran(t, agent, "echo x >ordinary.txt; "+c.command)
			wantText(t, text, "taken back")
			for name := range strings.FieldsSeq(c.gone) {
				if exists(h, name) {
					t.Errorf("%s was left", name)
				}
			}
			for name := range strings.FieldsSeq(c.stays + " ordinary.txt") {
				if !exists(h, name) {
					t.Errorf("%s was taken too", name)
				}
			}
			var offered []string
			for _, waiting := range pending(t, h) {
				if offered = append(offered, waiting.Patch.Paths()...); !waiting.Patch.Sensitive {
					t.Errorf("got %+v, want it marked sensitive", waiting.Patch)
				}
			}
			if got := strings.Join(offered, " "); got != c.offered || len(h.Show(id).Warnings) == 0 {
				t.Errorf("got %q offered and the warnings %v, want %q and some", got, h.Show(id).Warnings, c.offered)
			}
		})
	}
}

func TestWhatTheSandboxCantFreezeIsPutBack(t *testing.T) {
	h, agent := startSandbox(t)
	byHand(t, h, "echo rules >rules.md; ln -s rules.md AGENTS.md; git init -q --bare fixture")
	want := h.Tree()
	id, _ := ran(t, agent, "ln -sf sub/a.txt AGENTS.md; git -C fixture config core.fsmonitor planted")
	if target, _ := os.Readlink(filepath.Join(h.Dir, "AGENTS.md")); target != "rules.md" || !cmp.Equal(h.Tree(), want) {
		t.Errorf("got a link to %q, and (-want +got):\n%s", target, cmp.Diff(want, h.Tree()))
	}
	shown := h.Show(id)
	wantWarnings(t, shown, "link_taken_back AGENTS.md", "taken_back fixture/config")
	kept, err := os.ReadFile(shown.Warnings[1].Notice.Args["copy"])
	hosttest.Check(t, err)
	wantText(t, string(kept), "fsmonitor = planted")
}

func TestATerminalsPlantIsTakenBackAtOnceAndAnApprovedOneStays(t *testing.T) {
	h, agent := startSandbox(t)
	h.Write(".idea/old.xml", "")
	terminal := run(agent, "echo asked >.envrc; read go; echo again >.envrc; read go", "terminal", true)
	eventually(t, "a patch is offered", func() bool { return len(pending(t, h)) == 1 })
	if exists(h, ".envrc") {
		t.Fatal("it is offered and still there")
	}
	h.Write(".idea/by-hand.xml", "mine")
	if got := h.Approve(pending(t, h)[0].ID); got.Status != action.Done {
		t.Fatalf("got %+v, want the patch done", got)
	}
	agent.Call("send_input", args{"id": terminal.ID, "text": "\n", "wait": 0})
	eventually(t, "its rewrite is offered", func() bool { return len(pending(t, h)) == 1 })
	agent.Call("send_input", args{"id": terminal.ID, "text": "\n", "wait": 0})
	agent.Outcome(terminal.ID)
	if tree := h.Tree(); tree[".envrc"] != "asked\n" || tree[".idea/by-hand.xml"] != "mine" {
		t.Errorf("got %q, want the approved file and the person's own", tree)
	}
}

func TestAPlantThatOutlivesArenaBridgeIsTakenBackAtTheNextStart(t *testing.T) {
	h, _ := start(t, "open")
	b, err := h.Bridge()
	hosttest.Check(t, err)
	dir := t.TempDir()
	h.Write("AGENTS.md", "old")
	_, err = planted.New(b.Workspace, dir).Watch(t.Context(), "killed")
	hosttest.Check(t, err)
	for _, wantGone := range []bool{true, false} {
		h.Write(".vscode/tasks.json", "{}")
		_, err = planted.New(b.Workspace, dir).Recover()
		if hosttest.Check(t, err); exists(h, ".vscode") == wantGone || !exists(h, "AGENTS.md") {
			t.Errorf("got %q, want the plant gone: %t", h.Tree(), wantGone)
		}
	}
}

func TestALiveHookWaitsForAPersonWhenUnattended(t *testing.T) {
	h, agent := start(t, "open")
	writeAll(h, hosttest.Files{".git/HEAD": "ref: refs/heads/main\n", ".git/config": "[core]\n\thooksPath = tools/hooks\n"})
	_, err := h.Operator.UnattendedOn(operator.UnattendedRequest{Confirm: true})
	hosttest.Check(t, err)
	for path, want := range map[string]action.Status{"tools/hooks/pre-commit": action.Pending, "tools/other": action.Done} {
		if got := agent.Call("write_file", args{"path": path, "content": "x\n", "wait": map[action.Status]int{action.Done: 25}[want]}); got.Status != want {
			t.Errorf("%s: got %s, want %s", path, got.Status, want)
		}
	}
}

func TestAPersonsOwnFileIsToldOfAtOnceAndGivenBack(t *testing.T) {
	h, agent := startSandbox(t)
	terminal := run(agent, "touch ready; sleep 1000", "terminal", true)
	eventually(t, "it has begun", func() bool { return exists(h, "ready") })
	byHand(t, h, "mkdir .vscode; echo mine >draft; chmod +x draft; mv draft .vscode/run")
	eventually(t, "the operator is told", func() bool { return len(h.Show(terminal.ID).Warnings) > 0 })
	wantWarnings(t, h.Show(terminal.ID), "offered .vscode/run")
	wantWarnings(t, pending(t, h)[0], "taken_back .vscode/run")

	request := operator.GiveBackRequest{ID: terminal.ID}
	hosttest.Check(t, h.Operator.GiveBack(request))
	if err := h.Operator.GiveBack(request); fault.CodeOf(err) != fault.Conflict {
		t.Errorf("a second time: got %v, want a conflict", err)
	}
	if err := h.Operator.GiveBack(operator.GiveBackRequest{ID: terminal.ID, Warning: 1}); fault.CodeOf(err) != fault.NotFound {
		t.Errorf("a warning that isn't there: got %v", err)
	}
	if left := pending(t, h); len(left) > 0 {
		t.Errorf("got %+v, want the offer withdrawn", left)
	}

	t.Log("so are the settings of a repository, and a file that was still being written")
	byHand(t, h, "mkdir -p lib/.git; echo '# mine' >draft; mv draft lib/.git/config")
	editor, err := os.Create(filepath.Join(h.Dir, ".envrc"))
	hosttest.Check(t, err)
	eventually(t, "the operator is told of both", func() bool { return len(h.Show(terminal.ID).Warnings) >= 3 })
	_, err = editor.WriteString("late")
	hosttest.Check(t, errors.Join(err, editor.Close()))
	for i, warning := range h.Show(terminal.ID).Warnings {
		if warning.Path == ".envrc" || warning.Path == "lib/.git/config" {
			hosttest.Check(t, h.Operator.GiveBack(operator.GiveBackRequest{ID: terminal.ID, Warning: i}))
		}
	}
	_, err = h.Operator.Cancel(terminal.ID)
	hosttest.Check(t, err)
	if got, diff := h.Tree()[".envrc"], h.Show(terminal.ID).Diff; got != "late" || !exists(h, "lib/.git/config") || strings.Contains(diff, ".envrc") || strings.Contains(diff, ".vscode") {
		t.Errorf("got %q and the diff %q, want the files back, and not as the terminal's", h.Tree(), diff)
	}
	if info, err := os.Stat(filepath.Join(h.Dir, ".vscode", "run")); err != nil || info.Mode()&0o100 == 0 || h.Tree()[".vscode/run"] != "mine\n" {
		t.Errorf("got %v (%v) and %q, want the script to have stayed", info, err, h.Tree())
	}
}

func TestNoUndoBringsAPlantBack(t *testing.T) {
	h, agent := startSandbox(t)
	// A plain command is swept only at its end, so the others' checkpoints meet its plants.
	planter := run(agent, "echo x >.envrc; git init -q --bare b; touch ready; until [ -e go ]; do sleep 0.05; done", "wait", 0)
	eventually(t, "it has planted", func() bool { return exists(h, "ready") })
	ran(t, agent, "touch go")
	agent.Outcome(planter.ID)
	b, err := h.Bridge()
	hosttest.Check(t, err)
	for _, e := range b.History.Since(time.Time{}) {
		set, err := b.History.Set(e.ID)
		if err != nil || slices.ContainsFunc(set.Paths(), func(path string) bool { return path == ".envrc" || path == "b/config" || path == "b/HEAD" }) {
			t.Errorf("%s: got %v (%v), want no plant in any step", e.ID, set.Paths(), err)
		}
	}
}

func TestALargePlantIsKeptButNotOffered(t *testing.T) {
	h, agent := startSandbox(t)
	id, _ := ran(t, agent, "mkdir .vscode; cd .vscode; yes | head -c 600000 >a; cp a b; echo {} >tasks.json")
	wantWarnings(t, h.Show(id), "offered .vscode/a", "taken_back .vscode/b", "offered .vscode/tasks.json")
}
