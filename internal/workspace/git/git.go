// Package git answers questions about a project's history, and makes commits,
// with the user's own git.
//
// Reading needs no approval, so it must be as harmless as reading a file:
//
//   - It runs no program that a repository names, takes no lock and fetches nothing (run.go).
//   - The agent gives no option, and a revision can only name a commit (revision.go).
//   - What git prints is taken apart by file, so that a secret file, or one
//     outside the workspace, is left out whichever way it was reached (diff.go).
package git

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/git/gitdir"
)

const (
	// readTime stays under the 25 seconds for which a client waits.
	readTime = 20 * time.Second
	// maxReaders bounds the memory that git's output takes.
	maxReaders = 4
	// turnPatience is how long one more waits. With readTime, it is under what clients wait.
	turnPatience = 5 * time.Second
)

var errBusy = fault.Define(fault.Busy, "git.busy", "Git is busy with other questions. Nothing was done.", "Try again in 5 seconds.")

var (
	errNoGit = fault.Define(fault.Unavailable, "git.not_installed",
		"Git is not installed on this computer, or is not on its PATH.", "Install it from git-scm.com, then start ArenaBridge again.")
	errNoRepository = fault.Define(fault.NotFound, "git.no_repository",
		"This folder is not in a git repository.", "Run `git init` in it, or name a subfolder that is one.")
	errForeign = fault.Define(fault.Forbidden, "git.foreign",
		"{name} points to a repository outside the project folder.", "Open that repository's own folder.")
	errTimeout = fault.Define(fault.TooLarge, "git.timeout",
		"Git took over 20 seconds.", "Name fewer files, or fewer commits.")
	errFailed = fault.Define(fault.Invalid, "git.failed",
		"Git failed: {output}", "Mend what it names, then try again.")
)

// A Client runs git for one workspace. It is safe for concurrent use.
type Client struct {
	workspace *workspace.Workspace
	environ   func() []string
	check     Check
	readers   chan struct{}
}

// A Check refuses a file that is secret though its name is not, as a hard link to a secret is.
type Check func(ctx context.Context, path string) error

// New returns a Client whose git, and so a commit's hooks, get what environ returns.
func New(ws *workspace.Workspace, environ func() []string, check Check) *Client {
	return &Client{workspace: ws, environ: environ, check: check, readers: make(chan struct{}, maxReaders)}
}

// A repository is one that holds the workspace, or lies in it, ready for one request.
type repository struct {
	gitdir.Repository
	workspace *workspace.Workspace
	check     Check
	program   string
	env       []string
	// The way from the top down to the workspace's root, or from the root down
	// to the top. Each is "" or ends in a slash.
	above, below string
	// The options that switch off its filters, and the hooks in its settings, once they are known.
	filters, hooks []string
}

// locate returns the repository that a real path of the workspace belongs to.
func (c *Client) locate(rel string) (*repository, error) {
	root := c.workspace.Root()
	outer, found := gitdir.Find(root)
	for dir := rel; dir != "."; dir = path.Dir(dir) {
		if nested, ok := gitdir.At(filepath.Join(root, dir)); ok {
			if !belongs(nested, root, filepath.Join(outer.Common, "modules"), filepath.Join(outer.Dir, "modules")) {
				return nil, errForeign.With("name", dir+"/.git")
			}
			return &repository{Repository: nested, workspace: c.workspace, below: dir + "/"}, nil
		}
	}
	if !found {
		return nil, errNoRepository
	}
	r := &repository{Repository: outer, workspace: c.workspace}
	if way, err := filepath.Rel(outer.Top, root); err == nil && way != "." {
		r.above = filepath.ToSlash(way) + "/"
	}
	return r, nil
}

// open is locate, and finds git too.
func (c *Client) open(rel string) (*repository, error) {
	r, err := c.locate(rel)
	if err != nil {
		return nil, err
	}
	r.env, r.check = ownEnviron(c.environ()), c.check
	// A folder of the project may be on the PATH, as that of a virtualenv is.
	outside := slices.DeleteFunc(filepath.SplitList(proc.Getenv(r.env, "PATH")), func(dir string) bool { return isBelow(c.workspace.Root(), dir) })
	if r.program, err = proc.LookPath("git", []string{"PATH=" + strings.Join(outside, string(filepath.ListSeparator))}); err != nil {
		return nil, errNoGit
	}
	return r, nil
}

