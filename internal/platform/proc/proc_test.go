package proc_test

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc"
	"arenabridge/internal/platform/proc/proctest"
)

func TestMain(m *testing.M) { proctest.Main(m) }

func start(ctx context.Context, t *testing.T, spec proc.Spec) *proc.Tree {
	t.Helper()
	if spec.Env == nil {
		spec.Env = os.Environ()
	}
	tree, err := proc.Start(ctx, spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tree.Close)
	return tree
}

// stdout reads to the end, which on a terminal is an error.
func stdout(tree *proc.Tree) string {
	out, _ := io.ReadAll(tree.Stdout)
	return string(out)
}

func startFamily(ctx context.Context, t *testing.T) (*proc.Tree, *proctest.Witness) {
	t.Helper()
	witness := proctest.NewWitness(t)
	tree := start(ctx, t, proc.Spec{Argv: proctest.Argv("family", witness.Addr())})
	witness.Await(proctest.FamilySize)
	return tree, witness
}

func TestExitCode(t *testing.T) {
	exit := start(t.Context(), t, proc.Spec{Argv: proctest.Argv("exit", "3")}).Wait()
	if exit.Code != 3 || exit.Killed || len(exit.Leftovers)+len(exit.Survivors) > 0 {
		t.Errorf("got %+v", exit)
	}
}

func wantArgs(t *testing.T, argv, want []string) {
	t.Helper()
	out := stdout(start(t.Context(), t, proc.Spec{Argv: append(argv, want...)}))
	var got []string
	if err := json.Unmarshal([]byte(out), &got); err != nil || !slices.Equal(got, want) {
		t.Errorf("sent %q, and the child printed %s", want, out)
	}
}

func TestArgumentsArriveIntact(t *testing.T) {
	wantArgs(t, proctest.Argv("args"), []string{"", "a b", `say "hi"`, `C:\dir\`, `\"`, "%PATH%", "$HOME", "a&b|c", "你好", "two\nlines"})
}

func TestInput(t *testing.T) {
	for name, spec := range map[string]proc.Spec{"pipe": {Input: true}, "terminal": {Terminal: true}} {
		t.Run(name, func(t *testing.T) {
			spec.Argv = proctest.Argv("greet")
			tree := start(t.Context(), t, spec)
			if _, err := io.WriteString(tree.Stdin, "world\r\n"); err != nil {
				t.Fatal(err)
			}
			defer time.AfterFunc(proctest.Patience, tree.Close).Stop()
			lines := bufio.NewScanner(tree.Stdout)
			for !strings.Contains(lines.Text(), "hello") {
				if !lines.Scan() {
					t.Fatal("no greeting came")
				}
			}
			if exit := tree.Wait(); exit.Code != 0 {
				t.Errorf("got %+v", exit)
			}
		})
	}
}

func TestWithoutInputStdinIsAtItsEnd(t *testing.T) {
	if exit := start(t.Context(), t, proc.Spec{Argv: proctest.Argv("greet")}).Wait(); exit.Code != 1 {
		t.Errorf("got %+v", exit)
	}
}

func TestEndingTheContextEndsTheTree(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	tree, witness := startFamily(ctx, t)
	cancel()
	if exit := tree.Wait(); !exit.Killed || exit.Code != 137 || len(exit.Survivors) > 0 {
		t.Errorf("got %+v", exit)
	}
	witness.WantDead()
}

func TestKillSparesOtherTrees(t *testing.T) {
	_, older := startFamily(t.Context(), t)
	tree, doomed := startFamily(t.Context(), t)
	_, younger := startFamily(t.Context(), t)
	tree.Kill()
	tree.Wait()
	doomed.WantDead()
	older.WantAlive()
	younger.WantAlive()
}

func TestOurSuddenDeathEndsTheTree(t *testing.T) {
	witness := proctest.NewWitness(t)
	argv := proctest.Argv("app", witness.Addr())
	app := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	if err := app.Start(); err != nil {
		t.Fatal(err)
	}
	witness.Await(proctest.FamilySize)
	witness.WantAlive()
	if err := app.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = app.Wait()
	witness.WantDead()
}

func TestLeftoversEndWithTheProgram(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("macOS lets a daemon escape")
	}
	witness := proctest.NewWitness(t)
	tree := start(t.Context(), t, proc.Spec{Argv: proctest.Argv("daemon", witness.Addr())})
	witness.Await(1)
	if exit := tree.Wait(); exit.Code != 0 || exit.Killed || len(exit.Leftovers) != 1 || !strings.HasPrefix(exit.Leftovers[0], "proc.test") {
		t.Errorf("got %+v", exit)
	}
	witness.WantDead()
}

func TestStartFailures(t *testing.T) {
	_, err := proc.Start(t.Context(), proc.Spec{Argv: []string{"no-such-program"}, Env: os.Environ()})
	if fault.CodeOf(err) != fault.NotFound {
		t.Errorf("a missing program: %v", err)
	}
	_, err = proc.Start(t.Context(), proc.Spec{Argv: proctest.Argv("exit", "0"), Dir: filepath.Join(t.TempDir(), "gone")})
	if fault.CodeOf(err) != fault.Unavailable {
		t.Errorf("a missing folder: %v", err)
	}
	TestExitCode(t) // the keeper is none the worse
}

func TestEnvironHidesSecrets(t *testing.T) {
	for _, name := range []string{"ARENABRIDGE_STATE", "arenabridge_token", "MODEL_KEY", "MODEL_KEY_FILE"} {
		t.Setenv(name, "value")
	}
	env := proc.Environ("model_key")
	for name, want := range map[string]string{"ARENABRIDGE_STATE": "", "arenabridge_token": "", "MODEL_KEY": "", "MODEL_KEY_FILE": "value"} {
		if got := proc.Getenv(env, name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestLookPathSkipsRelativeFolders(t *testing.T) {
	dir, name := filepath.Split(proctest.Argv("exit")[0])
	t.Chdir(dir)
	if _, err := proc.LookPath(name, []string{"PATH=" + dir}); err != nil {
		t.Error(err)
	}
	if path, err := proc.LookPath(name, []string{"PATH=."}); err == nil {
		t.Errorf("found %s", path)
	}
}
