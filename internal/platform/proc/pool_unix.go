//go:build unix

package proc

import (
	"context"
	"encoding/gob"
	"errors"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// wakeInterval is the pause between two attempts to wake a keeper that we wait for.
const wakeInterval = 500 * time.Millisecond

// A keeper is our hold on a process that runs [RunChild].
type keeper struct {
	control *net.UnixConn
	process *os.Process
}

// idle holds the keepers that wait for another tree.
var idle = make(chan *keeper, 2)

// acquireKeeper finds a keeper, and opens a line to it that serves one tree.
func acquireKeeper() (k *keeper, line *net.UnixConn, err error) {
	line, theirs, err := socketPair()
	if err != nil {
		return nil, nil, err
	}
	defer theirs.Close()
	for fresh := false; !fresh; {
		select {
		case k = <-idle:
		default:
			fresh = true
			if k, err = startKeeper(); err != nil {
				return nil, nil, errors.Join(err, line.Close())
			}
		}
		if err = sendFiles(k.control, theirs); err == nil {
			k.wake()
			return k, line, nil
		}
		k.close() // it died while idle
	}
	return nil, nil, errors.Join(err, line.Close())
}

func (k *keeper) release() {
	select {
	case idle <- k:
	default:
		k.close()
	}
}

func (k *keeper) close() { _ = k.control.Close() }

// wake undoes a SIGSTOP, which any program can send to its parent.
func (k *keeper) wake() { _ = k.process.Signal(syscall.SIGCONT) }

// await reads the keeper's next reply. If that is still due after ctx has
// ended, something keeps stopping the keeper: then we kill its tree ourselves,
// and in the end the keeper too.
func (k *keeper) await(ctx context.Context, replies *gob.Decoder, reply any) error {
	heard := make(chan error, 1)
	go func() { heard <- replies.Decode(reply) }()
	for overdue := time.Duration(0); ; k.wake() {
		select {
		case err := <-heard:
			return err
		case <-time.After(wakeInterval):
		}
		if ctx.Err() != nil {
			overdue += wakeInterval
		}
		if overdue > wakeInterval {
			kill(family(func(p process) bool { return p.parent == k.process.Pid }))
		}
		if overdue > 2*patience {
			_ = k.process.Kill()
		}
	}
}

func startKeeper() (*keeper, error) {
	if len(os.Args) > 1 && os.Args[1] == ChildArg {
		return nil, errors.New("this binary does not call proc.RunChild") // and would multiply without end
	}
	self, err := executable()
	if err != nil {
		return nil, err
	}
	ours, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	// With a name and a session of its own, the keeper is spared by whatever
	// kills us by name or by process group.
	child := &exec.Cmd{
		Path: self, Args: []string{keeperName, ChildArg}, Dir: "/",
		Env:         append([]string{"GOMAXPROCS=2"}, loaderEnviron()...),
		Stdin:       theirs,
		SysProcAttr: keeperAttributes(),
	}
	if err := child.Start(); err != nil {
		return nil, errors.Join(err, ours.Close())
	}
	go func() { _ = child.Wait() }()
	return &keeper{control: ours, process: child.Process}, nil
}

// loaderEnviron returns what our binary may need to find its libraries.
func loaderEnviron() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return !strings.HasPrefix(entry, "LD_") && !strings.HasPrefix(entry, "DYLD_")
	})
}
