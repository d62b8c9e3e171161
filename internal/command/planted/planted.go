// Package planted takes back what a sandboxed command leaves for other programs
// to obey: an editor's tasks, a git hook, a repository with settings of its own.
// The user's editor or git would run those outside the sandbox.
//
// The sandbox makes such files read-only, but only where they exist. So a
// [Guard] notes what exists when the first sandboxed command starts, and until
// the last has ended it removes whatever else turns up. It can't tell who made
// a file, so it keeps a copy of each.
package planted

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"arenabridge/internal/change"
	"arenabridge/internal/change/store"
	"arenabridge/internal/workspace"
)

// baselineFile exists while sandboxed commands run, and so after a crash.
const baselineFile = "baseline"

// A Guard watches one workspace. It is safe for concurrent use.
type Guard struct {
	ws  *workspace.Workspace
	dir string

	// turn is held through each walk of the workspace, and guards watching.
	turn     sync.Mutex
	watching int

	// mu is held through each write of our own, and each taking back of a file, but never through a walk.
	mu        sync.Mutex
	baseline  *baseline    // changed under both locks; mu guards its Allowed
	newest    string       // the id of the command that began last
	untold    []File       // taken back before a write of our own, for the next sweep to return
	surveying bool         // a baseline is being noted
	meanwhile []change.Set // what we wrote while it was
}

// New returns a Guard that keeps its copies in the private folder dir.
func New(ws *workspace.Workspace, dir string) *Guard { return &Guard{ws: ws, dir: dir} }

// A Watch is the guard's attention to one sandboxed command.
type Watch struct {
	guard *Guard
	id    string
}

// A File is something that was taken back.
type File struct {
	Path string
	Mode fs.FileMode
	// Copy is where its content is kept. A link has none.
	Copy string
	// Moved says that it could not be copied, so Copy is the file itself, renamed within the project.
	Moved bool
	// Repository says that it was a setting or a hook in a repository's own folder, which no patch may write.
	Repository bool
	// Err says that it could not be taken back, and is still there.
	Err error
}

// Watch begins to watch for the command with the given action id, before it starts.
func (g *Guard) Watch(ctx context.Context, id string) (*Watch, error) {
	g.turn.Lock()
	defer g.turn.Unlock()
	first := g.baseline == nil
	g.mu.Lock()
	g.newest, g.surveying = id, first
	g.mu.Unlock()
	if first {
		noted, err := g.survey(ctx)
		g.mu.Lock()
		defer g.mu.Unlock()
		written := g.meanwhile
		if g.surveying, g.meanwhile = false, nil; err != nil {
			return nil, err
		}
		g.baseline = noted
		for _, set := range written {
			g.allow(set)
		}
		g.save()
	}
	g.watching++
	return &Watch{guard: g, id: id}, nil
}

// Sweep takes back what has been planted so far, and returns it. It is for a
// command that still runs, so it is quick: it stays out of package folders.
func (w *Watch) Sweep() ([]File, error) {
	w.guard.turn.Lock()
	defer w.guard.turn.Unlock()
	return w.guard.sweep(w.id, false)
}

// End is the last and thorough Sweep, once the command and all that it started are gone.
func (w *Watch) End() ([]File, error) {
	g := w.guard
	g.turn.Lock()
	defer g.turn.Unlock()
	taken, err := g.sweep(w.id, true)
	g.mu.Lock()
	defer g.mu.Unlock()
	taken, g.untold = append(taken, g.untold...), nil
	if g.watching--; g.watching == 0 {
		g.baseline = nil
		if err == nil { // else the next Recover tries again
			_ = os.Remove(filepath.Join(g.dir, baselineFile))
		}
	}
	return taken, err
}

// Allow lets a write of our own stand, such as an approved patch. Call it before
// the write, and call done afterwards. Neither waits for a sweep.
func (g *Guard) Allow(set change.Set) (done func(written bool)) {
	g.mu.Lock()
	for _, f := range set {
		// Or a small patch to a planted file would carry the rest of it in.
		if g.baseline != nil && f.Before.Kind != change.Folder && g.baseline.forbids(f.Path, f.After.Kind == change.Link) {
			g.untold = append(g.untold, g.takeBack(g.newest, f.Path, suspect{})...)
		}
	}
	return func(written bool) {
		defer g.mu.Unlock()
		switch {
		case written && g.surveying:
			g.meanwhile = append(g.meanwhile, set)
		case written && g.baseline != nil && g.allow(set):
			g.save()
		}
	}
}

// allow adds to the baseline what a write has left for other programs to obey, and reports whether there was any.
func (g *Guard) allow(set change.Set) (added bool) {
	for _, f := range set {
		// Only a new file, as one that is given back: an edit would carry a planted one in.
		inRepository := !f.Before.Exists() && (slices.ContainsFunc(strings.Split(f.Path, "/"), isDotGit) || g.configuresRepository(f.Path))
		if inRepository || g.baseline.obeys(f.Path, f.After.Kind == change.Link) || g.baseline.Allowed[f.Path].Kind != change.Absent {
			content, _ := f.After.Read() // if it can't be read, it is taken back and offered again
			g.baseline.Allowed[f.Path], added = version{Kind: f.After.Kind, Mode: f.After.Mode, Content: content}, true
		}
	}
	return added
}

// Forbidden returns a test for the paths at which whatever turns up now is taken
// back, or nil while no sandboxed command runs.
func (g *Guard) Forbidden() func(name string, link bool) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	b := g.baseline
	if b == nil {
		return nil
	}
	return func(name string, link bool) bool {
		return b.forbids(name, link) || g.configuresRepository(name) && !b.freezes(name)
	}
}

// Recover takes back what was planted by commands that ran when ArenaBridge last ended.
func (g *Guard) Recover() ([]File, error) {
	saved, err := os.ReadFile(filepath.Join(g.dir, baselineFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	noted := newBaseline()
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(saved)).Decode(noted)
	}
	if err != nil {
		return nil, err
	}
	noted.classify = g.ws.Classifier()
	g.baseline, g.watching = noted, 1
	return (&Watch{guard: g, id: time.Now().Format("recovered-20060102-150405")}).End()
}

func (g *Guard) save() {
	var encoded bytes.Buffer
	err := errors.Join(os.MkdirAll(g.dir, 0o700), gob.NewEncoder(&encoded).Encode(g.baseline))
	if err == nil {
		err = store.Replace(store.OS{}, filepath.Join(g.dir, baselineFile), &encoded)
	}
	if err != nil { // it is only needed after a crash
		slog.Error("noting what other programs obey", "error", err)
	}
}

// Prune deletes the copies in dir that are older than maxAge.
func Prune(dir string, maxAge time.Duration) (err error) {
	entries, _ := os.ReadDir(dir) // there is none before a first sandboxed command
	for _, entry := range entries {
		if info, statErr := entry.Info(); statErr == nil && entry.IsDir() && time.Since(info.ModTime()) > maxAge {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}
