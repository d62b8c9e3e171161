package shell

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"arenabridge/internal/command/shell/sandbox"
	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc"
)

// Why a command was killed.
var (
	errTimedOut  = errors.New("timed out")
	errUncovered = errors.New("a protected file was replaced")
)

var errFolderMoved = fault.Define(fault.Conflict, "command.folder_moved",
	"The folder {folder} now leads to {target}, so the command was not run.", "If that is the folder you mean, run the command again.")

// A launch is a command that is ready to start.
type launch struct {
	Request
	spec    proc.Spec
	charset charset.Charset
	shell   shell
	profile proc.Profile
	cell    *sandbox.Cell // nil outside the sandbox
}

// Start starts a request that [Runner.Check] returned, if it still passes and
// its folder is still the same. When ctx ends, the command and all that it
// started are killed.
func (r *Runner) Start(ctx context.Context, req Request) (*Process, error) {
	shown := path.Clean(req.Dir)
	req, err := r.Check(req)
	if err != nil {
		return nil, err
	}
	req.Dir = shown
	leave, err := r.admit(req.Terminal)
	if err != nil {
		return nil, err
	}
	ctx, kill := context.WithCancelCause(ctx)
	detach := context.AfterFunc(r.life, func() { kill(nil) })
	release := func() {
		detach()
		kill(nil)
		leave()
	}
	l, err := r.prepare(ctx, req)
	if err != nil {
		release()
		return nil, err
	}
	began := time.Now()
	tree, err := r.spawn(ctx, l)
	if err != nil {
		l.cell.Close()
		release()
		return nil, err
	}

	p := &Process{tree: tree, charset: l.charset, onOutput: r.config.OnOutput, limit: req.Timeout, done: make(chan struct{})}
	if req.Terminal {
		p.limit = r.idleLimit
	}
	p.deadline = time.AfterFunc(p.limit, func() { kill(errTimedOut) })
	p.connect(req.Terminal, &r.output)
	if p.mask = r.config.Mask; p.mask != nil {
		p.log.Find = p.mask.FindInDecoded(l.charset)
	}
	go func() {
		if l.cell != nil && awaitReplacement(l.cell, tree.Done()) {
			kill(errUncovered)
		}
		exit := tree.Wait()
		p.result = Result{ExitCode: exit.Code, Killed: exit.Killed, Duration: time.Since(began)}
		p.result.TimedOut = exit.Killed && errors.Is(context.Cause(ctx), errTimedOut)
		p.drain()
		p.learnSecrets(r.life)
		l.annotate(p, exit, context.Cause(ctx))
		l.cell.Close()
		release()
		p.finish()
	}()
	return p, nil
}

func (r *Runner) prepare(ctx context.Context, req Request) (*launch, error) {
	options := r.config.Options()
	select {
	case <-proc.ReadProfile():
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	l := &launch{Request: req, profile: r.login()}
	r.learnProfile(l.profile)
	l.spec = proc.Spec{
		Dir:      filepath.Join(r.config.Workspace.Root(), filepath.FromSlash(req.Dir)),
		Env:      l.profile.Environ(options.Hidden...),
		Terminal: req.Terminal,
	}
	sh, err := findShell(options.Shell, l.spec.Env)
	if err != nil {
		return nil, err
	}
	if l.charset, err = outputCharset(req); err != nil {
		return nil, err
	}
	if req.Sandbox {
		plan := sandbox.Plan{Program: sh.path, Dir: l.spec.Dir, Env: l.spec.Env, Folders: options.ReadOnly, Writable: true, Terminal: req.Terminal}
		plan.Network = req.Network
		if l.cell, err = r.openCell(ctx, plan); err != nil {
			return nil, err
		}
		l.spec.Env, l.spec.Files, l.spec.Unclaimed = l.cell.Env, l.cell.Files, true
	}
	l.spec.Env = proc.Setenv(l.spec.Env, unattended(req.Terminal, l.charset.IsUTF8())...)
	l.shell = sh
	sh.invoke(&l.spec, req.Command, l.charset.IsUTF8())
	if req.Sandbox {
		l.spec.Argv = slices.Concat(l.cell.Prefix, l.spec.Argv)
	}
	return l, nil
}

// spawn looks at the folder last of all, since preparing can take seconds.
func (r *Runner) spawn(ctx context.Context, l *launch) (*proc.Tree, error) {
	dir, err := r.folder(l.Dir)
	if err != nil {
		return nil, err
	}
	if dir != l.Dir {
		return nil, errFolderMoved.With("folder", strconv.Quote(l.Dir)).With("target", strconv.Quote(dir))
	}
	prelude, err := l.loadProfile(r.config.Options().Hidden)
	if err != nil {
		return nil, err
	}
	defer prelude.Close()
	return proc.Start(ctx, l.spec)
}
