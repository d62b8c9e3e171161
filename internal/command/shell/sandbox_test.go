package shell

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc"
	"arenabridge/internal/platform/proc/proctest"
)

const hidden = "hidden-value"

func needSandbox(tb testing.TB) {
	tb.Helper()
	if err := ProbeSandbox(); err != nil {
		tb.Skip(err)
	}
}

func (b *bench) confined(command string) string {
	b.tb.Helper()
	text, _ := b.run(Request{Command: command, Sandbox: true})
	return text
}

// outside runs a command that sets the scene.
func (b *bench) outside(command string) {
	b.tb.Helper()
	if text, result := b.run(Request{Command: command}); result.ExitCode != 0 {
		b.tb.Fatal(text)
	}
}

// wantRefused fails the test if any of the commands succeeds in the sandbox.
func (b *bench) wantRefused(commands ...string) {
	b.tb.Helper()
	script := ""
	for i, command := range commands {
		script += fmt.Sprintf("(%s) && echo allowed-%d.\n", command, i)
	}
	text := b.confined(script + "echo finished")
	wantText(b.tb, text, "finished")
	for i, command := range commands {
		if strings.Contains(text, fmt.Sprintf("allowed-%d.", i)) {
			b.tb.Errorf("the sandbox allowed: %s", command)
		}
	}
}

func TestNoQuietDowngrade(t *testing.T) {
	if runtime.GOOS == "linux" {
		t.Skip("Linux has a sandbox; package sandbox tests its absence")
	}
	_, err := newBench(t, nil).Start(t.Context(), Request{Command: "echo x", Sandbox: true})
	if fault.CodeOf(err) != fault.Unavailable || !strings.Contains(err.Error(), "no sandbox on") {
		t.Errorf("got %v", err)
	}
}

func TestSandboxHidesHomeAndState(t *testing.T) {
	needSandbox(t)
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("SOME_TOKEN", hidden)
	t.Setenv("DISPLAY", ":77")
	t.Setenv("PATH", os.Getenv("PATH")+":"+home+":"+home+"/.cargo/bin:"+home+"/other/bin:"+home+"/.local/bin")
	writeFiles(t, home, map[string]string{
		".ssh/id_test": hidden, ".cargo/credentials.toml": hidden, "other/notes": hidden, "shared/state/ledger.db": hidden, ".local/share/keyrings/k": hidden,
		".cargo/bin/tool": "#!/bin/sh\necho tool ran", "other/bin/x": "", ".local/bin/x": "", ".local/lib/python3.12/os.py": "", "shared/data": "shared data",
	})
	b := newBenchAt(t, home+"/work/app", home+"/shared/state", map[string]string{"a.txt": "plain"})
	b.options.ReadOnly = []string{"~/shared", home, "/no/such/folder"}

	text := b.confined("cp a.txt b.txt; cat b.txt; tool; grep -rh . ~; env; cat /proc/*/environ; echo x >~/escaped; echo x >../escaped")
	wantText(t, text, "plain", "tool ran", "shared data", home+" was left out", "/no/such/folder was left out")
	wantNoText(t, text, hidden, "DISPLAY")
	for _, name := range []string{"escaped", "work/escaped"} {
		if _, err := os.Stat(filepath.Join(home, name)); err == nil {
			t.Errorf("it wrote %s", name)
		}
	}
	b.wantRefused("touch ~/shared/x", "touch ~/.cargo/bin/x", "touch /usr/x", "touch /etc/x", "test -e /etc/shadow", "test -e /run/user",
		"grep -q 'CapEff:.*[1-9a-f]' /proc/self/status", fmt.Sprint("test -e /proc/", os.Getpid(), "/task/", os.Getpid()))
}

func TestSandboxReachesNoSocket(t *testing.T) {
	needSandbox(t)
	need(t, "python3")
	b := newBench(t, map[string]string{"dial.py": "import socket, sys\n" +
		"a = sys.argv[1]\n" +
		"socket.create_connection(a.split(':')) if ':' in a else socket.socket(socket.AF_UNIX).connect(a.replace('@', '\\0'))\n"})
	for _, address := range [][2]string{{"tcp", "127.0.0.1:0"}, {"unix", t.TempDir() + "/bus"}, {"unix", fmt.Sprint("@display-", os.Getpid())}} {
		listener, err := net.Listen(address[0], address[1])
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = listener.Close() })
		dial := "python3 dial.py " + listener.Addr().String()
		b.outside(dial)
		wantText(t, b.confined(dial), "Exit code 1 ", "[Errno ")
	}
}

