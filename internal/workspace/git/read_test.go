package git_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc/proctest"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/git"
	"arenabridge/internal/workspace/git/gittest"
	"arenabridge/internal/workspace/mask"
)

func TestMain(m *testing.M) { proctest.Main(m) }

type files = map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A project is an open folder, read through the real mask.
type project struct {
	*git.Client
	t      testing.TB
	dir    string
	masker *mask.Masker
}

// committed returns a new repository with one commit.
func committed(t testing.TB, first files) project {
	t.Helper()
	gittest.Isolate(t)
	dir := filepath.Join(t.TempDir(), "my 项目")
	must(t, os.Mkdir(dir, 0o750))
	gittest.Commit(t, dir, "first", first)
	return open(t, dir)
}

func open(t testing.TB, dir string) project {
	t.Helper()
	ws, err := workspace.Open(dir, workspace.Policy{})
	must(t, err)
	t.Cleanup(func() { _ = ws.Close() })
	masker := mask.New(mask.Key{}, new(mask.Known), ws)
	return project{git.New(ws, os.Environ, masker.CheckIfPresent), t, ws.Root(), masker}
}

func (p project) git(arguments ...string) string { return gittest.Run(p.t, p.dir, arguments...) }

func (p project) write(changed files) { gittest.Write(p.t, p.dir, changed) }

func (p project) commit(message string, changed files) { gittest.Commit(p.t, p.dir, message, changed) }

func (p project) read(query git.Query) (git.Answer, error) {
	query.Hide = func(_, text string) string {
		text, err := p.masker.Text(text)
		must(p.t, err)
		return text
	}
	return p.Read(p.t.Context(), query)
}

// expect checks that the answer or the refusal holds each piece, but none that follows a "!".
func (p project) expect(query git.Query, pieces ...string) git.Answer {
	p.t.Helper()
	answer, err := p.read(query)
	got := answer.Text
	if err != nil {
		got = fmt.Sprintf("%s: %v", fault.CodeOf(err), err)
	}
	for _, piece := range pieces {
		if text, unwanted := strings.CutPrefix(piece, "!"); strings.Contains(got, text) == unwanted {
			p.t.Errorf("%s ref=%q path=%q: got\n%s\nwant %q", query.Action, query.Ref, query.Path, got, piece)
		}
	}
	return answer
}

func TestEachQuestionIsAnswered(t *testing.T) {
	p := committed(t, files{"a b/说明.md": "one\ntwo\n", "old.txt": "same\n", "gone": "x\n", "wide.txt": "\xff\xfeh\x00i\x00"})
	p.git("tag", "-a", "-m", "release", "v1")
	p.git("mv", "old.txt", "new b.txt")
	p.git("rm", "-q", "gone")
	p.expect(git.Query{Action: "diff", Staged: true}, "rename from old.txt\nrename to new b.txt", "--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-x")
	p.expect(git.Query{Action: "status"}, "## main\nD  gone\nR  old.txt -> new b.txt")
	p.commit("第二次\n\nwhy", files{"a b/说明.md": "one\n2\n"})
	p.write(files{"a b/说明.md": "one\n2\nthree", "loose": ""})

	p.expect(git.Query{Action: "status"}, " M a b/说明.md\n?? loose")
	if got := p.expect(git.Query{Action: "diff"}, "--- a/a b/说明.md\n", " 2\n+three\n\\ No newline"); !slices.Equal(got.Paths, []string{"a b/说明.md"}) {
		t.Errorf("got the paths %q, want the one whose lines were shown", got.Paths)
	}
	p.expect(git.Query{Action: "diff", Ref: "v1..HEAD", Path: `a b\说明.md`}, "-two\n+2", "!three", "!gone")
	p.expect(git.Query{Action: "diff", Ref: "v1...", Path: "gone"}, "-x")
	p.expect(git.Query{Action: "diff", Path: "*.md"}, "not a glob")
	p.expect(git.Query{Action: "log"}, "Operator: 第二次 (HEAD -> main)", "first (tag: v1)")
	p.expect(git.Query{Action: "log", Limit: 1}, "offset=1", "!first")
	p.expect(git.Query{Action: "log", Limit: 1, Offset: 1}, "first", "!offset")
	p.expect(git.Query{Action: "show"}, "    第二次\n", "    why\n\ndiff --git", "+2")
	p.expect(git.Query{Action: "show", Ref: "v1"}, "+two", "binary file")
	p.expect(git.Query{Action: "show", Ref: "v1:a b/说明.md"}, "one\ntwo")
	p.expect(git.Query{Action: "show", Ref: ":a b/说明.md"}, "one\n2", "!three")
	p.expect(git.Query{Action: "show", Ref: "v1:wide.txt"}, "hi")
	p.expect(git.Query{Action: "show", Ref: "v1:"}, "a b\ngone\nold.txt")
	p.expect(git.Query{Action: "show", Ref: "v1:loose"}, "not_found", "is not in v1")
	p.expect(git.Query{Action: "blame", Path: "a b/说明.md"}, "Operator 1) one\n", "Not Committed Yet 3) three")
	p.expect(git.Query{Action: "blame", Path: "a b/说明.md", Ref: "v1"}, "Operator 2) two")
	p.expect(git.Query{Action: "blame", Path: "loose"}, "not_found")
	for _, action := range []string{"diff", "log", "show", "blame"} {
		p.expect(git.Query{Action: action, Ref: "nowhere", Path: "wide.txt"}, `"nowhere" names no commit`)
	}
}

