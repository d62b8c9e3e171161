// Package history is what agents have changed in a folder, and the way back.
//
// Each patch, and each stretch of a command's writes, is a step with a record
// in the journal. An undo inverts some steps, the latest first, merges them onto
// the files as they are now, and writes the result as one more record. So an
// undo keeps what it replaces, and a redo is the undo of an undo.
//
// The records alone say which steps stand. The ledger's statuses follow them.
package history

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/change/journal"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/workspace"
)

// overBudget is how many times the retention budget one day's backups may take.
const overBudget = 4

// ErrUnknown is matched by the error of a write that was neither finished nor rolled back.
var ErrUnknown = journal.ErrUnknown

var errNoRoom = fault.Define(fault.TooLarge, "history.no_room",
	"With this change, the last day's backups for undo would pass {limit} MB, four times the setting retention.megabytes. Nothing was changed.",
	"The operator can raise retention.megabytes in Settings, or make the change by hand.")

// Config is what a History is made of.
type Config struct {
	Dir       string // the journal's private folder
	Workspace *workspace.Workspace
	Actions   *action.Engine
	Store     change.Store // holds the content of commands' changesets
	Budget    func() int64 // the bytes that pruning keeps; nil is no limit
}

// A History is one workspace's changes. It is safe for concurrent use.
type History struct {
	ws      *workspace.Workspace
	actions *action.Engine
	journal *journal.Journal
	budget  func() int64
	began   atomic.Pointer[time.Time] // when the present work did: see [History.ReachBack]

	commands  Commands
	writing   sync.Mutex // held from an undo's planning to its write
	closed    bool
	recording sync.Mutex // held while a step gets its id
	format1   sync.Map   // the action.View of each record that has no header, by id
}

// Open opens a workspace's history. Call [History.Recover] before any write.
func Open(config Config) (*History, error) {
	j, err := journal.Open(config.Dir, config.Workspace, config.Store)
	if err != nil {
		return nil, err
	}
	h := &History{ws: config.Workspace, actions: config.Actions, journal: j, budget: config.Budget}
	h.began.Store(new(j.Tick()))
	return h, nil
}

// ReachBack makes "since the folder was opened" reach back to a time, for work that goes on after a restart.
func (h *History) ReachBack(to time.Time) {
	if to.Before(*h.began.Load()) {
		h.began.Store(&to)
	}
}

// Close waits for a write under way.
func (h *History) Close() {
	h.writing.Lock()
	defer h.writing.Unlock()
	h.closed = true
}

// Commands follows what running commands write, and must tell that from a patch or an undo.
type Commands interface {
	// CatchUp puts on record what terminals have written so far. It can take long.
	CatchUp(ctx context.Context) (recorded bool, err error)
	// BeforeWrite is called before each patch, undo and redo, and what it returns
	// afterwards. A person may be waiting, so neither waits for a walk of the workspace.
	BeforeWrite(id string, set change.Set) (done func(written bool))
}

// Follow names what follows the commands. Call it before any write.
func (h *History) Follow(commands Commands) { h.commands = commands }

// CatchUp puts on record what terminals have written so far, and reports whether there was any.
// Without it before a patch, going back to that patch would take back the hours before it too.
func (h *History) CatchUp(ctx context.Context) (recorded bool, err error) {
	if h.commands == nil {
		return false, nil
	}
	return h.commands.CatchUp(ctx)
}

// Apply writes a patch, all or nothing, as the action id.
func (h *History) Apply(id string, set change.Set) error {
	if err := h.RoomFor(set); err != nil {
		return err
	}
	label, err := h.labelOf(id)
	if err != nil {
		return err
	}
	label.Patch = true
	h.writing.Lock()
	defer h.writing.Unlock()
	return h.write(id, set, label)
}

func (h *History) write(id string, set change.Set, label journal.Label) (err error) {
	if h.commands != nil && !h.closed {
		done := h.commands.BeforeWrite(id, set)
		defer func() { done(err == nil) }()
	}
	return h.journal.Apply(id, set, label)
}

