package skills

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestASkillIsInstalledUnderItsDeclaredName(t *testing.T) {
	long := "---\nname: long\ndescription: " + strings.Repeat("x", 1100) + "\n---\n"
	for _, c := range []struct {
		source, name, folder string
		warnings             int
	}{
		{filepath.Join(tree(t, "pdf-v2/SKILL.md", manifestOf("pdf")), "pdf-v2"), "pdf", "pdf", 0},
		{zipOf(t, "pdf-skill-main/SKILL.md", manifestOf("pdf"), "pdf-skill-main/templates/a/SKILL.md", manifestOf("a")), "pdf", "pdf", 0},
		{zipOf(t, "repo-main/README.md", "", "repo-main/AGENTS.md@", "README.md", "repo-main/.claude/skills/x/SKILL.md", manifestOf("pdf")), "pdf", "pdf", 0},
		{tree(t, "README.md", "", "repo-main/skills/x/SKILL.md", manifestOf("pdf")), "pdf", "pdf", 0},
		{zipOf(t, "\xbc\xbc\xc4\xdc/SKILL.md", manifestOf("pdf")), "pdf", "pdf", 0}, // as Explorer names a folder in GBK
		{zipOf(t, "hooks/SKILL.md", manifestOf("Hook Development")), "Hook Development", "hook-development", 1},
		{zipOf(t, "unnamed/SKILL.md", "---\ndescription: d\n---\n"), "unnamed", "unnamed", 1},
		{zipOf(t, "SKILL.md", long), "long", "long", 1},
	} {
		l := library(t)
		installed, err := l.Install(c.source, "", "", unrecorded)
		check(t, err)
		listed, err := l.Read(c.name)
		check(t, err)
		if got := filepath.Base(listed.Path); got != c.folder || len(installed.Warnings) != c.warnings || len(listed.Warnings) != c.warnings || slices.Contains(listed.Files, "README.md") {
			t.Errorf("%s: got the folder %s, %v, then %v, and %v; want %s with %d warnings", c.name, got, installed.Warnings, listed.Warnings, listed.Files, c.folder, c.warnings)
		}
		check(t, l.Remove(c.name, unrecorded))
	}
}

func TestOneOfSeveralSkillsIsChosen(t *testing.T) {
	files := []string{
		"kit-main/skills/a/SKILL.md", manifestOf("pdf"), "kit-main/skills/a/forms.md", "", "kit-main/skills/ab/SKILL.md", manifestOf("xlsx"),
		"kit-main/old/SKILL.md", manifestOf("xlsx"), "kit-main/broken/SKILL.md", "no front matter",
	}
	for _, source := range []string{zipOf(t, files...), tree(t, files...)} {
		l := library(t)
		for choice, want := range map[string]error{"": errSeveral, "xlsx": errSeveral, "docx": errNotOffered, "broken": errNoFrontMatter} {
			if _, err := l.Install(source, choice, "", unrecorded); !errors.Is(err, want) {
				t.Errorf("%q: got %v, want %v", choice, err, want)
			}
		}
		const want = "broken, kit-main/old, pdf, kit-main/skills/ab"
		if _, err := l.Inspect(source, ""); !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want it to list %s", err, want)
		}
		for _, choice := range []string{"PDF", "kit-main/old"} {
			_, err := l.Install(source, choice, "", unrecorded)
			check(t, err)
		}
		if got, _ := l.Read("pdf"); !slices.Equal(got.Files, []string{"SKILL.md", "forms.md"}) || len(l.Scan().Skills) != 2 {
			t.Errorf("got the files %v among %v, want pdf's own two", got.Files, l.Scan().Skills)
		}
	}
}
