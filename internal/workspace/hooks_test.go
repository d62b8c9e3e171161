package workspace_test

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"arenabridge/internal/workspace"
)

func TestWhatGitObeys(t *testing.T) {
	for name, c := range map[string]struct {
		files           map[string]string
		obeyed, ignored string
		gitDir          string
	}{
		"a plain setting":    {map[string]string{"p/.git/config": "[core]\n\thooksPath = tools/hooks\n"}, "tools/hooks/pre-commit", "tools/hooks2/x", ""},
		"as people type it":  {map[string]string{"p/.git/config": "\ufeff[Core] HooksPath=\"./my hooks/\" ; ours\r\n"}, "My Hooks/x", "my", ""},
		"a comment":          {map[string]string{"p/.git/config": "[core]\n#hooksPath = old\nhooksPath = new\n"}, "new/x", "old/x", ""},
		"the top folder":     {map[string]string{"p/.git/config": "[core]\nhooksPath = .\n"}, "pre-push", "main.go", ""},
		"an included file":   {map[string]string{"p/.git/config": "[include]\npath = ../team.cfg\n"}, "team.cfg", "other.cfg", ""},
		"through an include": {map[string]string{"p/.git/config": "[include]\npath = ../t\n", "p/t": "[include]\npath=t\n[core]\nhookspath=h"}, "h/x", "x", ""},
		"the user's setting": {map[string]string{"p/.git/HEAD": "", "home/.gitconfig": "[core]\nhooksPath = h\n"}, "h/x", "x", ""},
		"a nested one":       {map[string]string{"p/lib/.git/config": "[core]\nhooksPath = h\n"}, "lib/h/x", "h/x", "p/lib/.git"},
		"one above":          {map[string]string{".git/config": "[core]\nhooksPath = p/h\n", "p/x": ""}, "h/x", "p/h/x", ".git"},
		"a worktree": {map[string]string{
			"p/.git": "gitdir: ../main/worktrees/p\n", "main/worktrees/p/commondir": "../..\n", "main/config": "[core]\nhooksPath = h\n",
		}, "h/x", "x", "main/worktrees/p"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(dir, "home", ".gitconfig"))
			c.files[cmp.Or(c.gitDir, "p/.git")+"/HEAD"] = "ref: refs/heads/main\n"
			for name, content := range c.files {
				name = filepath.Join(dir, name)
				if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			ws, err := workspace.Open(filepath.Join(dir, "p"), workspace.Policy{})
			if err != nil {
				t.Fatal(err)
			}
			defer ws.Close()
			if !ws.IsObeyedByGit(c.obeyed) || ws.IsObeyedByGit(c.ignored) {
				t.Errorf("got %q, want %s among them and %s not", ws.ObeyedByGit(filepath.Dir(c.obeyed)), c.obeyed, c.ignored)
			}
		})
	}
}
