package workspace_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

func resolves(t *testing.T, w *workspace.Workspace, want files) {
	t.Helper()
	for name, resolved := range want {
		if got, err := w.Resolve(name); got != resolved || err != nil {
			t.Errorf("Resolve(%q) = %q, %v; want %q", name, got, err, resolved)
		}
	}
}

func TestSpellings(t *testing.T) {
	w := open(t, files{"src/a.go": ""})
	resolves(t, w, files{
		"": ".", "./": ".", w.Root(): ".", `.\src\a.go`: "src/a.go", "src//./a.go": "src/a.go", "gone/../src/": "src",
		filepath.Join(w.Root(), "src", "a.go"): "src/a.go", "src/新/b.go": "src/新/b.go", "console.go": "console.go", "notes~": "notes~",
	})
	if dir, err := w.Folder("src"); err != nil || dir != filepath.Join(w.Root(), "src") {
		t.Errorf("Folder gave %q, %v", dir, err)
	}
	_, err := w.Folder("src/a.go")
	refused(t, err, fault.Invalid, "not a folder")
}

func TestRefusedSpellings(t *testing.T) {
	w := open(t, files{".env": ""})
	for _, c := range []struct {
		code  fault.Code
		words string
		names []string
	}{
		{fault.Forbidden, "outside", []string{"..", `a\..\..\b`, "../project/a", "/a", w.Root() + "2/a", w.Root() + "/../a"}},
		{fault.Forbidden, "secret", []string{".env", ".ENV", ".env. ", ".env::$DATA", "new/.git/config", filepath.Join(w.Root(), ".env")}},
		{fault.Invalid, "device", []string{"nul", "a/CON.txt", "com1/a", "lpt¹", "aux .c", "CONOUT$"}},
		{fault.Invalid, "stream", []string{"a.txt:hidden"}},
		{fault.Invalid, "ends in", []string{"a.", "a /b", "..."}},
		{fault.Invalid, "8.3", []string{"SECRET~1/config", "secret~2.txt"}},
		{fault.Invalid, "character", []string{"a\x00b", "new/a\nb", "new/a\u202Etxt.sh"}},
		{fault.TooLarge, "4096", []string{strings.Repeat("a/", 3000)}},
	} {
		for _, name := range c.names {
			_, err := w.Resolve(name)
			refused(t, err, c.code, c.words)
		}
	}
}

func TestExistingNamesThatOnlyWindowsMinds(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("such files can't exist here")
	}
	resolves(t, open(t, files{"aux.c": "", "10:30.log": "", "a~1": ""}), files{"aux.c": "aux.c", "10:30.log": "10:30.log", "a~1": "a~1"})
}

func TestLinks(t *testing.T) {
	w := open(t, files{"src/a.go": "a", ".env": "", ".git/config": "", ".vscode/tasks.json": "", "plain.txt": "", "../outside.txt": ""})
	link(t, w.Root(), files{
		"alias.go": "src/a.go", "lib": "src", "src/up": "..", "absolute": filepath.Join(w.Root(), "src"), "round": "../project/src", "dangling": "src/new.go",
		"tasks": ".vscode/tasks.json", "AGENTS.md": "plain.txt", "loop": "loop",
		"env": ".env", "git": ".git", "a.pem": "plain.txt", "hop": "a.pem", "out": "..", "lost": "../new.txt",
	})
	resolves(t, w, files{"lib/up/lib/a.go": "src/a.go", "absolute/a.go": "src/a.go", "round/a.go": "src/a.go", "dangling": "src/new.go"})
	for name, want := range map[string]workspace.File{
		"alias.go":  {Path: "src/a.go", Link: true},
		"lib/a.go":  {Path: "src/a.go"},
		"tasks":     {Path: ".vscode/tasks.json", Link: true, Class: workspace.Sensitive},
		"AGENTS.md": {Path: "plain.txt", Link: true, Class: workspace.Sensitive},
	} {
		if got, err := w.Load(name); err != nil || got.Path != want.Path || got.Link != want.Link || got.Class != want.Class {
			t.Errorf("Load(%q) = %+v, %v", name, got, err)
		}
	}
	for name, words := range (files{"env": "secret", "git/config": "secret", "git/new": "secret", "a.pem": "secret", "hop": "secret", "out/outside.txt": "outside", "lost": "outside"}) {
		_, err := w.Load(name)
		refused(t, err, fault.Forbidden, words)
	}
	_, err := w.Load("loop")
	refused(t, err, fault.Invalid, "loop")
	for _, name := range []string{"alias.go", "git/config", "../outside.txt"} {
		if _, err := w.OpenFile(name); err == nil {
			t.Errorf("OpenFile(%q) went through", name)
		}
	}
}

