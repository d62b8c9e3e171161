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

	mu       sync.Mutex
	watches  []*Watch // oldest first
	baseline *baseline
	classify func(string) workspace.Class // by the settings as they were at the baseline
}

// New returns a Guard that keeps its copies in the private folder dir.
func New(ws *workspace.Workspace, dir string) *Guard { return &Guard{ws: ws, dir: dir} }

// A Watch is the guard's attention to one sandboxed command.
type Watch struct {
	guard  *Guard
	id     string
	untold []File // taken back, and not yet returned by Sweep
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
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.baseline == nil {
		g.classify = g.ws.Classifier()
		noted, err := g.survey(ctx)
		if err != nil {
			return nil, err
		}
		g.baseline = noted
		g.save()
	}
	w := &Watch{guard: g, id: id}
	g.watches = append(g.watches, w)
	return w, nil
}

// Sweep takes back what has been planted so far, and returns it. It is for a
// command that still runs, so it is quick: it stays out of package folders.
func (w *Watch) Sweep() ([]File, error) {
	w.guard.mu.Lock()
	defer w.guard.mu.Unlock()
	return w.sweep(false)
}

// End is the last and thorough Sweep, once the command and all that it started are gone.
func (w *Watch) End() ([]File, error) {
	g := w.guard
	g.mu.Lock()
	defer g.mu.Unlock()
	taken, err := w.sweep(true)
	if g.watches = slices.DeleteFunc(g.watches, func(other *Watch) bool { return other == w }); len(g.watches) == 0 {
		g.baseline = nil
		if err == nil { // else the next Recover tries again
			_ = os.Remove(filepath.Join(g.dir, baselineFile))
		}
	}
	return taken, err
}

func (w *Watch) sweep(thorough bool) ([]File, error) {
	taken, err := w.guard.sweep(w.id, thorough)
	taken, w.untold = append(w.untold, taken...), nil
	return taken, err
}

// Allow lets a write of our own stand, such as an approved patch. Call it before
// the write, and call done afterwards.
func (g *Guard) Allow(set change.Set) (done func(written bool)) {
	g.mu.Lock()
	if g.baseline == nil {
		return func(bool) { g.mu.Unlock() }
	}
	if slices.ContainsFunc(set, func(f change.File) bool { return g.obeyed(f.Path, f.After.Kind == change.Link) }) {
		// Or a small patch to a planted file would carry the rest of it in.
		newest := g.watches[len(g.watches)-1]
		newest.untold, _ = newest.sweep(false) // its own next sweep reports a failure
	}
	return func(written bool) {
		defer g.mu.Unlock()
		if !written {
			return
		}
		for _, f := range set {
			if g.obeyed(f.Path, f.After.Kind == change.Link) || g.baseline.Allowed[f.Path].Kind != change.Absent {
				content, _ := f.After.Read() // if it can't be read, it is taken back and offered again
				g.baseline.Allowed[f.Path] = version{Kind: f.After.Kind, Mode: f.After.Mode, Content: content}
			}
		}
		g.save()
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
	g.baseline, g.classify = noted, g.ws.Classifier()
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
