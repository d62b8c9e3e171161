package workspace_test

import (
	"path/filepath"
	"strings"
	"testing"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

func classifies(t *testing.T, w *workspace.Workspace, want map[workspace.Class][]string) {
	t.Helper()
	for class, names := range want {
		for _, name := range names {
			if got := w.Classify(name); got != class {
				t.Errorf("Classify(%q) = %q, want %q", name, got, class)
			}
		}
	}
}

func TestBuiltInNames(t *testing.T) {
	classifies(t, open(t, nil), map[workspace.Class][]string{
		workspace.Secret: {
			".git", "lib/.GIT/hooks/x", ".env", "api/.Env.Local", ".env.example.bak", ".ssh/config", ".aws/x", ".npmrc", ".netrc",
			".git-credentials", "id_rsa", "id_ed25519_work", "id_rsa.bak", "a.key", "a.PEM", "a.p12", "a.pfx", ".vscode/a.pem",
			".env.", ".git ./config", ".env::$DATA", ".git::$INDEX_ALLOCATION/config", "a.pem:s", "10:30.pem", ".g\u200cit/config", "a.\u212Aey", ".\u017Fsh/x",
		},
		workspace.Sensitive: {
			".vscode/tasks.json", ".idea", ".github/workflows/ci.yml", "web/.GitHub/Workflows", ".husky/pre-push", ".envrc",
			".mcp.json", ".claude/settings.json", ".cursor/rules/a", "AGENTS.md", "pkg/claude.md", "AGENTS.md.",
		},
		workspace.Ordinary: {
			".", "main.go", ".gitignore", ".github/CODEOWNERS", "workflows/a.yml", ".env.example", ".env.local.sample", ".env.template",
			"environment", "id_rsa.pub", "id_generator.go", "key.go", "monkey", "说明.md",
		},
	})
}

func TestOperatorsPolicy(t *testing.T) {
	w := open(t, files{"tools/state/": ""})
	must(t, w.SetPolicy(workspace.Policy{
		Secret:         []string{"*.SQLite", `config\prod\`, "./top.txt", "café"},
		Sensitive:      []string{"Makefile", "scripts/**/*.sh"},
		Exempt:         []string{"test.pem", "config", ".vscode/extensions.json", "testdata/**", "tools/**"},
		SecretPaths:    []string{filepath.Join(w.Root(), "tools", "state"), filepath.Join(w.Root(), "bin", "bridge"), t.TempDir()},
		SensitivePaths: []string{filepath.Join(w.Root(), "skills")},
	}))
	classifies(t, w, map[workspace.Class][]string{
		workspace.Secret:    {"a/b.sqlite", "config/prod/db.yml", "top.txt", "CAFE\u0301", ".git/config", "tools/State/ledger.db", "bin/bridge"},
		workspace.Sensitive: {"sub/makefile", "scripts/a/b.sh", ".vscode/tasks.json", "skills/a/SKILL.md"},
		workspace.Ordinary:  {"sub/top.txt", "sub/config/prod", "a/test.pem", ".vscode/extensions.json", "testdata/a/b.key", "tools/stateless"},
	})

	must(t, w.SetPolicy(workspace.Policy{SensitivePaths: []string{filepath.Dir(w.Root())}}))
	classifies(t, w, map[workspace.Class][]string{workspace.Sensitive: {"a/b.sqlite"}, workspace.Secret: {"a/test.pem"}})
}

func TestBadPatternChangesNothing(t *testing.T) {
	w := open(t, nil)
	must(t, workspace.CheckPattern("secrets/{a,b}/*.json"))
	for _, pattern := range []string{"", " ", "[a", "{a", "../x", strings.Repeat("{a,b}", 20)} {
		refused(t, workspace.CheckPattern(pattern), fault.Invalid, "pattern")
		refused(t, w.SetPolicy(workspace.Policy{Exempt: []string{".env", pattern}}), fault.Invalid, "pattern")
	}
	classifies(t, w, map[workspace.Class][]string{workspace.Secret: {".env"}})
}