func TestSandboxCoversProtectedNames(t *testing.T) {
	needSandbox(t)
	b := newBench(t, map[string]string{
		".gitignore": ".env\nout/\n", ".env": hidden, "out/tls.key": hidden, "app/conf/.aws/credentials": hidden, ".claude/.env": hidden,
		".env.example": "example", "AGENTS.md": "rules", ".github/workflows/ci.yml": "jobs", "app/main.c": "",
	})
	text := b.confined("grep -rh . .; cat .env; ls -l /proc/[0-9]*/fd/")
	wantText(t, text, "example", "rules", "jobs", `shows these secret files as empty: [".claude/.env" ".env"]`)
	wantNoText(t, text, hidden, "AGENTS.md", "workflows")
	b.wantRefused("echo x >.env", "rm .env", "ln .env copy", "echo x >AGENTS.md", "mv AGENTS.md x", "touch .github/workflows/new.yml",
		"mv .github aside", "mv app/conf app/node_modules", "mv app node_modules", "umount .env")
	// Only a rename within one file system keeps the inode.
	wantText(t, b.confined(`ln app/main.c main.c && touch .github/CODEOWNERS && echo fine`), "fine")
}

func TestSandboxIsNotFooledByAnUnreadableFolder(t *testing.T) {
	needSandbox(t)
	b := newBench(t, map[string]string{"sub/.env": hidden})
	t.Cleanup(func() { _ = os.Chmod(b.root+"/sub", 0o755) })
	for _, mode := range []os.FileMode{0, 0o400} {
		if err := os.Chmod(b.root+"/sub", mode); err != nil {
			t.Fatal(err)
		}
		if p, err := b.Start(t.Context(), Request{Command: "chmod 755 sub; cat sub/.env", Sandbox: true}); err == nil {
			<-p.Done()
			text, _, _ := p.Text(0)
			wantNoText(t, text, hidden)
		}
	}
}

const gitSetUp = `export GIT_AUTHOR_NAME=a GIT_AUTHOR_EMAIL=a@example.com GIT_COMMITTER_NAME=a GIT_COMMITTER_EMAIL=a@example.com
	set -e; git init -q --object-format=sha256; git add .; git commit -qm first; git remote add origin https://user:` + hidden + `@example.invalid/r
`

func (b *bench) wantGitToRead() {
	b.tb.Helper()
	text := b.confined(`echo new >a.txt; git status --short && git diff && git config --list && grep -rh example.invalid "$(git rev-parse --git-common-dir)"; true`)
	wantText(b.tb, text, " M a.txt", "-old\n+new", "core.filemode")
	wantNoText(b.tb, text, hidden, "[stderr]")
	b.wantRefused(`touch "$(git rev-parse --git-path hooks)/pre-commit"`, "git config core.fsmonitor x", "mv .git aside", "git add a.txt")
}

func TestSandboxedGit(t *testing.T) {
	needSandbox(t)
	need(t, "git")
	files := map[string]string{"a.txt": "old\n", "scripts/hooks/keep": "", "check.sh": ""}
	t.Run("repository", func(t *testing.T) {
		b := newBench(t, files)
		b.outside(gitSetUp + "ln -s ../../check.sh .git/hooks/pre-push; mkdir nested; cd nested; touch f\n" + gitSetUp)
		b.wantGitToRead()
		b.wantRefused("echo x >check.sh", "touch nested/.git/hooks/pre-commit", "grep hidden nested/.git/config")
		b.outside("git config core.hooksPath scripts/hooks; touch team.cfg; git config include.path ../team.cfg")
		b.wantRefused("echo x >team.cfg", "touch scripts/hooks/pre-commit", "mv scripts aside")
	})
	t.Run("worktree", func(t *testing.T) {
		origin, root := newBench(t, files), t.TempDir()
		origin.outside(gitSetUp + "git worktree add -q " + root)
		b := newBenchAt(t, root, t.TempDir(), nil)
		b.wantGitToRead()
		b.wantRefused("echo x >.git", "cat '"+origin.root+"/a.txt'")
	})
	t.Run("submodule", func(t *testing.T) {
		origin, super := newBench(t, files), newBench(t, files)
		origin.outside(gitSetUp)
		super.outside(gitSetUp + "git -c protocol.file.allow=always submodule -q add '" + origin.root + "' lib; git -C lib config x.token " + hidden)
		super.wantRefused("grep -r hidden .git", "echo x >lib/.git")
		newBenchAt(t, super.root+"/lib", t.TempDir(), nil).wantGitToRead()
	})
	t.Run("a .git file that names a stranger", func(t *testing.T) {
		stranger := newBench(t, files)
		stranger.outside(gitSetUp)
		newBench(t, map[string]string{".git": "gitdir: " + stranger.root + "/.git\n"}).wantRefused("git log", "ls '"+stranger.root+"/.git'")
	})
}

