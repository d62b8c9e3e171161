// Package checkpoint turns what a command writes into a changeset.
//
// A [Tracker] keeps a snapshot of the workspace, and a private copy of every
// covered file in it. It brings the snapshot up to date whenever a command
// begins or ends, and for their own files before and after a patch or an undo.
// So time is cut into stretches, and each difference falls in exactly one. It
// goes to one of the commands that ran then, or to nobody if none did. Nothing
// tells a command's write from a person's save in the same stretch.
//
// The snapshot and the running commands are on disk before a command starts,
// so what it did is found after a crash too. No git is used.
package checkpoint

import (
	"context"
	"log/slog"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"arenabridge/internal/change"
	"arenabridge/internal/change/store"
	"arenabridge/internal/workspace"
)

// Config is what a [Tracker] works with.
type Config struct {
	Workspace *workspace.Workspace
	Dir       string       // the private folder of Store, where the snapshot is kept too
	Store     *store.Store // for the copies
	Disk      store.Disk
	Limits    Limits
	// Record keeps a changeset that is already on disk as the work of an action, or as a further part of it.
	// inputID is that of the latest [Run.BeforeInput], if any.
	Record func(actionID, inputID string, set change.Set) error
}

// A Tracker follows the files of one workspace. It is safe for concurrent use.
type Tracker struct {
	config Config
	life   context.Context
	end    context.CancelFunc
	copied atomic.Int64 // the bytes that the snapshot has copies of

	// While no command runs, the snapshot belongs to whoever holds idle. That
	// can take long, so a patch or an undo never waits for it. While any runs,
	// the snapshot belongs to whoever holds mu.
	idle chan struct{}
	mu   sync.Mutex
	runs []*Run // oldest first
	// writes counts the patches and undos, so that a walk knows if one has crossed it.
	writes int

	snapshot  snapshot // nil until it is loaded
	log       log
	shortfall error // why the last walk could not copy everything
}

// New returns a Tracker, which touches nothing until it is used. Call [Tracker.Recover] first.
func New(config Config) *Tracker {
	t := &Tracker{config: config, idle: make(chan struct{}, 1), log: log{disk: config.Disk, path: filepath.Join(config.Dir, logFile)}}
	t.life, t.end = context.WithCancel(context.Background())
	return t
}

// Close gives up any walk under way. A command that it leaves unrecorded is found by the next [Tracker.Recover].
func (t *Tracker) Close() {
	t.end()
	t.idle <- struct{}{}
	defer func() { <-t.idle }()
	t.mu.Lock()
	defer t.mu.Unlock()
	_ = t.config.Store.Close() // all that a snapshot relies on was flushed with it
}

// whenIdle calls do with the lock idle, and with a context that also ends with the tracker.
func (t *Tracker) whenIdle(ctx context.Context, do func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.life, cancel)()
	select {
	case t.idle <- struct{}{}:
		defer func() { <-t.idle }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := t.life.Err(); err != nil {
		return err
	}
	return do(ctx)
}

// Prepare takes a checkpoint ahead of the first command, which then need not wait for one.
func (t *Tracker) Prepare(ctx context.Context) error {
	return t.whenIdle(ctx, func(ctx context.Context) error {
		walked, _, err := t.walkIfIdle(ctx)
		if walked && err == nil {
			t.save(nil)
		}
		return err
	})
}

// walkIfIdle updates the snapshot unless a command runs, and returns the count of writes before it.
func (t *Tracker) walkIfIdle(ctx context.Context) (walked bool, writes int, err error) {
	t.mu.Lock()
	busy, writes := len(t.runs) > 0, t.writes
	t.mu.Unlock()
	if busy {
		return false, writes, nil
	}
	t.load()
	wasShort := t.shortfall != nil
	if _, err = t.update(ctx, nil, false); err == nil && wasShort && t.shortfall == nil {
		_, err = t.update(ctx, nil, false) // for the copies that were left out
	}
	return true, writes, err
}

// Begin takes the checkpoint before a command. Call [Run.End] once the command and all that it started are gone.
func (t *Tracker) Begin(ctx context.Context, command Command) (*Run, error) {
	run := newRun(t, command)
	return run, t.whenIdle(ctx, func(ctx context.Context) error {
		walked, writes, err := t.walkIfIdle(ctx)
		t.mu.Lock()
		defer t.mu.Unlock()
		if err == nil && (!walked || writes != t.writes) {
			err = t.cut(ctx, nil, nil)
		}
		if err != nil {
			return err
		}
		run.report.Shortfall = t.shortfall
		t.runs = append(t.runs, run)
		t.save(t.runs)
		return nil
	})
}