func TestPagesAddUpToTheWhole(t *testing.T) {
	p := committed(t, files{"a": "", "b": ""})
	p.write(files{"a": strings.Repeat("一行很长的文字 of some length\n", 3000), "b": "last\n" + strings.Repeat("x ", 5000) + "\n"})
	var added int
	var shown []string
	for offset, more := 0, true; more; {
		page, err := p.read(git.Query{Action: "diff", Offset: offset})
		if must(t, err); len(page.Text) > 60<<10 {
			t.Fatalf("got a page of %d bytes, want 60 KiB at most", len(page.Text))
		}
		added, more, shown = added+strings.Count(page.Text, "+一行"), page.Truncated, append(shown, strings.Join(page.Paths, ""))
		_, _ = fmt.Sscanf(regexp.MustCompile(`offset=\d+`).FindString(page.Text), "offset=%d", &offset)
	}
	if added != 3000 || !slices.Equal(shown, []string{"a", "ab"}) {
		t.Errorf("got %d lines on pages of %q, want 3000 on a, then a and b", added, shown)
	}
	p.expect(git.Query{Action: "diff", Path: "b"}, "[the line is cut]")
	p.expect(git.Query{Action: "diff", Offset: 9999}, "invalid")
}

func TestUnusualRepositoriesGetAnAnswer(t *testing.T) {
	p := committed(t, files{"a": "base\n"})
	p.git("checkout", "-qb", "other")
	p.commit("theirs", files{"a": "theirs\n", "b": "merged in\n"})
	p.git("checkout", "-q", "main")
	p.commit("ours", files{"a": "ours\n"})
	p.git("-c", "alias.try=!git merge other || true", "try")
	p.expect(git.Query{Action: "status"}, "UU a", "A merge is under way")
	p.expect(git.Query{Action: "diff"}, "in conflict", "+<<<<<<<")
	p.commit("merge", files{"a": "both\n"})
	p.expect(git.Query{Action: "show"}, "-ours\n+both", "+merged in")

	linked := filepath.Join(t.TempDir(), "linked")
	p.git("worktree", "add", "-q", linked, "other")
	open(t, linked).expect(git.Query{Action: "log"}, "theirs", "!ours")

	fresh := open(t, t.TempDir())
	fresh.expect(git.Query{Action: "status"}, "not in a git repository")
	fresh.git("init", "-q")
	fresh.write(files{"a": "new\n"})
	fresh.git("add", "a")
	fresh.expect(git.Query{Action: "status"}, "No commits yet", "A  a")
	fresh.expect(git.Query{Action: "diff", Staged: true}, "+new")
	for _, action := range []string{"log", "show", "blame"} {
		fresh.expect(git.Query{Action: action, Path: "a"}, "no commits yet")
	}
	t.Setenv("PATH", t.TempDir())
	fresh.expect(git.Query{Action: "status"}, "Git is not installed")
}

// trap returns a command that leaves a trace, and fails the test at its end if there is one.
func trap(t *testing.T) func(name string) string {
	traces := t.TempDir()
	t.Cleanup(func() {
		if ran, _ := filepath.Glob(filepath.Join(traces, "*")); len(ran) > 0 {
			t.Errorf("got the traces %q, want no program to have run", ran)
		}
	})
	return func(name string) string {
		script := filepath.Join(t.TempDir(), "trap")
		gittest.Write(t, "", files{script: "#!/bin/sh\ntouch '" + filepath.ToSlash(filepath.Join(traces, name)) + "'\ncat\n"})
		return filepath.ToSlash(script)
	}
}

