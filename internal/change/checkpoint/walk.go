package checkpoint

import (
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"
	"unique"

	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/git/gitdir"
)

// An ignored folder is watched, so that changes in it can be named, but only this far.
const (
	watchedDepth   = 3
	watchedEntries = 1000 // in one folder
)

// A walk compares names, modes and stamps with the snapshot. It reads no file of the project.
type walk struct {
	*workspace.Comparison[entry]
	ws     *workspace.Workspace
	limits Limits
	// running keeps covered what was covered, so that a command can't hide its work by editing .gitignore.
	running bool
	// retry asks again for the copies that are missing.
	retry bool

	covered  tally
	uncopied atomic.Int64 // the bytes that the store lacks
	room     atomic.Int64 // for new entries
}

func (w *walk) everything(ctx context.Context) error {
	// Past this many entries a walk costs too much memory and time, even with no copies.
	w.room.Store(w.limits.Files*3/2 - int64(len(w.Old)))
	options := workspace.WalkOptions{Path: ".", Enter: w.enters}
	if len(w.Old) > 0 { // the first checkpoint needs its memory for copying
		options.Listings = w.ws.Listings()
	}
	if err := w.ws.Scan(ctx, options, w.visit); err != nil {
		return err
	}
	root := entry{kind: folder}
	if w.incomplete() {
		root.kind = closed // so that what was left out isn't taken for new next time
	}
	w.note(".", workspace.Stamp{}, root)
	return nil
}

func (w *walk) incomplete() bool { return w.room.Load() < 0 }

// only visits some paths, each after its folder.
func (w *walk) only(paths []string) {
	w.room.Store(int64(len(paths)))
	for _, name := range paths {
		parent, ok := w.Fresh[path.Dir(name)]
		if !ok {
			parent = w.Old[path.Dir(name)]
		}
		if parent == nil || parent.Value.kind != folder && path.Dir(name) != "." {
			continue
		}
		// It fails for a path that is gone, which is then not met.
		_ = w.ws.Visit(name, func(n workspace.Node) error {
			if old := w.Old[name]; n.Dir && old != nil && old.Value.kind == closed {
				n.Unreadable = true // only a whole walk can open it
			}
			return w.visit(n)
		})
	}
}

// withParents returns the paths and the folders above them, sorted.
func withParents(paths []string) []string {
	all := []string{}
	for _, name := range paths {
		for ; name != "."; name = path.Dir(name) {
			all = append(all, name)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (w *walk) isIgnored(n workspace.Node) bool {
	if n.IgnoredDepth() == 0 && (!n.Dir || !n.Ignored) {
		return false
	}
	old := w.Old[n.Path]
	return !w.running || old == nil || old.Value.ignored
}

func (w *walk) enters(n workspace.Node) bool {
	switch {
	case n.IsOurs() || isRepository(n):
		return false
	case !w.isIgnored(n) || n.Class == workspace.Sensitive:
		return true
	}
	return n.IgnoredDepth() < watchedDepth && !workspace.IsPackageFolder(n.Name)
}

func (w *walk) visit(n workspace.Node) error {
	if n.IsOurs() {
		return fs.SkipDir
	}
	if isRepository(n) {
		w.visitRepository(n.Path)
		return fs.SkipDir
	}
	stamp, mode, err := n.Status()
	if errors.Is(err, fs.ErrNotExist) {
		return fs.SkipDir
	}
	e := entry{kind: file, mode: mode, ignored: w.isIgnored(n)}
	switch {
	case n.Dir && (!w.enters(n) || n.Unreadable || e.ignored && n.Entries > watchedEntries):
		e.kind = closed
	case n.Dir:
		e.kind, stamp = folder, workspace.Stamp{}
	case n.Link:
		e.kind, e.mode = link, 0
	case n.Special:
		e.kind, stamp = special, workspace.Stamp{}
	}
	if !w.note(n.Path, stamp, e) || e.kind == closed {
		return fs.SkipDir
	}
	return nil
}

// note gives a path a new record unless its old one holds. It reports false if there is no room for it.
func (w *walk) note(name string, stamp workspace.Stamp, e entry) bool {
	old := w.Meet(name)
	if old == nil && name != "." && w.room.Add(-1) < 0 {
		return false
	}
	holds := old.Current(stamp) && old.Value.kind == e.kind && old.Value.mode == e.mode && old.Value.ignored == e.ignored
	if w.wantsCopy(e, stamp) {
		w.covered.add(stamp.Size)
		if !holds || !old.Value.copied {
			w.uncopied.Add(stamp.Size)
			holds = holds && !w.retry
		}
	} else if holds && old.Value.copied && !w.running {
		holds = false // it has outgrown the limit, and is not copied again for later commands
	}
	if holds {
		return true
	}
	if e.kind == link {
		target, err := w.ws.LinkTarget(name)
		if e.extra = unique.Make(target); err != nil {
			e.kind = special
		}
	}
	w.Note(name, stamp, e)
	return true
}

func (w *walk) wantsCopy(e entry, stamp workspace.Stamp) bool {
	return e.kind == file && !e.ignored && stamp.Size <= w.limits.FileSize
}

// visitRepository watches a .git folder, and in it the hooks and settings.
// Those go by their content, since git often rewrites them as they were.
func (w *walk) visitRepository(name string) {
	dir := filepath.Join(w.ws.Root(), filepath.FromSlash(name))
	if entries, err := os.ReadDir(dir); err == nil && len(entries) == 0 {
		return // the sandbox keeps an empty one where there is no repository
	}
	w.note(name, workspace.Stamp{}, entry{kind: folder, ignored: true})
	for _, trigger := range gitdir.Triggers(dir) {
		info, err := os.Stat(filepath.Join(dir, trigger))
		if err != nil {
			continue
		}
		e := entry{kind: file, mode: info.Mode().Perm(), ignored: true, sum: sha256.Sum256(gitdir.ReadSmall(filepath.Join(dir, trigger)))}
		if old := w.Meet(name + "/" + trigger); old == nil || old.Value != e {
			w.Note(name+"/"+trigger, workspace.Stamp{}, e)
		}
	}
}
