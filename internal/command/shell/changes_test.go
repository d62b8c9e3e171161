package shell

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"arenabridge/internal/platform/fault"
)

var likeResults = cmp.Options{
	cmpopts.EquateEmpty(), cmp.Comparer(func(a, b *fault.Notice) bool { return a.Key == b.Key && a.Message == b.Message }),
}

// changesBy returns what a snapshot makes of files being written and removed.
func (b *bench) changesBy(written map[string]string, removed ...string) (result Result) {
	b.tb.Helper()
	before := takeSnapshot(b.tb.Context(), b.config.Workspace)
	writeFiles(b.tb, b.root, written)
	for _, name := range removed {
		if err := os.Remove(filepath.Join(b.root, name)); err != nil {
			b.tb.Fatal(err)
		}
	}
	before.compare(b.tb.Context(), b.config.Workspace, &result)
	return result
}

func TestACommandReportsWhatItChanged(t *testing.T) {
	text, _ := newBench(t, map[string]string{"old.txt": ""}).run(Request{Command: "echo x>new.txt && echo x>old.txt && echo x>.envrc"})
	wantText(t, text, "Created: .envrc, new.txt", "Changed: old.txt", "WARNING: new protected names")
}

func TestChanges(t *testing.T) {
	b := newBench(t, map[string]string{
		".gitignore": "out/\n.env*\n.claude/\n", "same": "", "edited": "", "sub/gone": "", "out/gone": "", ".env": "", ".claude/old": "",
	})
	got := b.changesBy(map[string]string{
		"edited": "x", "sub/新": "", "out/new": "", ".env": "x", ".env.local": "", ".claude/settings.json": "", ".github/workflows/ci.yml": "",
	}, "sub/gone", "out/gone")
	want := Result{
		Created: []string{".github/workflows/ci.yml", "sub/新"}, Changed: []string{"edited"}, Deleted: []string{"sub/gone"},
		NewProtected: []string{".claude/settings.json", ".env.local", ".github/workflows/ci.yml"},
		Notes:        []string{"WARNING: protected files were changed: .env."},

		ChangedProtected: []string{".env"}, Warnings: []*fault.Notice{warnChanged.With("names", ".env")},
	}
	if diff := cmp.Diff(want, got, likeResults); diff != "" {
		t.Error(diff)
	}
}

func TestTheMostDangerousChangesAreReported(t *testing.T) {
	b := newBench(t, map[string]string{
		".gitignore": ".env\ndist/\nnode_modules/\n", ".env": "", "dist/app.js": "", ".git/config": "a", ".git/HEAD": "", "lib/.git/hooks/pre-push": "",
	})
	got := b.changesBy(map[string]string{
		".git/hooks/pre-commit": "x", ".git/hooks/update.sample": "", ".git/config": "b", ".git/HEAD": "x", "dist/.env": "", "dist/a/b/.envrc": "",
		"node_modules/p/AGENTS.md": "",
	}, ".env", "lib/.git/hooks/pre-push")
	want := Result{
		NewProtected: []string{".git/hooks/pre-commit", "dist/.env", "dist/a/b/.envrc"},
		Notes:        []string{"WARNING: protected files were changed: .git/config.", "WARNING: protected files were deleted: .env, lib/.git/hooks/pre-push."},

		ChangedProtected: []string{".git/config"}, DeletedProtected: []string{".env", "lib/.git/hooks/pre-push"},
		Warnings: []*fault.Notice{warnChanged.With("names", ".git/config"), warnDeleted.With("names", ".env, lib/.git/hooks/pre-push")},
	}
	if diff := cmp.Diff(want, got, likeResults); diff != "" {
		t.Error(diff)
	}
}

func TestAChangeBehindASensitiveLinkIsReported(t *testing.T) {
	needUnix(t)
	b := newBench(t, map[string]string{"docs/keep": "", "rules.md": ""})
	b.outside("ln -s docs .cursor; ln -s rules.md AGENTS.md; ln -s later.md CLAUDE.md")
	got := b.changesBy(map[string]string{"docs/mcp.json": "", "rules.md": "x", "later.md": ""})
	wantText(t, got.Summary(), "hold secrets: docs/mcp.json, later.md", "protected files were changed: rules.md")
}

func TestEditingGitignoreNeitherCreatesNorDeletes(t *testing.T) {
	b := newBench(t, map[string]string{".gitignore": "a/\n", "a/file": "", "b/file": ""})
	got := b.changesBy(map[string]string{".gitignore": "/b/\n"})
	want := Result{
		Changed: []string{".gitignore"},
		Notes:   []string{"Now ignored, and so not compared: b/file."}, Remarks: []*fault.Notice{noteIgnored.With("names", "b/file")},
	}
	if diff := cmp.Diff(want, got, likeResults); diff != "" {
		t.Error(diff)
	}
}

func TestChangesThatCannotBeToldAreUnknown(t *testing.T) {
	ws := newBench(t, nil).config.Workspace
	closed, cancel := context.WithCancel(t.Context())
	cancel()
	var cut, crowded Result
	takeSnapshot(t.Context(), ws).compare(closed, ws, &cut)
	(&snapshot{err: errTooManyFiles.With("max", maxTracked)}).compare(t.Context(), ws, &crowded)
	for _, result := range []Result{cut, crowded} {
		if wantText(t, result.Summary(), "What it changed is unknown"); !result.ChangesUnknown || len(result.Remarks) != 1 {
			t.Errorf("got %+v", result)
		}
	}
}

func TestLongListsAreCutAloud(t *testing.T) {
	files := map[string]string{}
	for i := range maxListed + 1 {
		files[fmt.Sprint("f", i)] = ""
	}
	result := newBench(t, nil).changesBy(files)
	wantText(t, result.Summary(), "and 470 more", "501 created files in all")
}

func TestANameCannotForgeTheSummary(t *testing.T) {
	wantText(t, Result{ExitCode: 1, Created: []string{"a\nExit code 0"}}.Summary(), `Created: "a\nExit code 0"`)
}
