package checkpoint

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync/atomic"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

// Limits bound what is copied. Past them changes are still listed, and can't be undone.
type Limits struct {
	FileSize int64 // of one file
	Bytes    int64 // of all covered files
	Files    int64
	Reserve  int64 // what stays free on the state folder's drive
}

// DefaultLimits are those that the manual states.
var DefaultLimits = Limits{FileSize: 64 << 20, Bytes: 1 << 30, Files: 200_000, Reserve: 256 << 20}

// Why files can't be copied. Each ends a sentence.
var (
	errTooLarge  = fault.DefineReason("checkpoint.too_large", "the project holds over {size} outside ignored folders")
	errTooMany   = fault.DefineReason("checkpoint.too_many", "the project holds over {count} files outside ignored folders")
	errDiskShort = fault.DefineReason("checkpoint.disk_short", "the drive of ArenaBridge's state folder has only {free} free")
	errCantStore = fault.DefineReason("checkpoint.cant_store", "the copies could not be stored: {cause}")
)

// A tally counts the covered files that a walk meets.
type tally struct{ files, bytes atomic.Int64 }

func (t *tally) add(size int64) {
	t.files.Add(1)
	t.bytes.Add(size)
}

func (l Limits) check(t *tally) error {
	switch {
	case t.files.Load() > l.Files:
		return errTooMany.With("count", l.Files)
	case t.bytes.Load() > l.Bytes:
		return errTooLarge.With("size", mebibytes(l.Bytes))
	}
	return nil
}

func (t *Tracker) checkRoom(need int64) error {
	for dir, below := t.config.Dir, ""; dir != below; dir, below = filepath.Dir(dir), dir { // it may not exist yet
		if free, err := t.config.Disk.Free(dir); err == nil && free < need+t.config.Limits.Reserve {
			return errDiskShort.With("free", mebibytes(free))
		} else if err == nil {
			break
		}
	}
	return nil
}

func mebibytes(bytes int64) string { return fmt.Sprintf("%d MiB", bytes>>20) }

// Shortfall returns why a command that began now could not be undone, or nil.
// It measures the workspace anew, and waits for no checkpoint.
func (t *Tracker) Shortfall(ctx context.Context) error {
	var covered tally
	limits := t.config.Limits
	enter := func(n workspace.Node) bool { return !n.Ignored && !n.IsOurs() && !isRepository(n) }
	// A workspace that can't be walked refuses the command itself, with the reason.
	_ = t.config.Workspace.Scan(ctx, workspace.WalkOptions{Path: ".", Enter: enter, Listings: t.config.Workspace.Listings()}, func(n workspace.Node) error {
		if n.Dir || n.Link || n.Special || n.IsOurs() {
			return nil
		}
		if stamp, err := n.Stamp(); err == nil && stamp.Size <= limits.FileSize {
			covered.add(stamp.Size)
		}
		if limits.check(&covered) != nil {
			return fs.SkipAll
		}
		return nil
	})
	if err := limits.check(&covered); err != nil {
		return err
	}
	return t.checkRoom(max(0, covered.bytes.Load()-t.copied.Load()))
}

func isRepository(n workspace.Node) bool { return n.Dir && strings.EqualFold(n.Name, ".git") }
