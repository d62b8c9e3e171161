//go:build unix

package proc

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"
)

const keeperName = "ab-keeper"

// RunChild is the keeper's main function. It looks after one tree after
// another, and returns once the process that started it lets go or dies.
func RunChild() error {
	control, err := intoConn(os.Stdin)
	if err != nil {
		return fmt.Errorf("%s is for ArenaBridge's own use: %w", ChildArg, err)
	}
	if err := errors.Join(becomeKeeper(), withholdFiles()); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, func() { _ = control.Close() })
	for {
		files, err := receiveFiles(control)
		if errors.Is(err, io.EOF) || ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
		line, err := intoConn(files[0])
		if err != nil {
			return err
		}
		if err := keep(ctx, line); err != nil {
			return err
		}
	}
}

// withholdFiles keeps from our children any descriptor that leaked to us, from
// a C library or from whatever started the app. It could be a way out of a sandbox.
func withholdFiles() error {
	dir, err := os.Open("/dev/fd")
	if err != nil {
		return err
	}
	defer dir.Close()
	open, err := dir.Readdirnames(0)
	for _, name := range open {
		if fd, err := strconv.Atoi(name); err == nil {
			syscall.CloseOnExec(fd)
		}
	}
	return err
}

// keep runs one tree, and returns when it is gone.
func keep(ctx context.Context, line *net.UnixConn) error {
	defer line.Close()
	files, err := receiveFiles(line)
	if err != nil {
		return err
	}
	var o order
	if err := gob.NewDecoder(line).Decode(&o); err != nil {
		return err
	}

	deaths := make(chan os.Signal, 1)
	signal.Notify(deaths, syscall.SIGCHLD)
	defer signal.Stop(deaths)
	replies := gob.NewEncoder(line)
	if err := replies.Encode(accepted(true)); err != nil {
		return err
	}
	pid, err := o.start(files)
	if err != nil {
		return replies.Encode(started{Failure: err.Error()})
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, line)
		cancel()
	}()
	// If nobody hears this, the line is closed, and the tree is about to end.
	_ = replies.Encode(started{PID: pid})
	w := ward{leader: pid, deaths: deaths, exit: Exit{Code: -1}}
	return replies.Encode(w.watch(ctx))
}

func (o order) start(files []*os.File) (pid int, err error) {
	defer closeAll(files...)
	attr := syscall.ProcAttr{Dir: o.Dir, Env: o.Env, Sys: &syscall.SysProcAttr{Setsid: true, Setctty: o.Claim}}
	for _, file := range files {
		attr.Files = append(attr.Files, file.Fd())
	}
	return syscall.ForkExec(o.Path, o.Argv, &attr)
}

// A ward is the tree in a keeper's care.
type ward struct {
	leader int
	deaths <-chan os.Signal
	exited bool // the leader has
	exit   Exit
}

// watch waits until the leader exits or ctx ends, and then ends the tree.
func (w *ward) watch(ctx context.Context) Exit {
	for w.reap(); !w.exited && ctx.Err() == nil; w.reap() {
		select {
		case <-w.deaths:
		case <-ctx.Done():
		}
	}
	if w.exit.Killed = !w.exited; w.exited {
		for until := time.Now().Add(linger); w.alive() && ctx.Err() == nil && time.Now().Before(until); {
			w.pause()
		}
		if w.alive() {
			w.exit.Leftovers = names(w.members())
		}
	}
	for until := time.Now().Add(patience); w.alive(); w.pause() {
		members := w.members()
		kill(members)
		if time.Now().After(until) {
			w.exit.Survivors = names(members)
			break
		}
	}
	return w.exit
}

// reap collects dead children, and reports whether any child is left.
func (w *ward) reap() bool {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil || pid == 0:
			return err == nil
		case pid == w.leader && !w.exited:
			w.exited, w.exit.Code = true, status.ExitStatus()
			if status.Signaled() {
				w.exit.Code = 128 + int(status.Signal())
			}
		}
	}
}

// alive reports whether any of the tree is left. A keeper that adopts orphans
// and has no children has no descendants, and need not list processes.
func (w *ward) alive() bool { return w.reap() || !adoptsOrphans && len(w.members()) > 0 }

func (w *ward) members() []process {
	self := os.Getpid()
	return family(func(p process) bool { return p.parent == self || !adoptsOrphans && p.session == w.leader })
}

func (w *ward) pause() {
	select {
	case <-w.deaths:
	case <-time.After(recheck):
	}
}