func TestLoadCountsHardLinks(t *testing.T) {
	w := open(t, files{"a": "text"})
	must(t, os.Link(filepath.Join(w.Root(), "a"), filepath.Join(w.Root(), "b")))
	if file, err := w.Load("a"); err != nil || !file.Exists || file.Links != 2 || string(file.Data) != "text" {
		t.Errorf("got %+v, %v", file, err)
	}
	if file, err := w.Load("new/c"); err != nil || file.Exists || file.Path != "new/c" {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestNearMisses(t *testing.T) {
	w := open(t, files{"计划v3草稿.md": "", "报告（终）.txt": "", "src/Widget.tsx": "", "src/user_store.go": "", "deep/er/config.yaml": "", "server.pem": "", "docs/": ""})
	for name, want := range (files{
		"计划 v3 草稿.md": "计划v3草稿.md", "报告(终).txt": "报告（终）.txt", "src/Widget.ts": "src/Widget.tsx", "src/Widget": "src/Widget.tsx",
		"src/user-store.go": "src/user_store.go", "srcs/widgit.tsx": "src/Widget.tsx", "config.yaml": "deep/er/config.yaml",
		"project/src/Widget.tsx": "src/Widget.tsx",
	}) {
		_, err := w.Read(t.Context(), request{Path: name})
		refused(t, err, fault.NotFound, "Did you mean "+want+"?")
	}
	for _, name := range []string{"unrelated.c", "server.pen", "doc/absent.md"} {
		refused(t, w.Missing(name), fault.NotFound, "find_files")
	}
}

// Every file that must stay out of reach holds "private"; the rest "public".
func TestNoPathReachesOutsideOrASecret(t *testing.T) {
	dice, reached := rand.New(rand.NewPCG(9, 10)), 0
	names := []string{"..", ".", "a", "b", "f", "f", "l", "m", "project", "project2", ".git", ".GIT", ".git.", "GIT~1", ".env", ".env ", "k.pem"}
	draw := func(top string) string {
		name := []string{"", "", "", top + "/", top + "/project/"}[dice.IntN(5)] + names[dice.IntN(len(names))]
		for range dice.IntN(3) {
			name += "/" + names[dice.IntN(len(names))]
		}
		return name
	}
	for range 20 {
		w := open(t, files{
			"f": "public", "a/f": "public", "a/b/f": "public",
			"../f": "private", "../project2/f": "private", ".git/f": "private", "a/.git/f": "private", ".env": "private", "a/k.pem": "private",
		})
		top := filepath.Dir(w.Root())
		for _, name := range []string{"l", "m", "b", "a/l", "a/m", "a/b/l"} {
			_ = os.Symlink(draw(top), filepath.Join(w.Root(), name)) // where there are no links, the spellings are still tried
		}
		for range 500 {
			name := draw(top)
			if dice.IntN(4) == 0 {
				name = strings.ReplaceAll(name, "/", `\`)
			}
			file, err := w.Load(name)
			if err != nil {
				continue
			}
			if string(file.Data) == "private" || !filepath.IsLocal(file.Path) || w.Classify(file.Path) == workspace.Secret {
				t.Fatalf("%q reached %+v", name, file)
			}
			// What a write would touch, the system must spell just as we do.
			parent := filepath.Dir(filepath.Join(w.Root(), file.Path))
			if actual, err := filepath.EvalSymlinks(parent); err == nil && actual != parent {
				t.Fatalf("%q resolved to %q, which is in %q", name, file.Path, actual)
			}
			if file.Exists {
				reached++
			}
		}
	}
	if reached < 100 {
		t.Errorf("only %d paths reached a file", reached)
	}
}
