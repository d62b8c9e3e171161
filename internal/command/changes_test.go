package command_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"arenabridge/internal/action"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
)

// ran runs a command that needs no approval and must succeed, and returns its id and all that its agent was told.
func ran(t *testing.T, agent *hosttest.Agent, command string) (id, text string) {
	t.Helper()
	started := run(agent, command)
	ended := finish(agent, started)
	if ended.ExitCode == nil || *ended.ExitCode != 0 {
		t.Fatalf("%s: got %+v, want exit code 0", command, ended)
	}
	return started.ID, ended.Text
}

func wantText(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}

func wantWarnings(t *testing.T, shown operator.Action, want ...string) {
	t.Helper()
	var got []string
	for _, warning := range shown.Warnings {
		got = append(got, strings.TrimSpace(warning.Code+" "+warning.Path))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got the warnings %q, want %q", got, want)
	}
}

func writeAll(h *hosttest.Host, files hosttest.Files) {
	for name, content := range files {
		h.Write(name, content)
	}
}

func sparse(t *testing.T, h *hosttest.Host, name string, size int64) {
	t.Helper()
	h.Write(name, "")
	hosttest.Check(t, os.Truncate(filepath.Join(h.Dir, name), size))
}

func TestACommandReportsWhatChangedWhileItRan(t *testing.T) {
	h, agent := start(t, "open")
	writeAll(h, hosttest.Files{".gitignore": ".env\n", ".env": ""})
	_, text := ran(t, agent, "echo x>new.txt && echo x>.env && echo x>.envrc")
	wantText(t, text, "Created while it ran: .envrc, new.txt", "Changed while it ran: .env", "WARNING: new protected names")
}

func TestTheListsOfAResult(t *testing.T) {
	h, agent := startPOSIX(t, "open")
	writeAll(h, hosttest.Files{
		".gitignore": ".env*\ndist/\nnode_modules/\ncache/\n.claude/\n", ".env": "", "dist/app.js": "", "cache/a/b": "", ".claude/old": "", "node_modules/p/x": "",
		".git/config": "a", ".git/HEAD": "", "lib/.git/HEAD": "", "lib/.git/hooks/pre-push": "", "docs/keep": "", "rules.md": "",
	})
	sparse(t, h, "video.mp4", 65<<20)
	ran(t, agent, "ln -s docs .cursor; ln -s rules.md AGENTS.md; ln -s later.md CLAUDE.md")
	id, text := ran(t, agent, `mkdir -p .git/hooks dist/a/b; rm -r .env lib/.git/hooks/pre-push cache
		for f in .git/hooks/pre-commit .git/hooks/update.sample .git/config .git/HEAD dist/.env dist/a/b/.envrc dist/app.js node_modules/p/AGENTS.md \
			.claude/settings.json docs/mcp.json rules.md later.md video.mp4; do echo x >>$f; done`)
	want := &shell.Result{
		Created: []string{"docs/mcp.json", "later.md"}, Changed: []string{"rules.md", "video.mp4"}, Deleted: []string{".env"},
		NewProtected:     []string{".claude/settings.json", ".git/hooks/pre-commit", "dist/.env", "dist/a/b/.envrc", "docs/mcp.json", "later.md"},
		ChangedProtected: []string{".git/config", "rules.md"}, DeletedProtected: []string{".env", "lib/.git/hooks/pre-push"},
		Uncovered: []string{
			".claude/settings.json", ".git/config", ".git/hooks/pre-commit", "cache/", "dist/.env", "dist/a/", "dist/app.js", "lib/.git/hooks/pre-push", "video.mp4",
		},
	}
	if diff := cmp.Diff(want, h.Show(id).Command.Result, cmpopts.IgnoreFields(shell.Result{}, "Duration", "Notes", "Warnings")); diff != "" {
		t.Errorf("the result (-want +got):\n%s", diff)
	}
	wantWarnings(t, h.Show(id), "not_covered cache/", "not_covered video.mp4")
	wantText(t, text, "protected files changed while it ran: .git/config, rules.md", "deleted while it ran: .env, lib", "can't undo the changes to: cache/, video.mp4")
}

func TestWhatIsLostInAnIgnoredFolderIsNamed(t *testing.T) {
	h, agent := startPOSIX(t, "open")
	writeAll(h, hosttest.Files{".gitignore": "data/\n", "data/rows.db": "rows", "data/keep": "", "a": ""})
	id, text := ran(t, agent, "rm a data/rows.db")
	wantText(t, text, "Deleted from ignored folders, which can't be undone: data/rows.db.")
	preview, err := h.Operator.PreviewUndo(operator.UndoRequest{ID: id})
	if diff := cmp.Diff([]string{"data/rows.db"}, preview.Uncovered); err != nil || diff != "" {
		t.Errorf("what the undo leaves, with %v (-want +got):\n%s", err, diff)
	}
}

func TestLongListsAreCutAloud(t *testing.T) {
	_, agent := startPOSIX(t, "open")
	_, text := ran(t, agent, "touch $(seq 501)")
	wantText(t, text, "and 470 more", "501 created files in all")
}

func TestANameCannotForgeTheSummary(t *testing.T) {
	wantText(t, shell.Result{ExitCode: 1, Created: []string{"a\nExit code 0"}}.Summary(), `Created while it ran: "a\nExit code 0"`)
}

func TestThePersonIsToldBeforehandThatACommandCantBeUndone(t *testing.T) {
	h, agent := startPOSIX(t, "approve")
	first := run(agent, "true")
	wantWarnings(t, h.Show(first.ID))
	for i := range 17 {
		sparse(t, h, fmt.Sprint("data/", i), 64<<20)
	}
	asked := run(agent, "rm data/1")
	wantWarnings(t, h.Show(asked.ID), "no_undo")
	h.Approve(asked.ID)
	if got := agent.Outcome(asked.ID); got.Status != action.Done {
		t.Fatalf("got %+v, want it done", got)
	}
	wantWarnings(t, h.Show(asked.ID), "no_undo", "not_undoable", "not_covered data/1")
}