// Write writes a changeset that is no agent's, and that nobody will ask to undo.
// [Commands] is not told of it. name says what it is for.
func (h *History) Write(name string, set change.Set) error {
	id := ledger.NewID("own_" + strings.ReplaceAll(name, ".", "_"))
	if err := h.journal.Apply(id, set, journal.Label{}); err != nil {
		return err
	}
	return h.journal.Forget(id)
}

// WriteOwn is [History.Write] for while commands may run. Its record stays until it is pruned, for [Commands] to read.
func (h *History) WriteOwn(name string, set change.Set) error {
	h.writing.Lock()
	defer h.writing.Unlock()
	return h.write(ledger.NewID("own_"+name), set, journal.Label{Own: true})
}

// Now returns what stands at a path of the workspace.
func (h *History) Now(path string) (change.Version, error) { return h.journal.Now(path) }

// Record notes what the command id had changed by a time that [History.Tick] gave.
// A long one may record several steps.
// inputID, if any, had last typed into it, and can then be undone by itself.
func (h *History) Record(id, inputID string, set change.Set, at time.Time) error {
	if len(set) == 0 {
		return nil
	}
	label, err := h.labelOf(id)
	if err != nil {
		return err
	}
	label.Input = inputID
	h.recording.Lock()
	defer h.recording.Unlock()
	stepID := id
	for n := 2; h.journal.State(stepID) != journal.NotApplied; n++ {
		stepID = fmt.Sprintf("%s-%d", id, n)
	}
	return h.journal.Record(stepID, set, label, at)
}

// Tick returns a time that is after every record so far, and before every later one.
func (h *History) Tick() time.Time { return h.journal.Tick() }

// Since returns the records after a time that reached the disk, oldest first.
func (h *History) Since(at time.Time) []journal.Entry {
	entries := slices.DeleteFunc(h.journal.Entries(), func(e journal.Entry) bool { return e.State != journal.Applied || !e.Time.After(at) })
	slices.SortFunc(entries, byTime)
	return entries
}

// Set returns a record's changeset.
func (h *History) Set(id string) (change.Set, error) { return h.journal.Set(id) }

// labelOf copies an action into its record, so that undo outlives the ledger.
func (h *History) labelOf(id string) (journal.Label, error) {
	exported, grant, err := h.actions.Export(id)
	return journal.Label{Grant: grant, Action: exported}, err
}

// Room refuses a change whose backups would take the last day's, which are
// never pruned for their size, too far past the budget.
func (h *History) Room(bytes int64) error {
	if h.budget == nil {
		return nil
	}
	if limit := overBudget * h.budget(); h.journal.Unprunable()+bytes > limit {
		return errNoRoom.With("limit", limit>>20)
	}
	return nil
}

// HasSpareRoom reports whether half of that room is left, for steps that are recorded only to be looked at.
func (h *History) HasSpareRoom() bool { return h.Room(h.journal.Unprunable()) == nil }

// Prunable returns the size of the backups that are over a day old.
func (h *History) Prunable() int64 { return h.journal.Prunable() }

// RoomFor is [History.Room] for a patch.
func (h *History) RoomFor(set change.Set) error {
	var bytes int64
	for _, f := range set {
		bytes += f.Before.Size + f.After.Size
	}
	return h.Room(bytes)
}

// Needs returns the hashes of all that the records need of the store.
func (h *History) Needs() (map[string]bool, error) { return h.journal.Needs() }

// Prune drops the backups that are older than maxAge, or don't fit in maxBytes.
func (h *History) Prune(maxAge time.Duration, maxBytes int64) error {
	_, err := h.journal.Prune(maxAge, maxBytes)
	return err
}

// PruneClosed is [History.Prune] for the journal in dir, of a workspace that is not open.
func PruneClosed(dir string, maxAge time.Duration, maxBytes int64) error {
	j, err := journal.Open(dir, nil, nil) // pruning never touches the workspace
	if err == nil {
		_, err = j.Prune(maxAge, maxBytes)
	}
	return err
}
