// Package sandbox confines a program with bubblewrap, on Linux.
//
// The program gets an empty file system, no network but a private localhost, and
// no view of other processes. Into that go, by allowlist: the system's programs, the user's
// toolchains, a private cache, and the workspace with its protected names
// covered. Everything keeps its real path, so the program's output needs no
// translation.
//
// The package only builds command lines. The caller starts them.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc"
)

// Program is the name of bubblewrap's executable, and of its processes.
const Program = "bwrap"

var (
	errUnsupported = fault.Define(fault.Unavailable, "command.sandbox_unsupported",
		"There is no sandbox on {system} yet.",
		"Choose the approve mode, in which each command waits for the operator.")
	errMissing = fault.Define(fault.Unavailable, "command.sandbox_missing",
		"The sandbox needs bubblewrap, which is not installed.",
		"Install the bubblewrap package (on Debian or Ubuntu: sudo apt install bubblewrap), or choose the approve mode.")
	errBroken = fault.Define(fault.Unavailable, "command.sandbox_broken",
		"bubblewrap can't make a sandbox here: {cause}.",
		"Update bubblewrap and allow it user namespaces (on Ubuntu, with an AppArmor profile for bwrap), or choose the approve mode.")
	errSetup = fault.Define(fault.Unavailable, "command.sandbox_setup",
		"The sandbox could not be set up: {cause}.",
		"Nothing was run. Try again, or ask to run the command unsandboxed.")
)

// isolation is what every sandbox gives up. bubblewrap lets root keep its
// capabilities unless told otherwise. The caller starts it in a new session,
// so it has no terminal but its own to type into.
var isolation = []string{"--unshare-all", "--cap-drop", "ALL"}

// working holds bubblewrap's path once it has been seen to work.
var working atomic.Pointer[string]

// Probe returns nil if a sandbox can be made here, or else the reason and the
// remedy. It remembers a success.
func Probe() error {
	if working.Load() != nil {
		return nil
	}
	path, err := probe(os.Environ())
	if err == nil {
		working.Store(&path)
	}
	return err
}

func probe(env []string) (string, error) {
	if runtime.GOOS != "linux" {
		return "", errUnsupported.With("system", cmp.Or(map[string]string{"windows": "Windows", "darwin": "macOS"}[runtime.GOOS], runtime.GOOS))
	}
	path, err := proc.LookPath(Program, env)
	if err != nil {
		return "", errMissing
	}
	root, err := os.Open("/")
	if err != nil {
		return "", errBroken.Because(err)
	}
	defer root.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	trial := exec.CommandContext(ctx, path, slices.Concat(isolation,
		[]string{"--die-with-parent", "--ro-bind-fd", "3", "/", "--proc", "/proc", "--dev", "/dev", "/bin/sh", "-c", ":"})...)
	trial.Env, trial.ExtraFiles, trial.WaitDelay = []string{}, []*os.File{root}, time.Second
	if said, err := trial.CombinedOutput(); err != nil {
		return "", errBroken.Because(errors.New(cmp.Or(strings.TrimRight(string(said), ".\n"), err.Error())))
	}
	return path, nil
}

// A Sandbox makes cells for one workspace.
type Sandbox struct {
	root, state, cache string

	covering     sync.Mutex // guards the stand-in files and the placeholder
	placeholders int        // cells that rely on the empty .git
}

// New returns the sandbox of the workspace at root, a path with no links in it.
// The state folder is never shown. The cache folder is made when first needed.
func New(root, state, cache string) *Sandbox {
	return &Sandbox{root: root, state: state, cache: cache}
}

// A Plan describes what one program may reach.
type Plan struct {
	Program  string   // its absolute path
	Dir      string   // where it starts
	Env      []string // the environment that it would have outside
	Folders  []string // more to show, read-only
	Writable bool     // it may change the workspace
	Terminal bool     // its stdin is a terminal that no session has claimed
	Network  *Network // the localhost that it shares; nil is one of its own

	// Protected paths in the workspace: relative, with slashes, parents first.
	Secret, Sensitive []string
	// Obeyed are sensitive links, and what git runs or reads. Whatever they lead to is made read-only.
	Obeyed []string
}

// A Cell is the sandbox of one program: start Prefix followed by the program's
// own arguments, with Env and Files, in a new session.
type Cell struct {
	Prefix []string
	Env    []string
	Files  []*os.File // none unless the plan is Writable

	view     *view
	masked   []string
	footings []footing
	held     []*os.File // the namespaces that Prefix names
	notes    []*fault.Notice
	release  func()
}

// Open prepares a cell, which must be closed after its program has ended.
func (s *Sandbox) Open(plan Plan) (*Cell, error) {
	if err := Probe(); err != nil {
		return nil, err
	}
	c := &Cell{view: newView(s.root, s.state, plan.Env)}
	if err := s.furnish(c, plan); err != nil {
		c.Close()
		if errors.Is(err, errTooManyProtected) {
			return nil, tooManyProtected(plan)
		}
		return nil, errSetup.Because(err)
	}
	return c, nil
}

func (s *Sandbox) furnish(c *Cell, plan Plan) error {
	bwrap := *working.Load()
	if within(s.root, bwrap) {
		return errInWorkspace.With("path", bwrap)
	}
	// The program can write only to the first of these.
	cache, masks := filepath.Join(s.cache, "cache"), filepath.Join(s.cache, "masks")
	if err := errors.Join(os.MkdirAll(cache, 0o700), os.MkdirAll(masks, 0o700)); err != nil {
		return err
	}
	c.view.showSystem(cache)
	c.Env = c.view.showToolchains(plan.Program, plan.Env)
	for _, folder := range plan.Folders {
		if err := c.view.show(folder); err != nil {
			c.notes = append(c.notes, noteLeftOut.With("path", folder).Because(err))
		}
	}
	covers, err := s.cover(c, plan, masks)
	c.Prefix = slices.Concat(c.isolate(bwrap, plan.Network), c.view.args(), covers, []string{"--remount-ro", "/", "--chdir", plan.Dir, "--"})
	if plan.Terminal {
		// If bubblewrap shared the terminal's session, Ctrl-C would kill it too.
		c.Prefix = append(c.Prefix, "setsid", "-c")
	}
	return err
}

// isolate returns the start of the command line. If the shared network can't be
// had, the cell gets one of its own, which reaches even less.
func (c *Cell) isolate(bwrap string, network *Network) []string {
	alone := append([]string{bwrap}, isolation...)
	if network == nil {
		return alone
	}
	join, held, err := network.join(c.view.root)
	if err != nil {
		c.notes = append(c.notes, noteOwnLocalhost.Because(err))
		return alone
	}
	c.held = held
	return slices.Concat(join, alone, []string{"--share-net"})
}

// Close frees what the cell holds. A nil cell holds nothing.
func (c *Cell) Close() {
	if c == nil {
		return
	}
	closeAll(c.Files)
	closeAll(c.held)
	for _, f := range c.footings {
		_ = f.held.Close()
	}
	if c.release != nil {
		c.release()
		c.release = nil
	}
}

// within reports whether path is dir or lies below it.
func within(dir, path string) bool {
	return dir != "" && (path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/"))
}
