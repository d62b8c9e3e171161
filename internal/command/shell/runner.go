// Package shell runs an agent's shell commands in a workspace: on pipes or
// in a terminal, confined by the sandbox or not. It knows nothing of who may
// run what; by the time [Runner.Start] is called, that has been decided.
//
// A command is a process tree that ends as a whole (package proc). Its output
// is kept in bounded memory (package output).
package shell

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"arenabridge/internal/command/shell/output"
	"arenabridge/internal/command/shell/sandbox"
	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/mask"
)

// The limits on commands.
const (
	DefaultTimeout = 5 * time.Minute
	MaxTimeout     = time.Hour
	MaxTerminals   = 8
	MaxPiped       = 64               // commands at once, besides terminals
	IdleLimit      = 30 * time.Minute // for a terminal with neither input nor output
)

// Config is what a [Runner] needs for as long as it lives.
type Config struct {
	Workspace *workspace.Workspace
	Mask      *mask.Masker   // of the output that agents read; optional
	Known     *mask.Known    // is told the keys in the user's profile; optional
	StateDir  string         // never visible in the sandbox
	CacheDir  string         // this workspace's private folder for the sandbox; it may lie in StateDir
	Options   func() Options // read for each command; optional
	OnOutput  func()         // some command printed something; must not block; optional
}

// Options are the operator's settings.
type Options struct {
	Shell    string   // a name or path; "" is the default
	ReadOnly []string // more folders to show in the sandbox
	Hidden   []string // names of variables to remove, such as model keys
}

// A Request is a command that an agent wants to run.
type Request struct {
	Command  string
	Dir      string        // relative to the workspace
	Timeout  time.Duration // 0 is the default; a terminal has none
	Terminal bool
	Sandbox  bool
	Network  *sandbox.Network // the localhost that it shares in the sandbox; nil is one of its own
	Encoding string           // of the output; "" is UTF-8

	// Caveat is set by [Runner.Check]: a sentence on what it dropped from the request.
	Caveat string
}

// A Runner runs the commands of one workspace.
type Runner struct {
	config    Config
	sandbox   *sandbox.Sandbox
	idleLimit time.Duration
	login     func() proc.Profile
	output    output.Room

	mu        sync.Mutex
	life      context.Context
	end       context.CancelFunc
	terminals int
	piped     int
	running   sync.WaitGroup
}

// New returns a Runner. It starts nothing until it is used.
func New(config Config) *Runner {
	if config.Options == nil {
		config.Options = func() Options { return Options{} }
	}
	if config.OnOutput == nil {
		config.OnOutput = func() {}
	}
	r := &Runner{
		config:    config,
		sandbox:   sandbox.New(config.Workspace.Root(), config.StateDir, config.CacheDir),
		idleLimit: IdleLimit,
		login:     proc.Login,
	}
	r.life, r.end = context.WithCancel(context.Background())
	return r
}

// Close ends every command, returns when they are gone, and refuses new ones.
func (r *Runner) Close() {
	r.mu.Lock()
	r.end()
	r.mu.Unlock()
	r.running.Wait()
}

// Shell describes the shell, with what a model must know to write for it.
func (r *Runner) Shell() string {
	sh, err := identifyShell(r.config.Options().Shell)
	if err != nil {
		return "none: " + fault.From(err).Message
	}
	return sh.String()
}

// Check refuses a request that can't run, so that nobody is asked to approve
// it. It returns the request with Dir spelled as on disk and Timeout filled in.
func (r *Runner) Check(req Request) (Request, error) {
	switch {
	case strings.TrimSpace(req.Command) == "":
		return req, fault.Newf(fault.Invalid, "The command is empty.").Hintf("Give a command for the shell to run.")
	case strings.ContainsRune(req.Command, 0):
		return req, fault.Newf(fault.Invalid, "The command holds a NUL character.").Hintf("Remove it, or write it as an escape that the shell expands.")
	case req.Terminal:
		if req.Timeout != 0 {
			req.Timeout, req.Caveat = 0, "timeout_seconds was ignored: a terminal has no time limit, and runs until it exits, is cancelled or is left idle."
		}
	case req.Timeout < 0 || req.Timeout > MaxTimeout:
		return req, fault.Newf(fault.Invalid, "A timeout of %g s is outside the limit: it must be over 0 and at most %g s.", req.Timeout.Seconds(), MaxTimeout.Seconds()).
			Hintf("For longer work set terminal to true: a terminal has no time limit.")
	default:
		req.Timeout = cmp.Or(req.Timeout, DefaultTimeout)
	}
	proc.ReadProfile() // while the operator decides
	if _, err := charset.Named(req.Encoding); err != nil {
		return req, err
	}
	dir, err := r.folder(req.Dir)
	if err != nil {
		return req, err
	}
	req.Dir = dir
	if req.Sandbox {
		if err := ProbeSandbox(); err != nil {
			return req, err
		}
	}
	sh, err := identifyShell(r.config.Options().Shell)
	if err != nil {
		return req, err
	}
	if err := sh.check(req.Command); err != nil {
		return req, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return req, r.checkCapacity(req.Terminal)
}

// folder returns the workspace's own name for dir, with links resolved.
func (r *Runner) folder(dir string) (string, error) {
	dir, err := r.config.Workspace.Folder(cmp.Or(dir, "."))
	if err != nil {
		return "", err
	}
	dir, err = filepath.Rel(r.config.Workspace.Root(), dir)
	return filepath.ToSlash(dir), err
}
