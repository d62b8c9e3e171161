// Package proc starts child processes that cannot outlive us.
//
// The unit is a [Tree]: a program and everything that it starts. A tree ends
// as a whole when its program exits, when its context ends, or when our own
// process dies, even by SIGKILL. Ending one tree never touches another.
//
// On Windows a tree is a Job Object that kills on close. Elsewhere it is in
// the care of a keeper: a second copy of this binary, which starts the program
// and ends the tree as soon as its socket to us closes. On Linux the keeper is
// a child subreaper, so a process that detaches itself becomes the keeper's
// child instead of init's. A keeper has one tree at a time, so whatever it
// adopts belongs to that tree; and it is used again afterwards, because our
// binary is slow to start. macOS has no subreapers: there, a process that
// leaves both its session and its parent escapes.
//
// A program that uses this package, and so a test's TestMain, must call
// [RunChild] when its first argument is [ChildArg].
package proc

import (
	"context"
	"os"
	"time"

	"arenabridge/internal/platform/fault"
)

// ChildArg is the argument that asks our binary to call [RunChild].
const ChildArg = "__keeper"

// The size of every terminal.
const (
	Columns = 120
	Rows    = 30
)

const (
	// linger is how long the rest of a tree may take to finish after its
	// program has exited, as tee must in `make > >(tee log)`.
	linger = 200 * time.Millisecond
	// patience is how long a killed tree may take to die.
	patience = 5 * time.Second
	// recheck is the pause between two looks at a tree that is ending.
	recheck = 5 * time.Millisecond
)

var errStart = fault.Define(fault.Unavailable, "proc.start",
	"{program} could not be started: {cause}.",
	"Check that the program and its folder exist, and that you may run it.")

// A Spec describes a program to start.
type Spec struct {
	Argv []string // a bare Argv[0] is looked up on Env's PATH
	Dir  string   // "" is our own folder
	Env  []string // the whole environment, usually from [Environ]

	Input    bool // give it a pipe as stdin, instead of the null device
	Terminal bool // give it a terminal as stdin, stdout and stderr

	Files     []*os.File // Unix only: inherited as descriptors 3 and up
	Unclaimed bool       // Unix only: the terminal controls no session yet, so that a descendant can claim it
	CmdLine   string     // Windows only: the raw command line, for a program with its own quoting rules
}

// An Exit tells how a tree ended.
type Exit struct {
	Code      int      // the program's exit code, 128+N after signal N, or -1 if unknown
	Killed    bool     // the program was still running when we ended the tree
	Leftovers []string // names of the processes that outlived the program, and were ended
	Survivors []string // names of the processes that could not be ended, such as another user's
	Untraced  bool     // the keeper was killed, so processes may have survived unseen
}

// A Tree is a running program and its descendants. The caller must keep
// reading Stdout and Stderr, and call [Tree.Close] in the end.
type Tree struct {
	Stdin  *os.File // nil without Spec.Input or Spec.Terminal
	Stdout *os.File
	Stderr *os.File // nil on a terminal

	kill context.CancelFunc
	done chan struct{}
	exit Exit
}

// Start starts a tree, which is killed when ctx ends.
func Start(ctx context.Context, spec Spec) (*Tree, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	path, err := LookPath(spec.Argv[0], spec.Env)
	if err != nil {
		return nil, err
	}
	t := &Tree{done: make(chan struct{})}
	wait, err := t.launch(path, spec)
	if err != nil {
		closeAll(t.Stdin, t.Stdout, t.Stderr)
		return nil, errStart.With("program", spec.Argv[0]).Because(err)
	}
	ctx, t.kill = context.WithCancel(ctx)
	go func() {
		defer close(t.done)
		defer t.kill()
		t.exit = wait(ctx)
	}()
	return t, nil
}

// Kill begins to end the tree, and returns at once.
func (t *Tree) Kill() { t.kill() }

// Done is closed once the whole tree is gone.
func (t *Tree) Done() <-chan struct{} { return t.done }

// Wait waits until the whole tree is gone. Its last output may still be unread.
func (t *Tree) Wait() Exit {
	<-t.done
	return t.exit
}

// Close kills the tree, waits until it is gone, and closes our ends of its
// streams.
func (t *Tree) Close() {
	t.Kill()
	t.Wait()
	closeAll(t.Stdin, t.Stdout, t.Stderr)
}

// openPipes fills in our ends of the standard streams and returns the child's,
// which the caller must close even after an error.
func (t *Tree) openPipes(input bool) (child [3]*os.File, err error) {
	if input {
		child[0], t.Stdin, err = os.Pipe()
	} else {
		child[0], err = os.Open(os.DevNull)
	}
	if err == nil {
		t.Stdout, child[1], err = os.Pipe()
	}
	if err == nil {
		t.Stderr, child[2], err = os.Pipe()
	}
	return child, err
}

// closeAll closes files, which may be nil or already closed.
func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
