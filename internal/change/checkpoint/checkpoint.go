// Package checkpoint turns what a command writes into a changeset.
//
// A [Tracker] keeps a snapshot of the workspace, and a private copy of every
// covered file in it. It brings the snapshot up to date whenever a command
// begins or ends. So time is cut into stretches, and each difference falls in
// exactly one. It goes to one of the commands that ran then, or to nobody if
// none did. Nothing tells a command's write from a person's save in the same stretch.
//
// A patch or an undo never waits for a checkpoint. It leaves a note, and the
// next checkpoint reads from its record what the files held on either side of it.
//
// The snapshot and the running commands are on disk before a command starts,
// so what it did is found after a crash too. No git is used.
package checkpoint

import (
	"context"
	"log/slog"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"arenabridge/internal/change"
	"arenabridge/internal/change/journal"
	"arenabridge/internal/change/store"
	"arenabridge/internal/workspace"
)

// A History is where every changeset is on record, in the order of its own clock.
type History interface {
	// Tick returns a time that is after every record so far, and before every later one.
	Tick() time.Time
	// Record keeps a changeset that is already on disk as the work of an action, or as a further part of it.
	// inputID is that of the latest [Run.BeforeInput], if any.
	Record(actionID, inputID string, set change.Set, at time.Time) error
	// Since returns the records after a time that reached the disk, oldest first.
	Since(at time.Time) []journal.Entry
	// Set returns a record's changeset.
	Set(id string) (change.Set, error)
}

// Config is what a [Tracker] works with.
type Config struct {
	Workspace *workspace.Workspace
	Dir       string       // the private folder of Store, where the snapshot is kept too
	Store     *store.Store // for the copies
	Disk      store.Disk
	Limits    Limits
	History   History
	// Forbidden, if set, returns a test for the files that are taken back as soon as they are
	// found, or nil while none is. They stay out of every changeset, or an undo could bring one back.
	Forbidden func() func(path string, link bool) bool
}

// A Tracker follows the files of one workspace. It is safe for concurrent use.
type Tracker struct {
	config    Config
	life      context.Context
	end       context.CancelFunc
	copied    atomic.Int64 // the bytes that the snapshot has copies of
	terminals atomic.Int32 // among runs
	own       ownWrites

	// Whoever has the turn owns the rest. That can take long, so nothing that a person waits for needs it.
	turn      chan struct{}
	runs      []*Run    // oldest first
	snapshot  snapshot  // nil until it is loaded
	asOf      time.Time // the snapshot knows of the records until then, and of no others
	recorded  int       // counts the changesets
	log       log
	shortfall error // why the last walk could not copy everything
}

// New returns a Tracker, which touches nothing until it is used. Call [Tracker.Recover] first.
func New(config Config) *Tracker {
	t := &Tracker{config: config, turn: make(chan struct{}, 1), log: log{disk: config.Disk, path: filepath.Join(config.Dir, logFile)}}
	t.life, t.end = context.WithCancel(context.Background())
	return t
}

// Close gives up any walk under way. A command that it leaves unrecorded is found by the next [Tracker.Recover].
func (t *Tracker) Close() {
	t.end()
	t.turn <- struct{}{}
	defer t.release()
	_ = t.config.Store.Close() // all that a snapshot relies on was flushed with it
}

// inTurn calls do with the turn, and with a context that also ends with the tracker.
func (t *Tracker) inTurn(ctx context.Context, do func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.life, cancel)()
	select {
	case t.turn <- struct{}{}:
		defer t.release()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := t.life.Err(); err != nil {
		return err
	}
	return do(ctx)
}

func (t *Tracker) release() {
	t.own.follow(len(t.runs) > 0)
	<-t.turn
}

// Prepare takes a checkpoint ahead of the first command, which then need not wait for one.
func (t *Tracker) Prepare(ctx context.Context) error {
	return t.inTurn(ctx, func(ctx context.Context) (err error) {
		if len(t.runs) > 0 {
			return nil
		}
		if err = t.refresh(ctx); err == nil {
			t.save()
		}
		return err
	})
}

// refresh takes a checkpoint for a command that is yet to begin.
func (t *Tracker) refresh(ctx context.Context) error {
	t.load()
	wasShort := t.shortfall != nil
	err := t.cut(ctx, nil)
	if err == nil && wasShort && t.shortfall == nil {
		err = t.cut(ctx, nil) // for the copies that were left out
	}
	return err
}

// Begin takes the checkpoint before a command. Call [Run.End] once the command and all that it started are gone.
func (t *Tracker) Begin(ctx context.Context, command Command) (*Run, error) {
	run := newRun(t, command)
	return run, t.inTurn(ctx, func(ctx context.Context) error {
		if err := t.refresh(ctx); err != nil {
			return err
		}
		run.report.Shortfall = t.shortfall
		if t.runs = append(t.runs, run); run.Terminal {
			t.terminals.Add(1)
		}
		t.save()
		return nil
	})
}