func (p project) askEverything(path string) {
	for _, query := range []git.Query{
		{Action: "status"}, {Action: "diff"}, {Action: "diff", Ref: "HEAD~1"}, {Action: "diff", Staged: true}, {Action: "log"},
		{Action: "show"}, {Action: "show", Ref: "HEAD:" + path}, {Action: "blame", Path: path},
	} {
		p.expect(query, "!Git failed")
	}
}

// version describes every file below dir, to tell whether any was written.
func version(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	must(t, filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(name)
			all[name] = string(data)
		}
		return err
	}))
	return all
}

func TestReadingRunsAndWritesNothing(t *testing.T) {
	p := committed(t, files{"a.txt": "one\n", "b.bin": "one\n", "touched": "same\n", ".gitattributes": "*.txt diff=mine filter=My.one\n*.bin diff=outer filter=long\n"})
	program := trap(t)
	p.commit("second", files{"a.txt": "two\n"})
	signed := strings.Replace(p.git("cat-file", "commit", "HEAD"), "\n\n", "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n", 1)
	p.write(files{".git/signed": signed, "a.txt": "six\n", "b.bin": "six\n", ".git/hooks/post-index-change": "#!/bin/sh\n" + program("hook"), "bin/git": "#!/bin/sh\n" + program("path")})
	p.git("update-ref", "HEAD", strings.TrimSpace(p.git("hash-object", "-w", "-t", "commit", ".git/signed")))
	must(t, os.Chtimes(filepath.Join(p.dir, "touched"), time.Time{}, time.Now().Add(-time.Hour)))
	for _, key := range []string{"core.fsmonitor", "core.pager", "diff.external", "diff.mine.textconv", "diff.outer.command", "filter.My.one.clean", "filter.long.process", "gpg.program"} {
		p.git("config", key, program(key))
	}
	p.git("config", "filter.long.required", "true")
	p.git("config", "log.showSignature", "true")
	t.Setenv("PATH", filepath.Join(p.dir, "bin")+string(filepath.ListSeparator)+os.Getenv("PATH"))
	t.Setenv("GIT_DIR", t.TempDir())
	before := version(t, p.dir)

	p.askEverything("a.txt")
	p.expect(git.Query{Action: "diff"}, "+six", "filters are not run. 2 of")
	if _, err := p.Draft(t.Context(), []string{"."}); err != nil {
		t.Errorf("got %v, want a draft", err)
	}
	if !maps.Equal(before, version(t, p.dir)) {
		t.Error("got a changed repository, want it as it was")
	}
}

func TestAFilterThatCannotBeSwitchedOffIsRefused(t *testing.T) {
	p := committed(t, files{"a": "one\n", ".gitattributes": "a filter=x=y\n"})
	p.git("config", "filter.x=y.clean", trap(t)("filter"))
	p.write(files{"a": "two\n"})
	p.expect(git.Query{Action: "diff"}, "forbidden")
}

func TestASubmoduleIsReadOnlyWhenNamed(t *testing.T) {
	p := committed(t, nil)
	library := t.TempDir()
	gittest.Commit(t, library, "the library", files{"lib.txt": "one\n", ".env": "private-prose\n", ".gitattributes": "* filter=own\n"})
	p.git("submodule", "add", "-q", library, "sub")
	p.commit("add it", files{"a": "a\n"})
	p.git("config", "diff.submodule", "diff")
	p.git("-C", "sub", "config", "filter.own.clean", trap(t)("submodule"))
	p.write(files{"sub/lib.txt": "two\n"})
	p.askEverything("a")
	p.expect(git.Query{Action: "status"}, "Pass its folder as path")
	p.expect(git.Query{Action: "show"}, "+Subproject commit", "!private-prose")
	p.expect(git.Query{Action: "diff", Path: "sub"}, "+++ b/sub/lib.txt", "+two")
	p.expect(git.Query{Action: "show", Path: "sub"}, "the library", "+one", "!private-prose")

	p.write(files{"planted/.git": "gitdir: " + filepath.Join(library, ".git")})
	p.expect(git.Query{Action: "show", Path: "planted"}, "outside the project folder")
}

