// Package proctest helps to test code that starts process trees.
//
// Under [Main], the test binary can play a child on any system: see [Argv].
// A child that must be seen to die holds a connection to a [Witness], which
// works without process ids, and ends any stray when the test is over.
package proctest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"testing"
	"time"

	"arenabridge/internal/platform/proc"
)

// Patience is how long a test waits for what must happen.
const Patience = 60 * time.Second

// FamilySize is the number of processes that the "family" role keeps alive.
const FamilySize = 4

const roleArg = "__role"

// Main is a TestMain for a package that starts trees.
func Main(m *testing.M) {
	var err error
	switch {
	case len(os.Args) > 1 && os.Args[1] == proc.ChildArg:
		err = proc.RunChild()
	case len(os.Args) > 2 && os.Args[1] == roleArg:
		err = play(os.Args[2], os.Args[3:])
	default:
		// Or every child of a -race build would sleep for a second as it exits.
		err = os.Setenv("GORACE", "atexit_sleep_ms=0")
		if err == nil {
			os.Exit(m.Run())
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Argv returns the command that runs the test binary in a role:
//
//	args ARG...   print the arguments as JSON
//	print FILE    print a file's bytes
//	exit CODE     exit with a code
//	greet         ask for a name, and answer "hello NAME"
//	hold ADDR     connect to a witness, and live until it hangs up
//	daemon ADDR   leave a detached "hold" behind, and exit once it has connected
//	family ADDR   hold, with a plain child, a detached child and a daemon
//	app ADDR      start a family as a tree, as ArenaBridge would, and wait
func Argv(role string, args ...string) []string {
	self, err := os.Executable()
	if err != nil {
		panic(err)
	}
	return append([]string{self, roleArg, role}, args...)
}

func play(role string, args []string) error {
	switch role {
	case "args":
		return json.NewEncoder(os.Stdout).Encode(args)
	case "print":
		data, err := os.ReadFile(args[0])
		_, _ = os.Stdout.Write(data) // the reader misses what is lost
		return err
	case "exit":
		code, _ := strconv.Atoi(args[0])
		os.Exit(code)
	case "greet":
		return greet()
	case "hold":
		return hold(args[0])
	case "daemon":
		return spawn("hold", args[0], true)
	case "family":
		// On macOS, a daemon with a session of its own is the stated limit.
		daemon := "daemon"
		if runtime.GOOS == "darwin" {
			daemon = "hold"
		}
		return errors.Join(spawn("hold", args[0], false), spawn("hold", args[0], true), spawn(daemon, args[0], false), hold(args[0]))
	case "app":
		return app(args[0])
	}
	return fmt.Errorf("no role named %s", role)
}

func greet() error {
	in, out := os.Stdin, os.Stdout
	if _, err := out.Stat(); err != nil {
		// Wine 8 attaches a child to its pseudo-console, but gives it no standard handles.
		in, _ = os.OpenFile("CONIN$", os.O_RDWR, 0)
		out, _ = os.OpenFile("CONOUT$", os.O_RDWR, 0)
	}
	var name string
	fmt.Fprint(out, "name? ")
	_, err := fmt.Fscanln(in, &name)
	fmt.Fprintln(out, "hello", name)
	return err
}

func hold(addr string) error {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return err
	}
	fmt.Println("holding")
	_, _ = io.Copy(io.Discard, conn)
	return nil
}

// spawn starts a child that shares our stderr, and waits for its first byte
// of output or its end.
func spawn(role, addr string, detach bool) error {
	argv := Argv(role, addr)
	child := exec.Command(argv[0], argv[1:]...)
	child.Stderr = os.Stderr
	if detach {
		child.SysProcAttr = detached()
	}
	out, err := child.StdoutPipe()
	if err == nil {
		err = child.Start()
	}
	if err == nil {
		_, _ = out.Read(make([]byte, 64))
	}
	return err
}
