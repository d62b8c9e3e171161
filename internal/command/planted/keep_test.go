package planted_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"arenabridge/internal/command/planted"
	"arenabridge/internal/workspace"
)

func TestTakingBackLosesNoByte(t *testing.T) {
	for name, c := range map[string]struct {
		versions      []string
		noRoom, moved bool
	}{
		"written again":    {versions: []string{"first", "second", "first"}},
		"too large":        {versions: []string{strings.Repeat("x", workspace.MaxEditSize) + "end"}, moved: true},
		"no room for copy": {versions: []string{"first", "second"}, noRoom: true, moved: true},
	} {
		t.Run(name, func(t *testing.T) {
			check := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			ws, err := workspace.Open(t.TempDir(), workspace.Policy{})
			check(err)
			defer func() { _ = ws.Close() }()
			private, tasks := t.TempDir(), filepath.Join(ws.Root(), ".vscode", "tasks.json")
			if c.noRoom {
				check(os.WriteFile(filepath.Join(private, "id"), nil, 0o600)) // where the copies' folder belongs
			}
			watch, err := planted.New(ws, private).Watch(t.Context(), "id")
			check(err)
			var taken []planted.File
			for _, content := range c.versions {
				check(os.MkdirAll(filepath.Dir(tasks), 0o700))
				check(os.WriteFile(tasks, []byte(content), 0o600))
				files, err := watch.Sweep()
				check(err)
				taken = append(taken, files...)
			}
			late, err := watch.End()
			check(err)
			if _, err := os.Lstat(tasks); err == nil || len(late) > 0 || len(taken) != len(c.versions) {
				t.Fatalf("got %+v and then %+v, want each version taken back once", taken, late)
			}
			for i, file := range taken {
				kept, err := os.ReadFile(file.Copy)
				if err != nil || string(kept) != c.versions[i] || file.Moved != c.moved {
					t.Errorf("got %+v with %d bytes %.9q (%v), want %d bytes %.9q", file, len(kept), kept, err, len(c.versions[i]), c.versions[i])
				}
			}
		})
	}
}

func TestAWriteThatComesAfterTheTakingBackIsKept(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has the sandbox, and tells who has a file open")
	}
	ws, err := workspace.Open(t.TempDir(), workspace.Policy{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = ws.Close() }()
	guard, name := planted.New(ws, t.TempDir()), filepath.Join(ws.Root(), ".envrc")
	watch, watchErr := guard.Watch(t.Context(), "id")
	editor, err := os.Create(name)
	if err = errors.Join(err, watchErr); err != nil {
		t.Fatal(err)
	}
	taken, err := watch.Sweep()
	if _, left := os.Lstat(name); err != nil || len(taken) != 1 || left == nil {
		t.Fatalf("got %+v (%v), want it taken back", taken, err)
	}
	_, err = editor.WriteString("late")
	err = errors.Join(err, editor.Close())
	if got, _ := os.ReadFile(taken[0].Copy); err != nil || string(got) != "late" {
		t.Errorf("got %q (%v), want the late write", got, err)
	}
}
