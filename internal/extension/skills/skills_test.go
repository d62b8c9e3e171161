package skills

import (
	"archive/zip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func manifestOf(name string) string {
	return "---\nname: " + name + "\ndescription: Does it.\n---\nBody.\n"
}

// tree writes files, given as name and content in turn, into a new folder.
func tree(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, pair[0])), 0o755))
		check(t, os.WriteFile(filepath.Join(dir, pair[0]), []byte(pair[1]), 0o755))
	}
	return dir
}

// zipOf is tree for a zip. A name that ends in @ is a link.
func zipOf(t *testing.T, files ...string) string {
	t.Helper()
	out, err := os.Create(filepath.Join(t.TempDir(), "download (1).zip"))
	check(t, err)
	archive := zip.NewWriter(out)
	for pair := range slices.Chunk(files, 2) {
		header := &zip.FileHeader{Name: pair[0], Method: zip.Deflate}
		if strings.HasSuffix(pair[0], "@") {
			header.SetMode(fs.ModeSymlink)
		}
		w, err := archive.CreateHeader(header)
		check(t, err)
		_, err = w.Write([]byte(pair[1]))
		check(t, err)
	}
	check(t, errors.Join(archive.Close(), out.Close()))
	return out.Name()
}

func symlink(t *testing.T, target, name string) {
	t.Helper()
	_ = os.Symlink(target, name)
	if _, err := os.Lstat(name); err != nil {
		t.Skip("links can't be made here")
	}
}

func library(t *testing.T, mounts ...string) *Library {
	return &Library{
		Dir: filepath.Join(t.TempDir(), "skills"), Mounts: func() []string { return mounts },
		Secret: func(_, name string) bool { return name == ".env" },
	}
}

func unrecorded(string) error { return nil }

func TestDescriptionsAsPeopleWriteThem(t *testing.T) {
	long := strings.Repeat("审", 1024)
	for given, want := range map[string]string{
		"Use when: asked":                 "Use when: asked",
		"Use when: asked\n  or told: so":  "Use when: asked or told: so",
		"before --- after":                "before --- after",
		"|\n  before\n  ---\n  after":     "before\n---\nafter",
		"[beta] \"quoted\" C:\\dir":       `[beta] "quoted" C:\dir`,
		"\"quoted: properly\"":            "quoted: properly",
		"\n  Use when: asked\n  and more": "Use when: asked and more",
		"\n  Use when: asked":             "Use when: asked",
		"Use for these:":                  "Use for these:",
		long:                              long,
	} {
		text := "---\nname: 代码-审查\ndescription: " + given + "\nlicense: MIT\n---\n\nBody\n---\nmore\n"
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), strings.Replace(text, "description: ", "description:\u00a0", 1)} {
			m, err := parse("代码-审查", []byte(saved))
			if err != nil || m.Description != want || m.body != "Body\n---\nmore" || m.Fields["license"] != "MIT" || len(m.Warnings) > 0 {
				t.Errorf("%.40q gave %.40q, body %q, %v, %v", given, m.Description, m.body, m.Warnings, err)
			}
		}
	}
}

