package checkpoint

import (
	"cmp"
	"io"
	"log/slog"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
	"unique"

	"arenabridge/internal/change"
	"arenabridge/internal/change/journal"
	"arenabridge/internal/change/store"
	"arenabridge/internal/workspace"
)

// An ownWrite is a patch, an undo or a redo that the snapshot has yet to learn of.
type ownWrite struct {
	id    string   // of its record
	paths []string // with their folders, sorted
	began time.Time

	// These are set before done is closed.
	done    chan struct{}
	written bool
	seen    snapshot // its paths just afterwards, unread
	ended   time.Time
}

// ownWrites are made one at a time. Their lock is never held while the disk is touched.
type ownWrites struct {
	mu       sync.Mutex
	followed bool // a command runs or a walk is under way, so a write must leave a note
	writes   []*ownWrite
}

// Exclude keeps a write of our own, such as a patch or an undo, from being laid
// at a running command's door. Call it before the paths are written as the record
// id, and call done afterwards. Neither waits for a checkpoint.
func (t *Tracker) Exclude(id string, paths []string) (done func(written bool)) {
	w := &ownWrite{id: id, paths: withParents(paths), done: make(chan struct{})}
	t.own.mu.Lock()
	defer t.own.mu.Unlock()
	w.began, t.own.writes = t.config.History.Tick(), append(t.own.writes, w)
	return func(written bool) {
		defer close(w.done)
		if t.own.dropUnfollowed(w) {
			return
		}
		if w.written, w.ended = written, t.config.History.Tick(); written {
			w.seen = t.sight(w.paths)
		}
	}
}

func (o *ownWrites) follow(followed bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.followed = followed
}

// dropUnfollowed forgets a write that the next walk will find by itself.
func (o *ownWrites) dropUnfollowed(w *ownWrite) (dropped bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.followed {
		o.writes = slices.DeleteFunc(o.writes, func(other *ownWrite) bool { return other == w })
	}
	return !o.followed
}

// take returns the writes that have begun, once they have ended, and a time between them and the next.
func (o *ownWrites) take(history History) (writes []*ownWrite, at time.Time) {
	o.mu.Lock()
	writes, at, o.writes = o.writes, history.Tick(), nil
	o.mu.Unlock()
	for _, w := range writes {
		if <-w.done; w.ended.After(at) {
			at = w.ended
		}
	}
	return writes, at
}

// sight returns what stands at some sorted paths, without reading any file or the snapshot.
func (t *Tracker) sight(paths []string) snapshot {
	w := &walk{ws: t.config.Workspace, Comparison: snapshot{".": {Value: entry{kind: folder}}}.Compare()}
	w.only(paths)
	return w.Fresh
}

// leaveOut takes back what the walk found of files that were being written meanwhile, and of forbidden ones.
func (w *walk) leaveOut(crossed []*ownWrite, forbidden ...func(path string, link bool) bool) {
	for _, write := range crossed {
		for _, name := range write.paths {
			delete(w.Fresh, name)
			w.Meet(name)
		}
	}
	maps.DeleteFunc(w.Fresh, func(name string, r *record) bool {
		return len(crossed) > 0 && strings.HasPrefix(path.Base(name), journal.TemporaryPrefix) ||
			slices.ContainsFunc(forbidden, func(test func(string, bool) bool) bool { return test != nil && test(name, r.Value.kind == link) })
	})
}

// failedPaths returns the paths of the writes that failed, as far as they were sought; nil seeks all.
func failedPaths(writes []*ownWrite, sought []string) (paths []string) {
	for _, w := range writes {
		for _, name := range w.paths {
			if _, found := slices.BinarySearch(sought, name); !w.written && (found || sought == nil) {
				paths = append(paths, name)
			}
		}
	}
	return withParents(paths)
}

// account takes the snapshot past some writes, and so up to a time. What a
// command had done to their files goes on record as having come before them.
func (t *Tracker) account(writes []*ownWrite, until time.Time, ending *Run) {
	for _, w := range writes {
		if w.written {
			t.share(t.replay(t.setOf(w.id), w.paths, w.seen), w.began, ending)
		}
	}
	t.asOf = until
}

// accountSince takes a snapshot that was saved at a time past all that was recorded before the crash.
func (t *Tracker) accountSince(saved time.Time) {
	if saved.IsZero() {
		return
	}
	for _, e := range t.config.History.Since(saved) {
		set := t.setOf(e.ID)
		paths := withParents(set.AllPaths())
		if differences := t.replay(set, paths, t.sight(paths)); e.Written() {
			t.share(differences, e.Time.Add(-time.Nanosecond), nil)
		}
	}
}

