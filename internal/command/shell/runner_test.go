package shell

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc/proctest"
	"arenabridge/internal/workspace"
)

func TestMain(m *testing.M) {
	// The user's own login files have no place in a test, and are slow.
	if err := os.Unsetenv("SHELL"); err != nil {
		panic(err)
	}
	proctest.Main(m)
}

// A bench is a Runner on a scratch workspace.
type bench struct {
	*Runner
	tb          testing.TB
	root, state string
	options     Options
}

func newBench(tb testing.TB, files map[string]string) *bench {
	tb.Helper()
	return newBenchAt(tb, filepath.Join(tb.TempDir(), "my 项目"), tb.TempDir(), files)
}

func newBenchAt(tb testing.TB, root, state string, files map[string]string) *bench {
	tb.Helper()
	writeFiles(tb, root, files)
	ws, err := workspace.Open(root, workspace.Policy{SecretPaths: []string{state}})
	if err != nil {
		tb.Fatal(err)
	}
	b := &bench{tb: tb, root: ws.Root(), state: state}
	if runtime.GOOS == "windows" {
		b.options.Shell = "cmd" // Wine's PowerShell is a stub
	}
	b.Runner = New(Config{Workspace: ws, StateDir: state, CacheDir: filepath.Join(state, "sandbox"), Options: func() Options { return b.options }})
	tb.Cleanup(func() {
		b.Close()
		_ = ws.Close()
	})
	return b
}

func writeFiles(tb testing.TB, dir string, files map[string]string) {
	tb.Helper()
	if err := os.MkdirAll(dir, 0o755); err != nil {
		tb.Fatal(err)
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o755)); err != nil {
			tb.Fatal(err)
		}
	}
}

func (b *bench) start(ctx context.Context, req Request) *Process {
	b.tb.Helper()
	if !req.Terminal {
		req.Timeout = cmp.Or(req.Timeout, MaxTimeout)
	}
	p, err := b.Start(ctx, req)
	if err != nil {
		b.tb.Fatal(err)
	}
	return p
}

// run returns all that a model would read, and the result.
func (b *bench) run(req Request) (string, Result) {
	b.tb.Helper()
	p := b.start(b.tb.Context(), req)
	result := p.Result()
	text, _, _ := p.Text(0)
	return text + result.Summary(), result
}

// role returns a command that has the test binary play a role, in sh or cmd.
func role(name string, args ...string) string {
	return `"` + strings.Join(proctest.Argv(name, args...), `" "`) + `"`
}

func needUnix(tb testing.TB) {
	tb.Helper()
	if runtime.GOOS == "windows" {
		tb.Skip("the test's commands are written for sh")
	}
}

func need(tb testing.TB, program string) {
	tb.Helper()
	if _, err := exec.LookPath(program); err != nil {
		tb.Skipf("%s is not installed", program)
	}
}

func wantText(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			tb.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func wantNoText(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			tb.Errorf("%q should not be in:\n%s", part, text)
		}
	}
}

func TestReportsOutputAndExitCode(t *testing.T) {
	b := newBench(t, map[string]string{"sub/here.txt": ""})
	listing := map[bool]string{true: "dir /b", false: "ls"}[runtime.GOOS == "windows"]
	text, result := b.run(Request{Dir: "sub", Command: listing + " && echo oops 1>&2 && " + role("exit", "3")})
	wantText(t, text, "here.txt", "[stderr]\noops", "Exit code 3")
	if result.ExitCode != 3 || result.Killed || result.TimedOut || len(result.Notes) > 0 {
		t.Errorf("got %+v", result)
	}
}

func TestQuotesReachTheProgram(t *testing.T) {
	want := []string{"a b", "你好 世界", "a&b", "it's"}
	p := newBench(t, nil).start(t.Context(), Request{Command: role("args", want...)})
	<-p.Done()
	text, _, _ := p.Text(0)
	var got []string
	if err := json.Unmarshal([]byte(text), &got); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %s", text)
	}
}

func TestCheck(t *testing.T) {
	b := newBench(t, map[string]string{"sub/a.txt": "", ".git/HEAD": ""})
	req, err := b.Check(Request{Command: "x", Dir: "./sub/"})
	if err != nil || req.Dir != "sub" || req.Timeout != 300*time.Second {
		t.Errorf("got %+v, %v", req, err)
	}
	for name, c := range map[string]struct {
		Request
		fault.Code
	}{
		"empty":            {Request{Command: " \n"}, fault.Invalid},
		"NUL":              {Request{Command: "a\x00b"}, fault.Invalid},
		"huge":             {Request{Command: strings.Repeat("x", 200_000)}, fault.TooLarge},
		"too long a time":  {Request{Command: "x", Timeout: 3601 * time.Second}, fault.Invalid},
		"negative time":    {Request{Command: "x", Timeout: -1}, fault.Invalid},
		"unknown encoding": {Request{Command: "x", Encoding: "klingon"}, fault.Invalid},
		"outside":          {Request{Command: "x", Dir: ".."}, fault.Forbidden},
		"secret folder":    {Request{Command: "x", Dir: ".git"}, fault.Forbidden},
		"missing folder":   {Request{Command: "x", Dir: "nowhere"}, fault.NotFound},
	} {
		if _, err := b.Start(t.Context(), c.Request); fault.CodeOf(err) != c.Code {
			t.Errorf("%s: got %v, want %s", name, err, c.Code)
		}
	}
}

