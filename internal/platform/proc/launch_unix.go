//go:build unix

package proc

import (
	"context"
	"encoding/gob"
	"errors"
	"net"
	"os"
	"path/filepath"
	"syscall"

	"github.com/charmbracelet/x/xpty"
	"golang.org/x/sys/unix"

	"arenabridge/internal/platform/fault"
)

var errKeeper = fault.DefineReason("proc.keeper", "its keeper failed: {cause}")

// launch has a keeper start the program. The function it returns waits until
// the tree is gone, killing it if the context ends first.
func (t *Tree) launch(path string, spec Spec) (func(context.Context) Exit, error) {
	open := func() ([3]*os.File, error) { return t.openPipes(spec.Input) }
	if spec.Terminal {
		open = t.openTerminal
	}
	stdio, err := open()
	defer closeAll(stdio[:]...)
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(spec.Dir)
	if err != nil {
		return nil, err
	}
	k, line, err := acquireKeeper()
	if err != nil {
		return nil, err
	}

	replies := gob.NewDecoder(line)
	leader, err := k.place(line, replies, order{path, spec.Argv, dir, spec.Env, spec.Terminal && !spec.Unclaimed}, append(stdio[:], spec.Files...))
	if err != nil {
		k.close()
		return nil, errors.Join(err, line.Close())
	}
	return func(ctx context.Context) (exit Exit) {
		defer line.Close()
		// To the keeper, a kill looks just like our death.
		defer context.AfterFunc(ctx, func() {
			_ = line.CloseWrite()
			k.wake()
		})()
		if err := k.await(ctx, replies, &exit); err != nil {
			exit = endWithoutKeeper(leader)
		}
		// A keeper that was stopped can't tell that it was we who killed.
		exit.Killed = exit.Killed || ctx.Err() != nil && exit.Code == 128+int(syscall.SIGKILL)
		if exit.Untraced || len(exit.Survivors) > 0 {
			k.close()
		} else {
			k.release()
		}
		return exit
	}, nil
}

// place gives the keeper an order, and returns the program's process id: 0 if
// the keeper was killed before it could tell, as it may be by that program.
func (k *keeper) place(line *net.UnixConn, replies *gob.Decoder, o order, files []*os.File) (int, error) {
	err := sendFiles(line, files...)
	if err == nil {
		err = gob.NewEncoder(line).Encode(o)
	}
	if err == nil {
		err = k.await(context.Background(), replies, new(accepted))
	}
	if err != nil {
		return 0, errKeeper.Because(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var begun started
	if k.await(ctx, replies, &begun) == nil && begun.Failure != "" {
		return 0, errors.New(begun.Failure)
	}
	return begun.PID, nil
}

// openTerminal is like openPipes, for a pseudo-terminal.
func (t *Tree) openTerminal() (child [3]*os.File, err error) {
	pty, err := xpty.NewUnixPty(Columns, Rows)
	if err != nil {
		return child, err
	}
	defer pty.Master().Close()
	child = [3]*os.File{pty.Slave(), pty.Slave(), pty.Slave()}
	// Only a file that is born non-blocking lets Close interrupt a read or write.
	master, err := unix.FcntlInt(pty.Master().Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return child, err
	}
	err = unix.SetNonblock(master, true)
	t.Stdout = os.NewFile(uintptr(master), "terminal")
	t.Stdin = t.Stdout
	return child, err
}
