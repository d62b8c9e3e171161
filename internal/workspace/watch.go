package workspace

import (
	"slices"
	"sync"
	"time"

	"arenabridge/internal/platform/fault"
)

// watchDelay gathers a burst of changes into one notice.
const watchDelay = 150 * time.Millisecond

var errCantWatch = fault.Define(fault.Unavailable, "workspace.cant_watch",
	"The file tree can't follow changes on disk: {cause}.",
	"Close other programs that watch many folders, then open this one again.")

// A Watcher reports changes in a few folders, such as those that are unfolded
// in the window. It doesn't look into the folders below them.
type Watcher struct {
	workspace *Workspace
	events    *systemWatch
	done      chan struct{}

	mu      sync.Mutex
	folders []string
}

// Watch returns a Watcher of no folders yet. It calls onChange from one
// goroutine, once for each burst of changes.
func (w *Workspace) Watch(onChange func()) (*Watcher, error) {
	events, err := newSystemWatch(w.Root())
	if err != nil {
		return nil, errCantWatch.Because(err)
	}
	watcher := &Watcher{workspace: w, events: events, done: make(chan struct{})}
	go watcher.run(onChange)
	return watcher, nil
}

// Set replaces the watched folders. One that is missing or refused is left out.
func (w *Watcher) Set(folders []string) {
	w.mu.Lock()
	w.folders = slices.Clone(folders)
	w.mu.Unlock()
	w.renew()
}

// Close stops the Watcher, and waits for a running onChange to return.
func (w *Watcher) Close() error {
	err := w.events.close()
	<-w.done
	return err
}

// renew brings the system's watches in line with the wanted folders.
func (w *Watcher) renew() {
	w.mu.Lock()
	defer w.mu.Unlock()
	wanted := map[string]bool{}
	for _, name := range w.folders {
		if dir, err := w.workspace.Folder(name); err == nil {
			wanted[dir] = true
		}
	}
	w.events.set(wanted)
}

func (w *Watcher) run(onChange func()) {
	defer close(w.done)
	var noticing sync.WaitGroup
	defer noticing.Wait()
	changed := make(chan struct{}, 1)
	defer close(changed)
	noticing.Go(func() {
		for range changed {
			time.Sleep(watchDelay)
			select {
			case <-changed:
			default:
			}
			w.renew() // a folder that was deleted and made again has lost its watch
			onChange()
		}
	})
	for w.events.next() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
}
