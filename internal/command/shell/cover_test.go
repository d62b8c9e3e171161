package shell

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc/proctest"
	"arenabridge/internal/workspace"
)

func TestSandboxFreezesWhatASensitiveLinkLeadsTo(t *testing.T) {
	needSandbox(t)
	b := newBench(t, map[string]string{"docs/keep": "", "text/rules.md": "", "skills/keep": "", ".claude/keep": "", "far": "", ".env": hidden})
	b.outside("ln -s docs .cursor; ln -s text/rules.md AGENTS.md; ln -s ../skills .claude/skills; ln -s ../far docs/near; ln -s .env .envrc; ln -s nowhere .zed")
	b.wantRefused("echo e >.cursor/mcp.json", "echo e >AGENTS.md", "mv text aside", "touch skills/new", "echo e >.cursor/near", "grep hidden .envrc")
	wantText(t, b.confined("touch text/other"), "Exit code 0")
}

func TestSandboxEndsACommandThatLosesACover(t *testing.T) {
	needSandbox(t)
	for _, name := range []string{"AGENTS.md", ".env"} {
		b := newBench(t, map[string]string{name: "old", "draft": "new"})
		ctx, cancel := context.WithTimeout(t.Context(), proctest.Patience)
		t.Cleanup(cancel)
		p := b.start(ctx, Request{Command: "cat .env; echo ready; read go", Sandbox: true, Terminal: true})
		awaitText(t, p, 0, "ready")
		if err := os.Rename(filepath.Join(b.root, "draft"), filepath.Join(b.root, name)); err != nil {
			t.Fatal(err)
		}
		summary := p.Result().Summary()
		wantText(t, summary, "Killed", "when an editor saves: "+name, "Run it again")
		wantNoText(t, summary, "as empty")
	}
}

func TestSandboxMasksSecretsInPackages(t *testing.T) {
	needSandbox(t)
	b := newBench(t, map[string]string{
		"node_modules/p/.env": hidden, "node_modules/p/.npmrc": hidden, "lib/site-packages/p/.aws/credentials": hidden,
		"lib/site-packages/certifi/cacert.pem": "authorities", "node_modules/q/AGENTS.md": "",
	})
	text := b.confined("cat node_modules/p/.env; grep -rh . . && rm -r node_modules/q")
	wantText(t, text, "authorities", `as empty: ["node_modules/p/.env"]`, "Exit code 0")
	wantNoText(t, text, hidden)
}

func TestSandboxNamesTheFolderWithTooManySecrets(t *testing.T) {
	needSandbox(t)
	files := map[string]string{".env": "", "test/a.key": ""}
	for i := range 410 {
		files[fmt.Sprintf("test/certs/%d/c.pem", i)] = ""
	}
	b := newBench(t, files)
	_, err := b.Start(t.Context(), Request{Command: "true", Sandbox: true})
	if fault.CodeOf(err) != fault.TooLarge {
		t.Fatalf("got %v", err)
	}
	wantText(t, err.Error(), "410 are in “test/certs”")
	for _, remedy := range []workspace.Policy{{Secret: []string{"test/certs"}}, {Exempt: []string{"test/certs/**"}}} {
		if err := b.config.Workspace.SetPolicy(remedy); err != nil {
			t.Fatal(err)
		}
		wantText(t, b.confined("true"), "Exit code 0")
	}
}
