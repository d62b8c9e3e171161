package workspace

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"runtime"
	"sync"
)

// maxWorkers bounds the goroutines of one scan, its caller's included.
const maxWorkers = 8

// WalkOptions choose what a walk covers.
type WalkOptions struct {
	// Path is the folder to walk below, or the one file to visit. If it is
	// ignored itself, naming it stands for IncludeIgnored.
	Path           string
	IncludeIgnored bool
	// Enter, if set, alone decides which folders are entered, secret and ignored ones too.
	Enter func(Node) bool
	// Listings, if set, makes later walks that are given it faster.
	Listings *Listings
}

type walker struct {
	visit          func(Node) error
	enter          func(Node) bool
	listings       *Listings
	includeIgnored bool
	stop           context.CancelCauseFunc
	busy           chan struct{} // holds a token for each goroutine at work
	helpers        sync.WaitGroup
}

// Scan walks a tree. It calls visit from several goroutines, in no order but a
// folder before its entries, and asks the disk for nothing but names.
//
// It visits links, secret entries and the ignored ones that it leaves out, but
// never enters them; only the last are marked Ignored. The visitor may return
// [fs.SkipDir] to stay out of a folder, or [fs.SkipAll] to stop.
func (w *Workspace) Scan(ctx context.Context, options WalkOptions, visit func(Node) error) error {
	found, err := w.resolveExisting(options.Path)
	if err != nil {
		return err
	}
	dir := found.path
	if !found.kind.IsDir() {
		dir = path.Dir(dir)
	}
	start, err := w.reach(dir)
	if err != nil {
		return failure(found.path, err)
	}
	defer start.release()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	// With some to spare, a core that finishes its share finds the next one waiting.
	workers := min(2*runtime.GOMAXPROCS(0), maxWorkers)
	k := &walker{visit: visit, enter: options.Enter, listings: options.Listings, includeIgnored: options.IncludeIgnored || start.ignored, stop: stop, busy: make(chan struct{}, workers)}

	if found.kind.IsDir() {
		listing, err := start.list(k.listings)
		if err != nil {
			return failure(found.path, err)
		}
		k.busy <- struct{}{}
		k.entries(ctx, start, start.judgeAll(ctx, listing, k.listings))
		<-k.busy
		k.helpers.Wait()
	} else {
		k.includeIgnored = true
		k.entry(ctx, start.node(start.judge(path.Base(found.path), found.kind)))
	}
	if err := context.Cause(ctx); !errors.Is(err, fs.SkipAll) {
		return err
	}
	return nil
}

// entries visits part of a folder. Whenever there is room for another
// goroutine, it hands over half of what is left.
func (k *walker) entries(ctx context.Context, f *folder, listing []listed) {
	for ; len(listing) > 0 && ctx.Err() == nil; listing = listing[1:] {
		if half := len(listing) / 2; half > 0 && k.reserveGoroutine() {
			share := listing[half:]
			listing = listing[:half]
			f.sharers.Add(1)
			k.helpers.Go(func() {
				k.entries(ctx, f, share)
				f.release()
				<-k.busy
			})
		}
		k.entry(ctx, f.node(listing[0]))
	}
}

// reserveGoroutine reports whether one more may start, and if so counts it.
func (k *walker) reserveGoroutine() bool {
	select {
	case k.busy <- struct{}{}:
		return true
	default:
		return false
	}
}

func (k *walker) entry(ctx context.Context, n Node) {
	shown := n
	shown.Ignored = n.Ignored && !k.includeIgnored
	var below *folder
	var inside *listing
	if n.Dir && k.enters(shown) {
		var err error
		if below, err = n.enter(); err == nil {
			defer below.release()
			inside, err = below.list(k.listings)
			shown.Entries = len(inside.entries)
		}
		shown.Unreadable = err != nil && !errors.Is(err, fs.ErrNotExist)
	}
	if err := k.visit(shown); err == nil && inside != nil {
		k.entries(ctx, below, below.judgeAll(ctx, inside, k.listings))
	} else if err != nil && !errors.Is(err, fs.SkipDir) {
		k.stop(err)
	}
}

func (k *walker) enters(folder Node) bool {
	if k.enter != nil {
		return k.enter(folder)
	}
	return folder.Class != Secret && !folder.Ignored
}
