package bridge

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/change/checkpoint"
	"arenabridge/internal/change/journal"
	"arenabridge/internal/change/store"
	"arenabridge/internal/command/planted"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

// The folders, in a workspace's undo folder, of what is kept because of commands.
const (
	copiesFolder  = "objects"
	plantedFolder = "planted"
)

func newCopies(undoDir string) *store.Store {
	return store.New(filepath.Join(undoDir, copiesFolder), store.OS{})
}

// watchCommands makes the parts that follow what commands write, and tells them of our own writes.
func (b *Bridge) watchCommands(undoDir string, copies *store.Store) {
	b.planted = planted.New(b.Workspace, filepath.Join(undoDir, plantedFolder))
	b.checkpoints = checkpoint.New(checkpoint.Config{
		Workspace: b.Workspace, Dir: filepath.Join(undoDir, copiesFolder), Store: copies, Disk: store.OS{},
		Limits: checkpoint.DefaultLimits, History: b.History, Forbidden: b.planted.Forbidden,
	})
	b.History.Follow(commandWatch{b.checkpoints, b.planted})
}

// A commandWatch is the [history.Commands] of a bridge.
type commandWatch struct {
	*checkpoint.Tracker
	planted *planted.Guard
}

func (w commandWatch) BeforeWrite(id string, set change.Set) (done func(written bool)) {
	allowed := w.planted.Allow(set)
	excluded := w.Exclude(id, set.AllPaths())
	return func(written bool) {
		excluded(written)
		allowed(written)
	}
}

// catchUpPatience is how long a person waits to be shown a terminal's latest writes.
const catchUpPatience = 700 * time.Millisecond

// CatchUp puts on record what running terminals have written, for a person who is about to look.
// If that takes long, it goes on in the background, and the window is told to look again.
func (b *Bridge) CatchUp() {
	if !b.History.HasSpareRoom() || !b.catchingUp.CompareAndSwap(false, true) {
		return
	}
	done := make(chan struct{})
	late := time.AfterFunc(catchUpPatience, func() { close(done) })
	go func() {
		recorded, _ := b.History.CatchUp(context.Background()) // it ends with the tracker, and the terminal's end reports a failure
		if b.catchingUp.Store(false); late.Stop() {
			close(done)
		} else if recorded {
			b.config.Changes.Publish(notify.Actions)
		}
	}()
	<-done
}

// GiveBack puts back the file that one of a sandboxed command's warnings tells of.
func (b *Bridge) GiveBack(view action.View, warning action.Warning, by ledger.By) error {
	if err := b.Commands.GiveBack(b.Workspace, warning, by); err != nil {
		return err
	}
	b.note(ledger.GivenBack, by, ledger.Details{Target: view.ID, Paths: []string{warning.Path}})
	b.config.Changes.Publish(notify.Files)
	return nil
}

// pruneCommands deletes the copies in an undo folder that its journal no longer needs. open is its bridge, or nil.
// The checkpoint itself goes once it is older than checkpointAge.
func pruneCommands(undoDir string, open *Bridge, maxAge, checkpointAge time.Duration) error {
	err := planted.Prune(filepath.Join(undoDir, plantedFolder), maxAge)
	if open != nil {
		return errors.Join(err, open.checkpoints.Prune(checkpointAge, open.History.Needs))
	}
	closed := checkpoint.New(checkpoint.Config{Dir: filepath.Join(undoDir, copiesFolder), Store: newCopies(undoDir), Disk: store.OS{}})
	defer closed.Close()
	return errors.Join(err, closed.Prune(checkpointAge, func() (map[string]bool, error) { return journal.Needs(undoDir) }))
}