func (t *Tracker) setOf(id string) change.Set {
	set, err := t.config.History.Set(id)
	if err != nil { // its files will then count as a command's
		slog.Error("setting a change apart from running commands", "error", err)
	}
	return set
}

// replay gives the snapshot what a changeset left at its paths, and returns how
// the snapshot differed from what the changeset found there.
func (t *Tracker) replay(set change.Set, paths []string, seen snapshot) (differences []difference) {
	var made []*record
	for _, name := range paths {
		old, now := t.snapshot[name], seen[name]
		if old == nil && hides(t.snapshot, name) {
			continue
		}
		f, listed := set.Find(name)
		if !listed { // a folder above
			if set == nil || now == nil || !now.Value.isFolder() {
				continue
			}
			f.Before, f.After = change.FolderWith(now.Value.mode), change.FolderWith(now.Value.mode)
		}
		ignored := t.isIgnored(name, old, now)
		before, after := recordOf(f.Before, old, ignored), recordOf(f.After, now, ignored)
		if after == nil && f.Before.Kind == change.Folder && now != nil && now.Value.isFolder() { // it held other files, and stayed
			after = recordOf(change.FolderWith(now.Value.mode), now, ignored)
		}
		if after != nil && now != nil && after.Value.kind == now.Value.kind {
			after.Value.mode = now.Value.mode // the umask, or a later chmod, has had its say
			if f.Before.Kind == f.After.Kind && f.Before.Mode == f.After.Mode {
				before.Value.mode = now.Value.mode
			}
		}
		if old != nil && old.Value.kind == closed && after != nil && after.Value.kind == folder {
			after.Value.kind = closed // only a whole walk can open it
		}
		if d := (difference{name, old, before}); d.differs() && len(t.runs) > 0 {
			t.keep(name, f.Before, before, old)
			differences = append(differences, d)
		}
		t.keep(name, f.After, after, old)
		if t.snapshot[name] = after; after == nil {
			delete(t.snapshot, name)
		}
		t.log.notePath(name)
		made = append(made, before, after)
	}
	if err := t.config.Store.Flush(); err != nil {
		t.shortfall = cmp.Or(t.shortfall, error(errCantStore.Because(err)))
		for _, r := range made {
			if r != nil {
				r.Value.copied = r.Value.copied && t.config.Store.Has(r.Value.sum)
			}
		}
	}
	return differences
}

// isIgnored judges a written path as a walk does while commands run: what was covered stays so.
func (t *Tracker) isIgnored(name string, old, now *record) bool {
	r := cmp.Or(old, now, t.snapshot[path.Dir(name)])
	return r != nil && r.Value.ignored
}

// recordOf returns one side of a changeset as a record, with the stamp of like if that fits. It is never settled,
// so the next walk reads the file.
func recordOf(v change.Version, like *record, ignored bool) *record {
	r := &record{Stamp: workspace.Stamp{Size: v.Size}, Value: entry{mode: v.Mode, ignored: ignored}}
	switch v.Kind {
	case change.Regular:
		r.Value.kind = file
		r.Value.sum, _ = store.ParseSum(v.Hash) // a huge file has none
		if like != nil && like.Value.kind == file && like.Stamp.Size == v.Size {
			r.Stamp = like.Stamp
		}
	case change.Link:
		r.Value.kind, r.Value.extra = link, unique.Make(v.Target)
	case change.Folder:
		r.Value.kind, r.Value.mode = folder, cmp.Or(v.Mode, 0o755)
		if like != nil && like.Value.isFolder() {
			r.Value.kind, r.Value.mode, r.Stamp = like.Value.kind, cmp.Or(v.Mode, like.Value.mode), like.Stamp
		}
	default:
		return nil
	}
	return r
}

// keep copies a file's content from its changeset to the store, if a walk would have copied it.
func (t *Tracker) keep(name string, v change.Version, r, old *record) {
	wasCopied := old != nil && old.Value.copied
	if r == nil || r.Value.kind != file || r.Value.ignored || v.Size > t.config.Limits.FileSize || t.shortfall != nil && !wasCopied {
		return
	}
	if r.Value.extra = t.ownershipOf(name); wasCopied {
		r.Value.extra = old.Value.extra
	}
	if r.Value.copied = t.config.Store.Has(r.Value.sum); r.Value.copied {
		return
	}
	content, err := v.Open()
	if err == nil {
		defer func() { _ = content.Close() }()
		var data strings.Builder
		data.Grow(int(v.Size))
		if _, err = io.Copy(&data, content); err == nil {
			_, _, err = t.config.Store.Put(strings.NewReader(data.String()), v.Size)
		}
	}
	if r.Value.copied = t.config.Store.Has(r.Value.sum); err != nil {
		t.shortfall = cmp.Or(t.shortfall, error(errCantStore.Because(err)))
	}
}
