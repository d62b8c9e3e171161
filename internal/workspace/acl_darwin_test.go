package workspace_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"arenabridge/internal/workspace"
)

func TestAReplacementKeepsTheAccessList(t *testing.T) {
	const entry = "everyone deny execute"
	w := open(t, files{"old": "old"})
	must(t, exec.CommandContext(t.Context(), "/bin/chmod", "+a", entry, filepath.Join(w.Root(), "old")).Run())
	must(t, w.CreateSynced("draft", strings.NewReader("new"), workspace.Traits{Mode: 0o644, Like: "old"}))
	if got, err := exec.CommandContext(t.Context(), "/bin/ls", "-le", filepath.Join(w.Root(), "draft")).Output(); !strings.Contains(string(got), entry) {
		t.Errorf("got %q (%v), want %q", got, err, entry)
	}
}