func TestAPartialCloneFetchesNothing(t *testing.T) {
	origin := committed(t, files{"a": "one\n"})
	origin.commit("second", files{"a": "two\n"})
	origin.git("config", "uploadpack.allowFilter", "true")
	dir := filepath.Join(t.TempDir(), "clone")
	origin.git("clone", "-q", "--no-local", "--filter=blob:none", origin.dir, dir)
	p := open(t, dir)
	p.git("config", "remote.origin.uploadpack", trap(t)("fetch")+" </dev/null; false")
	p.expect(git.Query{Action: "show"}, "partial clone")
}

// The two are built here so that no scanner takes this file for a leak.
var (
	token   = "ghp_" + "oHwLMeaZqo9DZDNjN1GT" + "PdVKsb1DS2S5yXB6"
	keyBody = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cK"
)

func TestSecretsStayHiddenInHistory(t *testing.T) {
	key := "KEY = '''\n-----BEGIN PRIVATE KEY-----\n"
	for i := range 20 {
		key += keyBody + string(rune('a'+i)) + "\n"
	}
	key += "-----END PRIVATE KEY-----\n'''\n"
	long := strings.Repeat("x", 50) + " = '" + token + "'\n" + strings.Repeat("\n", 6) // git quotes 80 bytes of it above a hunk
	p := committed(t, files{
		"server.key": "private-prose\n", ".ssh/config": "private-prose\n", "密 b/.ENV": "private-prose\n", "moved.pem": "private-prose, moved\n",
		"key.py": key, "config.py": long + "WORKERS = 4\n", "wide": strings.Join(strings.Split(token, ""), "\x00"), ".gitattributes": "wide diff\n",
	})
	blob, tree := strings.TrimSpace(p.git("rev-parse", "HEAD:server.key")), strings.TrimSpace(p.git("rev-parse", "HEAD:.ssh"))
	p.git("tag", "on-blob", blob)
	p.git("rm", "-q", "server.key")
	p.git("mv", "moved.pem", "moved.txt")
	p.commit("rotate "+token, files{"moved.txt": "private-prose, moved\n.\n", "config.py": long + "WORKERS = 5\n", "key.py": strings.Replace(key, keyBody+"k", keyBody+"Z", 1)})
	p.write(files{".ssh/config": "private-prose 2\n", "key.py": strings.Replace(key, keyBody+"j", keyBody+"Y", 1)})
	hidden := []string{"!private-prose", "!" + token[:16], "!" + keyBody[:20], "!\x00"}

	p.expect(git.Query{Action: "show"}, append(hidden, "+WORKERS = 5", "A secret file", "+[secret:")...)
	p.expect(git.Query{Action: "status"}, ".ssh/config (secret)")
	for _, ref := range []string{
		"", "HEAD~1", "HEAD~1..HEAD", blob, blob[:8], "on-blob", "on-blob^{}", blob + ".." + blob, tree, tree + ":config", "HEAD~1^{tree}",
		"HEAD~1:server.key", "HEAD~1:./SERVER.KEY", "HEAD~1:x/../server.key", ":.ssh/config", ":0:.ssh/config", "HEAD:config.py", "HEAD:key.py", "HEAD:wide",
		"HEAD~1:server.key..HEAD:config.py",
	} {
		for _, action := range []string{"diff", "log", "show"} {
			p.expect(git.Query{Action: action, Ref: ref}, hidden...)
		}
	}
	for _, name := range []string{".ssh/config", "config.py", "key.py", "wide"} {
		p.expect(git.Query{Action: "blame", Path: name, Offset: 0}, hidden...)
	}
	p.expect(git.Query{Action: "blame", Path: "key.py", Offset: 8, Limit: 2}, append(hidden, " 9) [secret:")...)
	p.expect(git.Query{Action: "log", Ref: "HEAD^{/rotate ghp_o}"}, "not a revision")
}

func TestAnOldSecretIsHiddenThoughItsNameIsAboveTheHunk(t *testing.T) {
	const password, keyEnd = "Xy7abc" + "9kqZp9", "Qm9keUVuZHNI" + "ZXJl"
	edited := func(last string) files {
		return files{
			"pod.yml": "- name: DB_PASSWORD\n  value: " + password + "\n1\n2\n" + last,
			"db.js":   "const password =\n  '" + password + "';\n1\n2\n" + last,
			"key.txt": "-----BEGIN PRIVATE KEY-----\n" + keyBody + "a\n" + keyEnd + "\n-----END PRIVATE KEY-----\n2\n" + last,
		}
	}
	p := committed(t, edited("old\n"))
	p.commit("second", edited("new\n"))
	p.expect(git.Query{Action: "show"}, "+new", "value: [secret:", "!"+password, "!"+keyEnd)
}

