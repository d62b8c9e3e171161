package shell

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"sync"
	"time"

	"arenabridge/internal/command/shell/sandbox"
	"arenabridge/internal/platform/proc"
	"arenabridge/internal/workspace"
)

// ProbeSandbox returns nil if the sandbox works on this machine, or else the
// reason and the remedy. It remembers a success.
func ProbeSandbox() error { return sandbox.Probe() }

// Confine returns the arguments and environment that run a program, such as a
// language server, in the sandbox with the workspace read-only. It starts in
// dir, an absolute path. Give them to [proc.Start].
func (r *Runner) Confine(argv []string, dir string) (confined, env []string, err error) {
	options := r.config.Options()
	env = proc.Environ(options.Hidden...)
	program, err := proc.LookPath(argv[0], env)
	if err != nil {
		return nil, nil, err
	}
	cell, err := r.openCell(r.life, sandbox.Plan{Program: program, Dir: dir, Env: env, Folders: options.ReadOnly})
	if err != nil {
		return nil, nil, err
	}
	defer cell.Close() // one that can't write holds nothing
	return slices.Concat(cell.Prefix, []string{program}, argv[1:]), cell.Env, nil
}

// coverCheck is the pause between two looks at what a running cell covers.
const coverCheck = 100 * time.Millisecond

// openCell adds the workspace's protected names to a plan, and opens it.
func (r *Runner) openCell(ctx context.Context, plan sandbox.Plan) (*sandbox.Cell, error) {
	if err := ProbeSandbox(); err != nil {
		return nil, err
	}
	ws := r.config.Workspace
	var links []string
	var mu sync.Mutex
	err := ws.Scan(ctx, workspace.WalkOptions{Path: ".", IncludeIgnored: true}, func(n workspace.Node) error {
		mu.Lock()
		defer mu.Unlock()
		switch class := classOf(n); {
		case class == workspace.Secret || n.Unreadable: // a command could make it readable again
			plan.Secret = append(plan.Secret, n.Path)
			return fs.SkipDir
		case n.Link && !workspace.InPackage(n.Path):
			links = append(links, n.Path)
		case class == workspace.Sensitive:
			plan.Sensitive = append(plan.Sensitive, n.Path)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	plan.Obeyed, _ = ws.BehindSensitiveLinks(links)
	plan.Obeyed = append(plan.Obeyed, ws.ObeyedByGit(".")...)
	for _, name := range plan.Secret {
		if path.Base(name) == ".git" && name != ".git" {
			plan.Obeyed = append(plan.Obeyed, ws.ObeyedByGit(path.Dir(name))...)
		}
	}
	slices.Sort(plan.Secret)
	slices.Sort(plan.Sensitive)
	return r.sandbox.Open(plan)
}

// awaitReplacement reports whether the cell loses a cover before done is closed.
func awaitReplacement(cell *sandbox.Cell, done <-chan struct{}) bool {
	for {
		select {
		case <-done:
			return false
		case <-time.After(coverCheck):
			if len(cell.Replaced()) > 0 {
				return true
			}
		}
	}
}