// BeforeInput takes a checkpoint before an action types into a terminal. Without
// it, a file that a person made since the terminal began, and that the typed
// command destroys, would be in no checkpoint.
func (r *Run) BeforeInput(ctx context.Context, inputID string) error {
	t := r.tracker
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Contains(t.runs, r) { // it has ended, so nothing can be typed
		return nil
	}
	if err := t.cut(ctx, nil, nil); err != nil {
		return err
	}
	r.input = inputID
	t.save(t.runs)
	return nil
}

// End takes the checkpoint after the command, and tells what changed while it ran.
func (r *Run) End() Report {
	t := r.tracker
	t.mu.Lock()
	defer t.mu.Unlock()
	r.report.Err = t.cut(t.life, nil, r)
	t.runs = slices.DeleteFunc(t.runs, func(other *Run) bool { return other == r })
	if t.life.Err() == nil { // else the disk goes on saying that it runs, and Recover finishes this
		t.save(t.runs)
	}
	return r.finish()
}

// Exclude keeps a write of our own, such as a patch or an undo, from being laid
// at a running command's door. Call it before the paths are written, and call
// done afterwards, whatever came of it.
func (t *Tracker) Exclude(paths []string) (done func()) {
	t.mu.Lock()
	t.writes++
	if len(t.runs) == 0 {
		return t.mu.Unlock
	}
	paths = withParents(paths)
	compared := paths
	if slices.ContainsFunc(t.runs, func(run *Run) bool { return run.Terminal }) {
		compared = nil // or going back to this write would take back the hours before it too
	}
	err := t.cut(t.life, compared, nil)
	return func() {
		defer t.mu.Unlock()
		if err == nil {
			_, err = t.update(t.life, paths, true)
		}
		if err != nil {
			slog.Error("setting a change apart from running commands", "error", err)
		}
		if t.life.Err() == nil {
			t.save(t.runs)
		}
	}
}

// cut ends a stretch of time for some paths, or with nil for all, and shares
// out what changed in it. The caller holds mu.
func (t *Tracker) cut(ctx context.Context, paths []string, ending *Run) error {
	differences, err := t.update(ctx, paths, len(t.runs) > 0)
	if err != nil {
		return err
	}
	shares := map[*Run][]difference{}
	for _, d := range differences {
		owner := likeliest(t.runs, ending, d)
		shares[owner] = append(shares[owner], d)
	}
	for _, run := range t.runs {
		run.report.Overlapped = run.report.Overlapped || len(t.runs) > 1 && len(differences) > 0
		run.take(shares[run])
	}
	return nil
}

// Recover records what was changed by the commands that ran when ArenaBridge
// last ended, and returns their reports by action id. These hold all that
// changed until now, since nothing says when the commands died.
func (t *Tracker) Recover() (reports map[string]Report, err error) {
	if t.log.endsIdle() {
		return nil, nil
	}
	err = t.whenIdle(t.life, func(ctx context.Context) error {
		t.mu.Lock()
		defer t.mu.Unlock()
		for _, saved := range t.load() {
			id, inputID, _ := strings.Cut(saved, "/")
			run := newRun(t, Command{ID: id})
			run.input, t.runs = inputID, append(t.runs, run)
		}
		if len(t.runs) == 0 {
			return nil
		}
		defer func() { t.runs = nil }()
		if err := t.cut(ctx, nil, nil); err != nil {
			return err
		}
		reports = map[string]Report{}
		for _, run := range t.runs {
			reports[run.ID] = run.finish()
		}
		t.save(nil)
		return nil
	})
	return reports, err
}

// load reads the snapshot from disk, once, and returns the commands that ran when it was written.
func (t *Tracker) load() (running []string) {
	if t.snapshot != nil {
		return nil
	}
	t.snapshot, running = t.log.read()
	for _, r := range t.snapshot {
		r.Value.copied = r.Value.copied && t.config.Store.Has(r.Value.sum)
	}
	return running
}

// save writes the snapshot down. Without that a command can still be undone, unless ArenaBridge is killed while it runs.
func (t *Tracker) save(runs []*Run) {
	var ids []string
	for _, run := range runs {
		ids = append(ids, path.Join(run.ID, run.input))
	}
	if err := t.log.write(t.snapshot, ids); err != nil {
		slog.Error("saving a checkpoint", "error", err)
	}
}