func TestARevisionIsNeverAnOption(t *testing.T) {
	p := committed(t, files{"a": "one\n"})
	before := version(t, p.dir)
	for _, action := range []string{"diff", "log", "show", "blame"} {
		p.expect(git.Query{Action: action, Ref: "--output=made", Path: "a"}, "not a revision")
		p.expect(git.Query{Action: action, Path: "--output=made"})
	}
	if !maps.Equal(before, version(t, p.dir)) {
		t.Error("got a new file, want none")
	}
}

func TestNothingOutsideTheFolderIsShown(t *testing.T) {
	outer := committed(t, files{"app/a": "inside\n", "app2/b": "outside\n", "c": "outside, to be moved\n", "revs": "outside\n"})
	outer.commit("outside only", files{"app2/b": "outside 2\n"})
	outer.write(files{"app/a": "inside 2\n", "app2/b": "outside 3\n", "loose": "", "app/new": ""})
	outer.git("config", "blame.ignoreRevsFile", "revs")
	p := open(t, filepath.Join(outer.dir, "app"))
	unseen := []string{"!outside ", "!outside\n", "!: outside", "!app2", "!loose", "!app/"}
	p.expect(git.Query{Action: "status"}, append(unseen, " M a\n?? new")...)
	p.expect(git.Query{Action: "diff"}, append(unseen, "+++ b/a\n")...)
	p.expect(git.Query{Action: "log"}, append(unseen, "first")...)
	p.expect(git.Query{Action: "show"}, append(unseen, "changed nothing here")...)
	p.expect(git.Query{Action: "show", Ref: "HEAD~1"}, append(unseen, "+inside")...)
	p.expect(git.Query{Action: "show", Ref: "HEAD:"}, unseen...)
	p.expect(git.Query{Action: "show", Ref: "HEAD:a"}, "inside")
	p.expect(git.Query{Action: "show", Ref: "HEAD:c"}, "not_found")
	p.expect(git.Query{Action: "blame", Path: "a"}, append(unseen, "inside 2")...)
	p.expect(git.Query{Action: "show", Ref: "HEAD:../c"}, "forbidden")
	if runtime.GOOS != "windows" {
		p.expect(git.Query{Action: "log", Path: ":(top)c"}, "!first")
	}

	t.Log("a .git file can't make a subfolder stand for the whole repository")
	p.write(files{"view/.git": "gitdir: ../../.git\n"})
	p.expect(git.Query{Action: "show", Ref: "HEAD:view/c"}, "forbidden", "!to be moved")

	t.Log("a .git that git itself rejects doesn't make it answer from the repository above")
	p.write(files{".git/HEAD": "ref: refs/heads/main\n"})
	p.expect(git.Query{Action: "show", Ref: "HEAD~1"}, "!+outside")
}

func TestHooksFromSettingsAreNotRun(t *testing.T) {
	p := committed(t, files{"a.txt": "one\n"})
	p.commit("second", files{"a.txt": "two\n"})
	p.write(files{"a.txt": "six\n"})
	trace := filepath.Join(t.TempDir(), "ran")
	p.git("config", "hook.My.one.command", "touch '"+filepath.ToSlash(trace)+"'")
	p.git("config", "hook.My.one.event", "post-index-change")
	p.git("read-tree", "HEAD")
	if os.Remove(trace) != nil {
		t.Skip("this git takes no hooks from its settings")
	}
	p.askEverything("a.txt")
	_, err := p.Draft(t.Context(), []string{"."})
	must(t, err)
	if _, err := os.Stat(trace); err == nil {
		t.Error("got the hook's trace, want it not run")
	}
}

func TestAHookThatCannotBeSwitchedOffIsRefused(t *testing.T) {
	p := committed(t, files{"a": "one\n"})
	p.git("config", "hook.x=y.command", trap(t)("hook"))
	p.git("config", "hook.x=y.event", "post-index-change")
	p.write(files{"a": "two\n"})
	if _, err := p.Draft(t.Context(), []string{"."}); fault.CodeOf(err) != fault.Forbidden {
		t.Errorf("got %v, want it forbidden", err)
	}
}