func TestEnvironment(t *testing.T) {
	t.Setenv("ARENABRIDGE_PROBE", "leaked")
	t.Setenv("MODEL_KEY", "leaked")
	t.Setenv("GIT_PAGER", "less")
	t.Setenv("ORDINARY", "kept")
	b := newBench(t, nil)
	b.options.Hidden = []string{"MODEL_KEY"}
	text, _ := b.run(Request{Command: map[bool]string{true: "set", false: "env"}[runtime.GOOS == "windows"]})
	wantText(t, text, "ORDINARY=kept", "GIT_PAGER=cat", "GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=false")
	wantNoText(t, text, "leaked", "GIT_PAGER=less")
}

func TestNothingWaitsForAPerson(t *testing.T) {
	needUnix(t)
	need(t, "git")
	text, _ := newBench(t, nil).run(Request{Command: `cat; echo stdin=$?; (: </dev/tty); echo tty=$?
		git init -q; git -c user.name=a -c user.email=a@example.com commit --allow-empty; echo editor=$?
		printf 'protocol=https\nhost=example.invalid\n\n' | git -c credential.helper= credential fill`})
	wantText(t, text, "stdin=0", "editor=1", "terminal prompts disabled")
	wantNoText(t, text, "tty=0")
}

func TestAFloodKeepsItsHeadAndTail(t *testing.T) {
	needUnix(t)
	p := newBench(t, nil).start(t.Context(), Request{Command: "echo FIRST; yes | head -c 20000000; echo LAST; echo warning >&2"})
	<-p.Done()
	text, _, truncated := p.Text(0)
	if !truncated || len(text) > 66_000 || !strings.HasPrefix(text, "FIRST\n") || !strings.HasSuffix(text, "LAST\n[stderr]\nwarning\n") {
		t.Errorf("truncated is %v, with %d bytes", truncated, len(text))
	}
}

func TestEncoding(t *testing.T) {
	needUnix(t)
	b := newBench(t, map[string]string{"gbk.txt": "\xc4\xe3\xba\xc3"})
	text, _ := b.run(Request{Command: "cat gbk.txt", Encoding: "gbk"})
	wantText(t, text, "你好")
	wantNoText(t, text, "encoding")
	text, _ = b.run(Request{Command: "cat gbk.txt"})
	wantText(t, text, "\uFFFD", "with its encoding")
}

func TestOutputIsAnnounced(t *testing.T) {
	b := newBench(t, nil)
	printed := make(chan struct{}, 1)
	b.config.OnOutput = func() {
		select {
		case printed <- struct{}{}:
		default:
		}
	}
	p := b.start(t.Context(), Request{Command: role("hold", proctest.NewWitness(t).Addr())})
	awaitText(t, p, 0, "holding")
	<-printed
}

// awaitText follows a command's output as wait_for does, until want appears.
func awaitText(t *testing.T, p *Process, offset int, want string) (said string, next int) {
	t.Helper()
	for deadline := time.After(proctest.Patience); ; {
		changed := p.Changed()
		text, next, _ := p.Text(offset)
		if said, offset = said+text, next; strings.Contains(said, want) {
			return said, next
		}
		select {
		case <-changed:
		case <-deadline:
			t.Fatalf("%q never came in:\n%s", want, said)
		}
	}
}

func TestPipedLimit(t *testing.T) {
	b := newBench(t, nil)
	req := Request{Command: "echo x"}
	for range MaxPiped - 1 {
		leave, err := b.admit(false)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(leave)
	}
	ctx, cancel := context.WithCancel(t.Context())
	last := b.start(ctx, Request{Command: role("hold", proctest.NewWitness(t).Addr())})
	_, checkErr := b.Check(req)
	if _, err := b.Start(t.Context(), req); fault.CodeOf(err) != fault.Busy || fault.CodeOf(checkErr) != fault.Busy {
		t.Errorf("one too many: Check gave %v, and Start %v", checkErr, err)
	}
	cancel()
	<-last.Done()
	b.run(req)
}

func TestACommandRunsOnlyInTheFolderThatWasShown(t *testing.T) {
	needUnix(t)
	b := newBench(t, map[string]string{"a/keep": "", "b/keep": ""})
	req, err := b.Check(Request{Command: "touch ran", Dir: "a"})
	if err != nil {
		t.Fatal(err)
	}
	b.outside("rm -r a; ln -s b a")
	if _, err := b.Start(t.Context(), req); fault.CodeOf(err) != fault.Conflict {
		t.Errorf("got %v", err)
	}
	b.outside("test ! -e b/ran")
}

func TestKillingTheKeeperIsReported(t *testing.T) {
	needUnix(t)
	text, _ := newBench(t, nil).run(Request{Command: "kill -9 $PPID"})
	wantText(t, text, "WARNING", "may still be running")
}
