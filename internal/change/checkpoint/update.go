package checkpoint

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"unique"

	"golang.org/x/sync/errgroup"

	"arenabridge/internal/workspace"
)

// maxCopiers bounds the files that are compressed at once, and so the memory.
const maxCopiers = 4

// look compares some sorted paths with the snapshot, or with nil all, and copies what is new. The snapshot stays as it is.
func (t *Tracker) look(ctx context.Context, paths []string) (*walk, error) {
	w := &walk{ws: t.config.Workspace, limits: t.config.Limits, running: len(t.runs) > 0, retry: t.shortfall == nil}
	shortfall := t.shortfall
	if paths == nil {
		w.Comparison = t.snapshot.Compare()
		if err := w.everything(ctx); err != nil {
			return nil, err
		}
		if shortfall = t.config.Limits.check(&w.covered); w.incomplete() {
			shortfall = errTooMany.With("count", t.config.Limits.Files)
		} else if shortfall == nil && w.uncopied.Load() > 0 {
			shortfall = t.checkRoom(w.uncopied.Load())
		}
	} else {
		w.Comparison = t.snapshot.ComparePart(func(name string) bool { _, sought := slices.BinarySearch(paths, name); return sought })
		w.only(paths)
	}
	failure := t.copyFresh(ctx, w, shortfall != nil)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if t.shortfall = shortfall; failure != nil {
		t.shortfall = cmp.Or(shortfall, error(errCantStore.Because(failure)))
	}
	if paths == nil && t.shortfall == nil {
		t.copied.Store(w.covered.bytes.Load())
	}
	return w, nil
}

// commit gives the snapshot what a walk found. While commands run, it returns the differences.
func (t *Tracker) commit(w *walk) (differences []difference) {
	gone := w.Gone()
	if w.running {
		differences = w.differences(gone)
	}
	t.log.note(w.Comparison, gone)
	t.snapshot = w.Commit()
	return differences
}

// copyFresh stores the files that the walk found new or changed, and returns
// the store's first failure. When short, it takes only those whose earlier
// version it has: a command that fills the project can still be undone for them.
func (t *Tracker) copyFresh(ctx context.Context, w *walk, short bool) error {
	var names []string
	for name, r := range w.Fresh {
		if old := w.Old[name]; w.wantsCopy(r.Value, r.Stamp) && (!short || old != nil && old.Value.copied) {
			names = append(names, name)
		}
	}
	grown := t.outgrown(w)
	names = append(names, grown...)
	slices.Sort(names) // neighbours on the disk, and in the pack
	var copiers errgroup.Group
	copiers.SetLimit(min(runtime.GOMAXPROCS(0), maxCopiers))
	for _, name := range names {
		if ctx.Err() != nil {
			break
		}
		copiers.Go(func() error {
			content, err := t.config.Workspace.OpenForBackup(name)
			if errors.Is(err, fs.ErrNotExist) {
				w.Miss(name)
			}
			if err != nil {
				return nil //nolint:nilerr // one that can't be opened, as when it is locked, is merely left uncopied
			}
			defer func() { _ = content.Close() }()
			limit := w.limits.FileSize
			if slices.Contains(grown, name) {
				limit = w.limits.Bytes
			}
			if content.Stamp.Size > limit { // it has just grown
				return nil
			}
			return t.copyFile(ctx, w, name, content)
		})
	}
	err := copiers.Wait()
	err = cmp.Or(err, t.config.Store.Flush())
	if err != nil {
		for _, r := range w.Fresh {
			r.Value.copied = r.Value.copied && t.config.Store.Has(r.Value.sum)
		}
	}
	return err
}

// outgrown returns the covered files that running commands have grown past the limit on one file.
// They are copied all the same, as far as there is room, since only a changeset keeps what they held before.
func (t *Tracker) outgrown(w *walk) (names []string) {
	if !w.running {
		return nil
	}
	var total int64
	for name, r := range w.Fresh {
		old, size := w.Old[name], r.Stamp.Size
		if size <= w.limits.FileSize || r.Value.kind != file || r.Value.ignored || old == nil || !old.Value.copied {
			continue
		}
		if total+size <= w.limits.Bytes && t.checkRoom(total+size) == nil {
			names, total = append(names, name), total+size
		}
	}
	return names
}

func (t *Tracker) copyFile(ctx context.Context, w *walk, name string, content *workspace.Reader) (err error) {
	stamp, e := content.Stamp, entry{kind: file, mode: content.Mode(), extra: t.ownershipOf(name), copied: true}
	// A database that a server has mapped into memory changes with the same stamp. The first
	// checkpoint doesn't ask, or on a disk that can't tell, every file would be read at every walk.
	mapped := len(w.Old) > 0 && !content.StampsWrites()
	if e.sum, stamp.Size, err = t.config.Store.Put(cancellable{ctx, content}, stamp.Size); err == nil {
		r := w.Note(name, stamp, e)
		r.Settled = r.Settled && !mapped
	}
	return err
}

// A cancellable is a file whose reading ends with a context, since a large one takes seconds to copy.
type cancellable struct {
	ctx  context.Context
	file io.ReaderAt
}

func (c cancellable) ReadAt(p []byte, offset int64) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.file.ReadAt(p, offset)
}

// ownershipOf gives a handle, since nearly all files have the same owner and no attributes.
func (t *Tracker) ownershipOf(name string) unique.Handle[string] {
	encoded, _ := json.Marshal(t.config.Workspace.Ownership(name), json.Deterministic(true)) // it is restored only where it may be
	return unique.Make(string(encoded))
}

// differences lists what the walk found changed, in order. What merely came
// into view or went out of it, as when .gitignore changes, is left out.
func (w *walk) differences(gone []string) (found []difference) {
	for name, after := range w.Fresh {
		d := difference{name, w.Old[name], after}
		if name != "." && d.differs() && (d.before != nil || !hides(w.Old, name)) {
			found = append(found, d)
		}
	}
	for _, name := range gone {
		if !w.closesOver(name) {
			found = append(found, difference{name, w.Old[name], nil})
		}
	}
	slices.SortFunc(found, func(a, b difference) int { return strings.Compare(a.path, b.path) })
	return found
}

// closesOver reports whether a folder above name has just been closed.
func (w *walk) closesOver(name string) bool {
	return slices.ContainsFunc(withParents([]string{name}), func(above string) bool {
		r := w.Fresh[above]
		return above != name && r != nil && r.Value.kind == closed
	})
}
