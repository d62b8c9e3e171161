//go:build unix

package proc_test

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"arenabridge/internal/platform/proc"
	"arenabridge/internal/platform/proc/proctest"
)

func sh(script string, args ...string) proc.Spec {
	return proc.Spec{Argv: append([]string{"sh", "-c", script, "sh"}, args...)}
}

func TestKeepersAreUsedAgain(t *testing.T) {
	keepers := map[string]bool{}
	for range 10 {
		tree := start(t.Context(), t, sh("echo $PPID"))
		keepers[stdout(tree)] = true
		tree.Wait()
	}
	if len(keepers) > 2 {
		t.Errorf("ten programs in a row had %d keepers", len(keepers))
	}
}

func TestASignalledKeeperTakesItsTreeAlong(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		witness := proctest.NewWitness(t)
		tree := start(t.Context(), t, sh(`echo $PPID; "$@"`, proctest.Argv("hold", witness.Addr())...))
		line, _ := bufio.NewReader(tree.Stdout).ReadString('\n')
		keeper, err := strconv.Atoi(strings.TrimSpace(line))
		if err != nil {
			t.Fatal(err)
		}
		witness.Await(1)
		if err := syscall.Kill(keeper, signal); err != nil {
			t.Fatal(err)
		}
		if exit := tree.Wait(); !exit.Killed || exit.Untraced != (signal == syscall.SIGKILL) {
			t.Errorf("%v: got %+v", signal, exit)
		}
		witness.WantDead()
		TestExitCode(t)
	}
}

func TestAStoppedKeeperDoesNotSaveItsTree(t *testing.T) {
	for _, script := range []string{`kill -STOP $PPID; "$@"`, `"$@" & while kill -STOP $PPID; do :; done`} {
		witness := proctest.NewWitness(t)
		tree := start(t.Context(), t, sh(script, proctest.Argv("family", witness.Addr())...))
		witness.Await(proctest.FamilySize)
		tree.Kill()
		witness.WantDead()
		if exit := tree.Wait(); !exit.Killed || exit.Code != 137 || exit.Untraced {
			t.Errorf("%s: got %+v", script, exit)
		}
	}
	if exit := start(t.Context(), t, sh("kill -STOP $PPID; exit 3")).Wait(); exit.Code != 3 || exit.Killed {
		t.Errorf("a program that stops its keeper and exits: got %+v", exit)
	}
}

func TestAChildInheritsOnlyItsOwnFiles(t *testing.T) {
	file, err := os.Open("proc.go")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	spec := sh(`head -c 15 <&3; for fd in $(seq 4 30); do if test -e /dev/fd/$fd; then echo " and $fd"; fi; done`)
	spec.Files = []*os.File{file}
	if got := stdout(start(t.Context(), t, spec)); got != "// Package proc" {
		t.Errorf("got %q", got)
	}
}

func TestTerminalIsTheControllingOne(t *testing.T) {
	spec := sh("stty size </dev/tty")
	spec.Terminal = true
	if got, want := stdout(start(t.Context(), t, spec)), fmt.Sprintf("%d %d\r\n", proc.Rows, proc.Columns); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
