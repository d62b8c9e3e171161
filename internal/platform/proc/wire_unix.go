//go:build unix

package proc

import (
	"errors"
	"net"
	"os"
	"syscall"
)

// A keeper's control socket carries one new socket, the line, for each tree.
// On the line we send the child's files and an order, and the keeper answers
// with accepted, started and an Exit. The encoding is gob, because arguments
// and environments need not be UTF-8.

type order struct {
	Path  string
	Argv  []string
	Dir   string
	Env   []string
	Claim bool // make stdin its controlling terminal
}

// accepted says that from now on the program may be running.
type accepted bool

type started struct {
	PID     int
	Failure string
}

func socketPair() (ours *net.UnixConn, theirs *os.File, err error) {
	// macOS has no SOCK_CLOEXEC, so hold off forks until the flag is set.
	syscall.ForkLock.RLock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(fds[0])
		syscall.CloseOnExec(fds[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, err
	}
	theirs = os.NewFile(uintptr(fds[1]), "socket")
	if ours, err = intoConn(os.NewFile(uintptr(fds[0]), "socket")); err != nil {
		return nil, nil, errors.Join(err, theirs.Close())
	}
	return ours, theirs, nil
}

// intoConn turns a socket's file into a connection, and closes the file.
func intoConn(file *os.File) (*net.UnixConn, error) {
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	socket, ok := conn.(*net.UnixConn)
	if !ok {
		return nil, errors.Join(errors.New("not a Unix socket"), conn.Close())
	}
	return socket, nil
}

// sendFiles sends each file with one byte, which is 1 if another follows.
func sendFiles(conn *net.UnixConn, files ...*os.File) error {
	for i, file := range files {
		more := []byte{0}
		if i+1 < len(files) {
			more[0] = 1
		}
		if _, _, err := conn.WriteMsgUnix(more, syscall.UnixRights(int(file.Fd())), nil); err != nil {
			return err
		}
	}
	return nil
}

func receiveFiles(conn *net.UnixConn) ([]*os.File, error) {
	var files []*os.File
	more, control := []byte{1}, make([]byte, syscall.CmsgSpace(4))
	for more[0] == 1 {
		_, n, _, _, err := conn.ReadMsgUnix(more, control)
		if err != nil {
			return nil, err
		}
		messages, err := syscall.ParseSocketControlMessage(control[:n])
		if err != nil || len(messages) != 1 {
			return nil, errors.Join(errors.New("no file came"), err)
		}
		fds, err := syscall.ParseUnixRights(&messages[0])
		if err != nil || len(fds) != 1 {
			return nil, errors.Join(errors.New("no file came"), err)
		}
		files = append(files, os.NewFile(uintptr(fds[0]), "received"))
	}
	return files, nil
}