// BeforeInput takes a checkpoint before an action types into a terminal. Without
// it, a file that a person made since the terminal began, and that the typed
// command destroys, would be in no checkpoint.
func (r *Run) BeforeInput(ctx context.Context, inputID string) error {
	t := r.tracker
	return t.inTurn(ctx, func(ctx context.Context) error {
		if !slices.Contains(t.runs, r) { // it has ended, so nothing can be typed
			return nil
		}
		if err := t.cut(ctx, nil); err != nil {
			return err
		}
		r.input = inputID
		t.save()
		return nil
	})
}

// CatchUp takes a checkpoint if a terminal runs, whose writes may otherwise wait
// hours for one. It reports whether that put anything on record.
func (t *Tracker) CatchUp(ctx context.Context) (recorded bool, err error) {
	if t.terminals.Load() == 0 {
		return false, nil
	}
	err = t.inTurn(ctx, func(ctx context.Context) error {
		if len(t.runs) == 0 {
			return nil
		}
		before := t.recorded
		err := t.cut(ctx, nil)
		if recorded = t.recorded > before; recorded && err == nil {
			t.save()
		}
		return err
	})
	return recorded, err
}

// End takes the checkpoint after the command, and tells what changed while it ran.
func (r *Run) End() Report {
	t := r.tracker
	t.turn <- struct{}{}
	defer t.release()
	r.report.Err = t.cut(t.life, r)
	if t.runs = slices.DeleteFunc(t.runs, func(other *Run) bool { return other == r }); r.Terminal {
		t.terminals.Add(-1)
	}
	if t.life.Err() == nil { // else the disk goes on saying that it runs, and Recover finishes this
		t.save()
	}
	return r.finish()
}

// cut ends a stretch of time, and shares out what changed in it.
func (t *Tracker) cut(ctx context.Context, ending *Run) error {
	t.own.follow(true)
	for sought := []string(nil); ; {
		earlier, at := t.own.take(t.config.History)
		t.account(earlier, at, ending)
		forbidden := t.forbidden()
		w, err := t.look(ctx, sought)
		if err != nil {
			return err
		}
		crossed, at := t.own.take(t.config.History)
		w.leaveOut(crossed, forbidden, t.forbidden())
		differences := t.commit(w)
		t.account(crossed, at, ending)
		t.share(differences, at, ending)
		// A write that failed has no record to tell what its files held.
		if sought = failedPaths(crossed, sought); len(sought) == 0 {
			return nil
		}
	}
}

func (t *Tracker) forbidden() func(path string, link bool) bool {
	if t.config.Forbidden == nil {
		return nil
	}
	return t.config.Forbidden()
}

// share gives each difference to one of the running commands.
func (t *Tracker) share(differences []difference, at time.Time, ending *Run) {
	if len(t.runs) == 0 {
		return
	}
	shares := map[*Run][]difference{}
	for _, d := range differences {
		owner := likeliest(t.runs, ending, d)
		shares[owner] = append(shares[owner], d)
	}
	for _, run := range t.runs {
		run.report.Overlapped = run.report.Overlapped || len(t.runs) > 1 && len(differences) > 0
		run.take(shares[run], at)
	}
}

// Recover records what was changed by the commands that ran when ArenaBridge
// last ended, and returns their reports by action id. These hold all that
// changed until now, since nothing says when the commands died.
func (t *Tracker) Recover() (reports map[string]Report, err error) {
	if t.log.endsIdle() {
		return nil, nil
	}
	err = t.inTurn(t.life, func(ctx context.Context) error {
		saved := t.load()
		for _, command := range saved.commands {
			run := newRun(t, Command{ID: command.id})
			run.input, t.runs = command.input, append(t.runs, run)
		}
		if len(t.runs) == 0 {
			return nil
		}
		defer func() { t.runs = nil }()
		t.accountSince(saved.asOf)
		if err := t.cut(ctx, nil); err != nil {
			return err
		}
		reports = map[string]Report{}
		for _, run := range t.runs {
			reports[run.ID] = run.finish()
		}
		t.runs = nil
		t.save()
		return nil
	})
	return reports, err
}

// load reads the snapshot from disk, once, and returns what ran when it was written.
func (t *Tracker) load() (saved running) {
	if t.snapshot != nil {
		return running{}
	}
	t.snapshot, saved = t.log.read()
	for _, r := range t.snapshot {
		r.Value.copied = r.Value.copied && t.config.Store.Has(r.Value.sum)
	}
	return saved
}

// save writes the snapshot down. Without that a command can still be undone, unless ArenaBridge is killed while it runs.
func (t *Tracker) save() {
	now := running{asOf: t.asOf}
	for _, run := range t.runs {
		now.commands = append(now.commands, runningCommand{run.ID, run.input})
	}
	if err := t.log.write(t.snapshot, now); err != nil {
		slog.Error("saving a checkpoint", "error", err)
	}
}
