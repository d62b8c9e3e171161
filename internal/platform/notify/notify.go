// Package notify tells whoever watches the bridge that something has changed,
// so that nothing needs to poll. A notice names a topic and carries no data:
// the watcher asks again for what it shows, and so can never fall behind.
package notify

import (
	"context"
	"iter"
	"maps"
	"slices"
	"sync"
)

// A Topic is one part of what the operator can look at.
type Topic string

// The topics.
const (
	Status   Topic = "status"   // the workspace, connection, unattended mode and Stop
	Actions  Topic = "actions"  // an action arrived, or changed
	Grants   Topic = "grants"   // codes, grants and what their agents report
	Events   Topic = "events"   // the ledger grew
	Files    Topic = "files"    // a watched folder changed on disk
	Output   Topic = "output"   // a command printed something
	Settings Topic = "settings" // the settings changed
)

// A Hub passes topics from publishers to watchers. The zero value is ready.
type Hub struct {
	mu       sync.Mutex
	watchers map[*watcher]bool
}

type watcher struct {
	changed map[Topic]bool
	wake    chan struct{}
}

// Publish announces a change. It never blocks.
func (h *Hub) Publish(topic Topic) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for w := range h.watchers {
		w.changed[topic] = true
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}

// Watch yields the topics published since its last yield, until ctx ends. The
// first yield comes at once and is empty: whatever the watcher reads from then
// on, it will hear of every later change.
func (h *Hub) Watch(ctx context.Context) iter.Seq[[]Topic] {
	return func(yield func([]Topic) bool) {
		w := h.add()
		defer h.remove(w)
		for yield(h.take(w)) {
			select {
			case <-w.wake:
			case <-ctx.Done():
				return
			}
		}
	}
}

func (h *Hub) add() *watcher {
	h.mu.Lock()
	defer h.mu.Unlock()
	w := &watcher{changed: map[Topic]bool{}, wake: make(chan struct{}, 1)}
	if h.watchers == nil {
		h.watchers = map[*watcher]bool{}
	}
	h.watchers[w] = true
	return w
}

func (h *Hub) remove(w *watcher) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.watchers, w)
}

func (h *Hub) take(w *watcher) []Topic {
	h.mu.Lock()
	defer h.mu.Unlock()
	topics := slices.AppendSeq([]Topic{}, maps.Keys(w.changed))
	slices.Sort(topics)
	clear(w.changed)
	select {
	case <-w.wake: // it was for one of these, and would yield an empty list, which tells a watcher to read everything again
	default:
	}
	return topics
}
