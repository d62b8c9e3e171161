//go:build e2e && linux

// Package e2e tests the built app from outside, as a person uses it: the real
// window on a virtual display, and the console in Chromium. Input comes from a
// real pointer and keyboard; a debugging port is used to read the page.
//
// Only Cloudflare's edge and the model are stood in for. The frontend must be built first.
package e2e

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience is generous, for a loaded machine. A passing test never waits it out.
const patience = 45 * time.Second

// binary is the app, built with the e2e tag. Its path has a space in it, as is usual on Windows.
var binary string

func TestMain(m *testing.M) {
	flag.Parse()
	dir, err := os.MkdirTemp("", "arenabridge-e2e-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "my apps", "arenabridge")
	if err := build(binary, "arenabridge/app", "e2e"); err != nil {
		panic(err)
	}
	m.Run()
}

func build(output, pkg string, tags ...string) error {
	tags = append(tags, "desktop", "production", "webkit2_41")
	said, err := exec.Command("go", "build", "-tags", strings.Join(tags, ","), "-o", output, pkg).CombinedOutput()
	if err != nil {
		return fmt.Errorf("building %s: %w\n%s", pkg, err, said)
	}
	return nil
}

// check ends the test at an error.
func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits for something outside this process, which can't signal us.
func eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// A machine is a user's account with nothing in it: no settings, no display, no proxy.
type machine struct {
	t    testing.TB
	home string
	env  []string
}

func newMachine(t testing.TB) *machine {
	home, err := os.MkdirTemp("", "home") //nolint:usetesting // sockets live in it, so its path must be short
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	return &machine{t: t, home: home, env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "XDG_RUNTIME_DIR=" + home, "LANG=C.UTF-8", "SHELL=/bin/sh",
		"ARENABRIDGE_STATE=" + filepath.Join(home, "state"), "NO_AT_BRIDGE=1", "GIO_USE_VFS=local",
	}}
}

func (m *machine) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Dir = m.env, m.home
	return cmd
}

// run runs a program that must succeed, and returns what it printed.
func (m *machine) run(name string, args ...string) string {
	m.t.Helper()
	var stderr bytes.Buffer
	cmd := m.command(name, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		m.t.Fatalf("%s %q: %v\n%s%s", name, args, err, stdout, &stderr)
	}
	return string(stdout)
}

// A process runs beside the test, and at the latest ends with it.
type process struct {
	t      testing.TB
	cmd    *exec.Cmd
	stdout *bufio.Reader
	stderr bytes.Buffer
	exited chan struct{}
}

func (m *machine) start(name string, args ...string) *process {
	m.t.Helper()
	reader, writer, err := os.Pipe()
	check(m.t, err)
	defer writer.Close()
	p := &process{t: m.t, cmd: m.command(name, args...), stdout: bufio.NewReader(reader), exited: make(chan struct{})}
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = writer, &p.stderr, time.Second
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(m.t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // see exitCode
		close(p.exited)
	}()
	m.t.Cleanup(func() {
		p.stop()
		_ = reader.Close()
		if m.t.Failed() && filepath.Base(name) == filepath.Base(binary) {
			m.t.Logf("the app said:\n%s", &p.stderr)
		}
	})
	return p
}

func (p *process) stop() {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		select {
		case <-p.exited:
			return
		default:
			_ = syscall.Kill(-p.cmd.Process.Pid, signal)
		}
		select {
		case <-p.exited:
		case <-time.After(5 * time.Second):
		}
	}
}

// line returns the next line that the process prints.
func (p *process) line() string {
	p.t.Helper()
	line, err := p.stdout.ReadString('\n')
	if err != nil {
		p.t.Fatalf("%s ended with status %d: %s", p.cmd.Path, p.exitCode(), &p.stderr)
	}
	return strings.TrimSpace(line)
}

// exitCode waits for the process to end by itself.
func (p *process) exitCode() int {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.t.Fatalf("%s is still running", p.cmd.Path)
	}
	return p.cmd.ProcessState.ExitCode()
}