func TestMountedSkillsLoadWithWarningsOrSayWhyNot(t *testing.T) {
	mount := tree(t,
		"a/SKILL.md", "---\nname: untidy\ndescription: d\nversion: 1.10\nmetadata:\n  x:\n    y: a: b\nallowed-tools: [Read, 'Bash(git add:*)']\n---\n",
		"group/deep/skill.md", manifestOf("deep"),
		"z/SKILL.md", manifestOf("deep"),
		"empty/SKILL.md", "---\nname: empty\n---\n",
		"gbk/SKILL.md", "---\nname: gbk\ndescription: \xc9\xf3\n---\n",
		"list/SKILL.md", "---\n- a\n---\n",
		"plain/SKILL.md", "# Only a title\n",
		"node_modules/x/SKILL.md", manifestOf("x"))
	catalog := library(t, mount, filepath.Join(mount, "gone")).Scan()
	var got []string
	for _, skill := range catalog.Skills {
		got = append(got, skill.Name)
		for _, warning := range skill.Warnings {
			got = append(got, warning.Key)
		}
	}
	for _, skipped := range catalog.Skipped {
		got = append(got, filepath.Base(skipped.Path)+" "+skipped.Error.Key)
	}
	want := []string{
		"deep", "untidy", "skills.metadata", "skills.tool_list", "skills.name_differs",
		"empty skills.no_description", "gbk skills.not_text", "list skills.yaml", "plain skills.no_front_matter", "z skills.shadowed", "gone skills.unreadable",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
	untidy := catalog.Skills[1]
	fields := map[string]any{"version": "1.10", "metadata": map[string]any{"x": map[string]any{"y": "a: b"}}}
	if diff := cmp.Diff(fields, untidy.Fields) + cmp.Diff([]string{"Read", "Bash(git add:*)"}, untidy.AllowedTools); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyListedFilesAreRead(t *testing.T) {
	mount := tree(t, "s/SKILL.md", manifestOf("s"), "s/docs/笔记.md", "notes", "s/.env", "KEY=1", "private/key.txt", "private")
	symlink(t, "../private/key.txt", filepath.Join(mount, "s/out.md"))
	symlink(t, "../private", filepath.Join(mount, "s/folder"))
	symlink(t, ".env", filepath.Join(mount, "s/in.md"))
	symlink(t, "s", filepath.Join(mount, "alias"))
	l := library(t, mount)
	content, err := l.Read("S")
	check(t, err)
	if !slices.Equal(content.Files, []string{"SKILL.md", "docs/笔记.md"}) || content.Withheld != 4 || content.Body != "Body." {
		t.Errorf("read %+v", content)
	}
	if text, err := l.ReadFile("s", `.\Docs\笔记.md`); text != "notes" {
		t.Errorf("read %q, %v", text, err)
	}
	for _, name := range []string{"out.md", "in.md", ".env", "folder/key.txt", "../private/key.txt", filepath.Join(mount, "private/key.txt"), "docs"} {
		if text, err := l.ReadFile("s", name); !errors.Is(err, errNoFile) {
			t.Errorf("%s gave %q, %v", name, text, err)
		}
	}
	if skipped := l.Scan().Skipped; len(skipped) != 1 || !errors.Is(skipped[0].Error, errLink) {
		t.Errorf("skipped %v", skipped)
	}
	if _, err := library(t).Install(filepath.Join(mount, "s"), "", "", unrecorded); !errors.Is(err, errLink) {
		t.Errorf("installing links gave %v", err)
	}
}

func TestInstallAndRemove(t *testing.T) {
	l := library(t, tree(t, "theirs/SKILL.md", manifestOf("theirs")))
	for name, source := range map[string]string{
		"审查":      filepath.Join(tree(t, "审查/SKILL.md", manifestOf("审查"), "审查/scripts/run.sh", "x", "审查/.git/HEAD", ""), "审查"),
		"wrapped": zipOf(t, "wrapped/", "", "wrapped/SKILL.md", manifestOf("wrapped"), `wrapped\scripts\run.sh`, "x", "__MACOSX/._wrapped", ""),
		"bare":    zipOf(t, "SKILL.md", manifestOf("bare"), "scripts/run.sh", "x"),
	} {
		_, err := l.Install(source, "", "", unrecorded)
		check(t, err)
		if content, err := l.Read(name); !slices.Equal(content.Files, []string{"SKILL.md", "scripts/run.sh"}) {
			t.Errorf("%s has %v, %v", name, content.Files, err)
		}
		if _, err := l.Install(source, "", "", unrecorded); !errors.Is(err, errShadowed) {
			t.Errorf("installing %s again gave %v", name, err)
		}
	}
	check(t, os.WriteFile(filepath.Join(l.Dir, "bare", "SKILL.md"), nil, 0o600))
	check(t, os.CopyFS(l.stagingName(), os.DirFS(tree(t, "SKILL.md", manifestOf("half")))))
	if got := l.Scan().Skills; len(got) != 3 {
		t.Errorf("a broken or staged skill is among %v", got)
	}
	check(t, errors.Join(l.Remove("审查", unrecorded), l.Remove("wrapped", unrecorded), l.Remove("bare", unrecorded)))
	if left, _ := os.ReadDir(l.Dir); len(left) > 0 {
		t.Errorf("left %v", left)
	}
	if err := errors.Join(l.Remove("theirs", unrecorded), l.Remove("..", unrecorded)); !errors.Is(err, errMounted) || !errors.Is(err, errNoSkill) {
		t.Errorf("removing gave %v", err)
	}
}

func TestARefusedInstallWritesNothing(t *testing.T) {
	l := library(t, tree(t, "theirs/SKILL.md", manifestOf("theirs")))
	with := func(name, content string) string { return zipOf(t, "s/SKILL.md", manifestOf("s"), name, content) }
	for source, want := range map[string]error{
		zipOf(t, "SKILL.md", manifestOf("../up")):                 errNameForm,
		zipOf(t, "SKILL.md", manifestOf(strings.Repeat("审", 65))): errTooLong,
		zipOf(t, "SKILL.md", manifestOf("theirs")):                errShadowed,
		with("s/../../out", ""):                                   errEscapes,
		with(`s\..\..\out`, ""):                                   errEscapes,
		with("/out", ""):                                          errEscapes,
		with("C:/out", ""):                                        errEscapes,
		with("s/link@", "../out"):                                 errLink,
		with("s/skill.MD", ""):                                    errTwice,
		with("s/\xc9\xf3.md", ""):                                 errZipName,
		with("s/big", strings.Repeat("0", maxBytes)):              errSkillSize,
		with("t/SKILL.md", manifestOf("t")):                       errSeveral,
		zipOf(t, "README.md", ""):                                 errNoManifest,
		filepath.Join(tree(t, "a.zip", "no zip"), "a.zip"):        errZip,
		filepath.Join(t.TempDir(), "missing"):                     errUnreadable,
	} {
		if _, err := l.Install(source, "", "", unrecorded); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	if _, err := os.Stat(l.Dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the skills folder was made: %v", err)
	}
}

func TestAHashInADescriptionIsKept(t *testing.T) {
	for _, c := range []struct {
		given, want string
		warnings    int
	}{
		{"Fixes issue #12 and more", "Fixes issue #12 and more", 1},
		{"Use when: it is\n  #1 or #2", "Use when: it is #1 or #2", 1},
		{"\n  Posts to #general", "Posts to #general", 1},
		{"For C# code", "For C# code", 0},
		{`"Issue #12" # a comment`, "Issue #12", 0},
		{"> # a comment\n  Issue #12", "Issue #12", 0},
	} {
		m, err := parse("s", []byte("---\nname: s # a comment\ndescription: "+c.given+"\n# a comment\n---\n"))
		if err != nil || m.Description != c.want || len(m.Warnings) != c.warnings {
			t.Errorf("%q gave %q, %v, %v", c.given, m.Description, m.Warnings, err)
		}
	}
}

func TestAChangeThatCannotBeRecordedIsNotMade(t *testing.T) {
	l, source, full := library(t), zipOf(t, "SKILL.md", manifestOf("s")), errors.New("the ledger is full")
	refuse := func(string) error { return full }
	_, err := l.Install(source, "", "", refuse)
	if left, _ := os.ReadDir(l.Dir); !errors.Is(err, full) || len(left) > 0 {
		t.Errorf("installing gave %v, and left %v", err, left)
	}
	_, err = l.Install(source, "", "", unrecorded)
	check(t, err)
	if err := l.Remove("s", refuse); !errors.Is(err, full) || len(l.Scan().Skills) != 1 {
		t.Errorf("removing gave %v, and left %v", err, l.Scan().Skills)
	}
}

// Only Windows refuses to rename a folder that is open.
func TestAChangeWaitsForAReader(t *testing.T) {
	l := library(t)
	holdBriefly := func(string) error {
		entries, err := os.ReadDir(l.Dir)
		check(t, err)
		folder, err := os.Open(filepath.Join(l.Dir, entries[0].Name()))
		time.AfterFunc(20*time.Millisecond, func() { _ = folder.Close() })
		return err
	}
	_, err := l.Install(zipOf(t, "SKILL.md", manifestOf("s")), "", "", holdBriefly)
	check(t, err)
	check(t, l.Remove("s", holdBriefly))
}