// belongs reports whether a nested repository's history is the project's. A
// .git file can name any repository on the computer, the one round the workspace too.
func belongs(nested gitdir.Repository, homes ...string) bool {
	common, err := filepath.EvalSymlinks(nested.Common)
	return err == nil && (nested.IsLinkedWorktree() || slices.ContainsFunc(homes, func(home string) bool { return isBelow(home, common) }))
}

func isBelow(dir, name string) bool {
	way, err := filepath.Rel(dir, name)
	return dir != "" && err == nil && filepath.IsLocal(way)
}

// fromTop returns git's name for a path of the workspace.
func (r *repository) fromTop(rel string) string {
	return path.Join(".", r.above, strings.TrimPrefix(rel+"/", r.below))
}

// fromRoot returns the workspace's name for one of git's, unless it lies outside.
func (r *repository) fromRoot(name string) (rel string, inside bool) {
	rest, inside := strings.CutPrefix(name, r.above)
	return cmp.Or(r.below+rest, "."), inside
}

// limitTo returns the arguments that end a command and confine it to a path of the workspace.
func (r *repository) limitTo(rel string) []string {
	if name := r.fromTop(rel); name != "." {
		return []string{"--", name}
	}
	return []string{"--"} // with no path, a log keeps its merges and empty commits
}

// A Query asks one of the questions that change nothing.
type Query struct {
	Action string // status, diff, log, show or blame
	Ref    string
	Path   string // as the agent spells it; "" is the whole workspace
	Staged bool
	// Limit and Offset count commits in a log, and lines elsewhere.
	Limit, Offset int
	// Hide masks the secrets in a text, keeping its lines. The path is "" for a text from no file.
	Hide func(path, text string) string
}

// Read answers a query with one page of text.
func (c *Client) Read(ctx context.Context, query Query) (Answer, error) {
	if query.Limit < 0 || query.Offset < 0 {
		return Answer{}, fault.Newf(fault.Invalid, "limit and offset can't be negative.").Hintf("Leave them out to get the first page.")
	}
	if query.Action == "log" {
		query.Limit = min(cmp.Or(query.Limit, defaultCommits), maxCommits)
	}
	revision, file, isFile := strings.Cut(query.Ref, ":")
	if isFile = isFile && query.Action == "show"; isFile {
		query.Ref, query.Path = revision, file
	}
	rel, err := c.workspace.Resolve(query.Path)
	if err != nil {
		return Answer{}, err
	}
	query.Path = rel
	if err := c.check(ctx, rel); err != nil {
		return Answer{}, err
	}
	r, err := c.open(rel)
	if err != nil {
		return Answer{}, err
	}
	ask := map[string]func(context.Context, Query) (report, error){
		"status": r.status, "diff": r.diff, "log": r.log, "show": r.show, "blame": r.blame,
	}[query.Action]
	if isFile {
		ask = r.showFile
	} else if ask == nil {
		return Answer{}, fault.Newf(fault.Invalid, "There is no git action %.40q.", query.Action).Hintf("Use status, diff, log, show or blame.")
	}

	ctx, done, err := c.takeTurn(ctx)
	if err != nil {
		return Answer{}, err
	}
	defer done()
	found, err := ask(ctx, query)
	if err != nil {
		return Answer{}, err
	}
	return found.page(query)
}

// takeTurn waits for room among the readers, and sets the time limit.
func (c *Client) takeTurn(ctx context.Context) (limited context.Context, done func(), err error) {
	select {
	case c.readers <- struct{}{}:
		limited, cancel := context.WithTimeoutCause(ctx, readTime, errTimeout)
		return limited, func() { cancel(); <-c.readers }, nil
	case <-time.After(turnPatience):
		return nil, nil, errBusy
	case <-ctx.Done():
		return nil, nil, context.Cause(ctx)
	}
}