func TestSandboxKeepsARepositoryFromBeingPlanted(t *testing.T) {
	needSandbox(t)
	b := newBench(t, nil)
	long := b.start(t.Context(), Request{Command: "echo ready; read go; mkdir -p .git/hooks", Sandbox: true, Terminal: true})
	awaitText(t, long, 0, "ready")
	b.wantRefused("mkdir -p .git/hooks", "rmdir .git", "echo gitdir: x >.git")
	long.mustWrite(t, "\n")
	if result := long.Result(); result.ExitCode == 0 {
		t.Errorf("after another command had ended: %+v", result)
	}
	if left, _ := os.ReadDir(b.root); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestSandboxLeavesNoSurvivors(t *testing.T) {
	needSandbox(t)
	need(t, "flock")
	b := newBench(t, nil)
	text := b.confined("sleep 1000 & echo started")
	wantText(t, text, "Exit code 0", "ended with the command: sleep.")

	// Every process inherits the lock, which is free only when all are gone.
	ctx, cancel := context.WithCancel(t.Context())
	p := b.start(ctx, Request{Command: "flock lock sh -c '(setsid sleep 1000 &); echo ready; sleep 1000'", Sandbox: true})
	awaitText(t, p, 0, "ready")
	b.outside("! flock -n lock true")
	cancel()
	<-p.Done()
	b.outside("flock -n lock true")
}

func TestSandboxHasAPrivateCache(t *testing.T) {
	needSandbox(t)
	b := newBench(t, nil)
	b.confined(`echo kept >"$XDG_CACHE_HOME/note"; echo lost >/tmp/note`)
	text := b.confined(`cat "$XDG_CACHE_HOME/note" /tmp/note`)
	wantText(t, text, "kept", "empty /tmp", "/tmp/note is not there")
	wantNoText(t, text, "lost", "likely cause")
	wantNoText(t, newBench(t, nil).confined(`cat "$XDG_CACHE_HOME/note"`), "kept")
}

func TestSandboxSaysWhenItIsToBlame(t *testing.T) {
	needSandbox(t)
	b := newBench(t, map[string]string{"AGENTS.md": ""})
	wantText(t, b.confined("touch AGENTS.md"), "likely cause", "can be written", "unsandboxed")
	wantText(t, b.confined("cat /srv/data/set.csv"), "likely cause", "/srv/data/set.csv is outside")
	wantNoText(t, b.confined(`cat missing "$PWD/missing" /usr/bin/missing`), "likely cause", "empty /tmp")
	text := b.confined("echo connection refused")
	wantText(t, text, "If something failed")
	wantNoText(t, text, "likely cause")
}

func TestRealWorkSucceedsInTheSandbox(t *testing.T) {
	needSandbox(t)
	for program, c := range map[string]struct {
		command, want string
		files         map[string]string
	}{
		"go": {"go test ./... && go build -o /tmp/app .", "ok  \tapp", goProject(t)},
		"npm": {"npm test", "pass 1", map[string]string{
			"package.json":                 `{"scripts": {"test": "node --test"}}`,
			"node_modules/double/index.js": "module.exports = n => 2 * n",
			"app.test.js":                  `require("node:test")("doubles", () => require("assert").equal(require("double")(2), 4))`,
		}},
		"pytest": {"pytest -q", "1 passed", map[string]string{"test_app.py": "def test(tmp_path):\n    assert (tmp_path / 'f').write_text('x') == 1\n"}},
		"python3": {"python3 -m unittest", "Ran 1 test", map[string]string{
			"test_app.py": "import multiprocessing, sqlite3, ssl, tempfile, unittest\nclass T(unittest.TestCase):\n" +
				"    def test(self):\n        with tempfile.TemporaryFile() as f, multiprocessing.Lock():\n            self.assertEqual(f.write(b'x'), 1)\n",
		}},
	} {
		t.Run(program, func(t *testing.T) {
			need(t, program)
			if testing.Short() && program == "go" {
				t.Skip("it compiles the standard library into an empty cache")
			}
			t.Parallel()
			wantText(t, newBench(t, c.files).confined(c.command), c.want, "Exit code 0")
		})
	}
}

// goProject needs this module's toolchain, and one of its dependencies from
// the module cache.
func goProject(t *testing.T) map[string]string {
	t.Helper()
	const dependency = "golang.org/x/sync"
	version, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Version}}", dependency).Output()
	sums, _ := os.ReadFile("../../../go.sum")
	if err != nil {
		return nil
	}
	return map[string]string{
		"go.mod":       "module app\ngo 1.27\nrequire " + dependency + " " + string(version),
		"go.sum":       string(sums),
		"main.go":      "package main\nimport \"" + dependency + "/errgroup\"\nvar g errgroup.Group\nfunc main() {}\n",
		"main_test.go": "package main\nimport \"testing\"\nfunc TestWait(t *testing.T) { if g.Wait() != nil { t.Fail() } }\n",
	}
}

func TestConfineShowsTheWorkspaceReadOnly(t *testing.T) {
	needSandbox(t)
	b := newBench(t, map[string]string{"a.txt": "plain\n", ".env": hidden})
	// The test binary stands for a server that is installed in an unusual place.
	script := []string{"sh", "-c", `cat a.txt .env; touch b.txt || echo refused`}
	for want, argv := range map[string][]string{"plain\nrefused\n": script, "[\"x\"]\n": proctest.Argv("args", "x")} {
		argv, env, err := b.Confine(argv, b.root)
		if err != nil {
			t.Fatal(err)
		}
		tree, err := proc.Start(t.Context(), proc.Spec{Argv: argv, Env: env})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(tree.Close)
		if got, _ := io.ReadAll(tree.Stdout); string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
