package workspace_test

import (
	"context"
	"path/filepath"
	"slices"
	"testing"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

func TestAPatternProtectsWhatItsAuthorMeant(t *testing.T) {
	w := open(t, nil)
	above, name := filepath.Split(w.Root())
	t.Setenv("HOME", above)
	t.Setenv("USERPROFILE", above)
	const plan, page = "private/plan.txt", "app/[id]/page.tsx"
	for pattern, file := range map[string]string{
		filepath.Join(w.Root(), "private"): plan, filepath.Join(above, "*", "private"): plan, filepath.Join(above, "**", "*.txt"): plan,
		"~/" + name + "/private/": plan, `%USERPROFILE%\` + name + `\private`: plan, `"` + filepath.Join(w.Root(), page) + `"`: page,
		`"private/plan.txt"`: plan, "'private'": plan, "“private”": plan, "/private": plan, "private//./plan.txt": plan, "*.txt # my notes": plan,
		"*.md, *.txt": plan, "*.md;*.txt": plan, "*.md，*.txt": plan, "*.md *.txt": plan, `"*.md", "*.txt"`: plan, "docs, private": plan, "*.txt,": plan,
		"*.{md,txt}": plan, "a, b.txt": "a, b.txt", "my notes.txt": "my notes.txt", "v1.2 final.txt": "v1.2 final.txt", "~$*.docx": "~$a.docx",
		filepath.Join(w.Root(), "Acme, Inc", "pay.txt"): "Acme, Inc/pay.txt", "~/" + name + "/甲、乙": "甲、乙/a", "app/[id]/a,b.ts": "app/[id]/a,b.ts",
		"draft # 2.txt": "draft # 2.txt", "docs/ private/": plan, "/docs /private": plan, "/my notes.txt": "my notes.txt",
		page: page, `app\[id]\page.tsx`: page, `app/\[id\]/*`: page, "app/[id]/*.{ts,tsx}": page, "[[...slug]]": "[[...slug]]/a", "{{name}}.txt": "{{name}}.txt",
	} {
		if err := w.SetPolicy(workspace.Policy{Secret: []string{pattern}}); err != nil {
			t.Errorf("%s: %v", pattern, err)
		} else if got, other := w.Classify(file), w.Classify("src/main.go"); got != workspace.Secret || other != workspace.Ordinary {
			t.Errorf("under %s, %s is %q and src/main.go is %q; want only the first secret", pattern, file, got, other)
		}
	}
	must(t, w.SetPolicy(workspace.Policy{Secret: []string{w.Root()}}))
	classifies(t, w, map[workspace.Class][]string{workspace.Secret: {"src/main.go"}})
	for _, pattern := range []string{"!keep.txt", `.*\.txt$`, "^private", "$PWD/private", `%CD%\private`, "~bob/x", "file:///x", `"private`, ".", "/"} {
		if err := workspace.CheckPattern(pattern); fault.CodeOf(err) != fault.Invalid {
			t.Errorf("CheckPattern(%q) = %v, want a refusal", pattern, err)
		}
	}
}

func TestTheCloserOfAProtectionAndAnExemptionWins(t *testing.T) {
	w := open(t, nil)
	const secret, ordinary = workspace.Secret, workspace.Ordinary
	for _, c := range []struct {
		secret, exempt, file string
		want                 workspace.Class
	}{
		{"certs/prod.pem", "*.pem", "certs/prod.pem", secret},
		{"certs/prod.pem", "*.pem", "certs/test.pem", ordinary},
		{"prod.pem", "certs/**", "certs/prod.pem", secret},
		{"**/prod.pem", "certs/*.pem", "certs/prod.pem", secret},
		{"certs/*.pem", "*.pem", "certs/prod.pem", secret},
		{"private", "**/*.markdown", "private/a.markdown", secret},
		{"private", "private/**", "private/a.md", secret},
		{"docs/private", "docs/**", "docs/private/a.md", secret},
		{"private", "private/*.md", "private/a.md", ordinary},
		{"private/**", "private/a.md", "private/a.md", ordinary},
		{"*.json", "testdata/**", "testdata/a.json", ordinary},
		{"*.json", "package.json", "package.json", ordinary},
		{"prod.pem", "testdata/prod.pem", "testdata/prod.pem", ordinary},
	} {
		must(t, w.SetPolicy(workspace.Policy{Secret: []string{c.secret}, Exempt: []string{c.exempt}}))
		if got := w.Classify(c.file); got != c.want {
			t.Errorf("with %s secret and %s exempt, %s is %q, want %q", c.secret, c.exempt, c.file, got, c.want)
		}
	}
	refused(t, workspace.CheckExemption(`"Certs\*.PEM"`, []string{"certs/*.pem"}), fault.Invalid, "both")
}

func TestCover(t *testing.T) {
	w := open(t, files{".gitignore": "build\n", "build/a.txt": "", "private/b.txt": "", "private/deep/c.md": "", "ok.txt": "", "a.pem": "", "main.go": ""})
	policy := workspace.Policy{Secret: []string{"*.txt", "private", "typo", "!bad"}, Sensitive: []string{"*.go"}, Exempt: []string{"ok.txt", "*.pem", "main.*"}}
	covered := w.Cover(t.Context(), policy)
	var got []int
	for _, pattern := range slices.Concat(covered.Secret, covered.Sensitive, covered.Exempt) {
		got = append(got, pattern.Files)
	}
	if want := []int{2, 2, 0, 0, 0, 1, 1, 1}; !slices.Equal(got, want) || covered.Secret[3].Error == nil || covered.Partial {
		t.Errorf("got the counts %v in %+v, want %v and the fourth refused", got, covered, want)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if !w.Cover(ended, policy).Partial {
		t.Error("a count that ran out of time is not called partial")
	}
}
