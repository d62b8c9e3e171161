// Package lsp answers questions about code by asking real language servers.
//
// A server can run a project's code, so none starts until the operator has
// enabled it for the workspace and an agent has asked. It runs in the sandbox
// where there is one, and elsewhere never while unattended mode is on.
//
// Nothing tells this package of a change. Before each question it compares the
// workspace with what the server was last told, so a patch, an undo, a command
// and a hand edit all look alike, and none can be missed or arrive late.
//
// A server is not trusted with the answer either. It only names places; each
// is opened through the workspace, which refuses what is protected or outside,
// and the lines shown are read from there.
package lsp

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/mask"
)

// Topic announces that a server's [Status] has changed.
const Topic notify.Topic = "navigation"

// The ledger's events.
const (
	Started ledger.Type = "lsp.started"
	Ended   ledger.Type = "lsp.ended"
)

// A server that fails this often within crashWindow is left alone for a while.
const (
	maxCrashes  = 3
	crashWindow = time.Minute
)

// Config is what a [Navigator] needs for as long as it lives.
type Config struct {
	Workspace  *workspace.Workspace
	Mask       *mask.Masker // optional
	Changes    *notify.Hub  // must announce each change of Choices and Unattended
	Choices    func() Choices
	Unattended func() bool
	Record     func(ledger.Type, ledger.Details) error

	Environ func() []string // of a server outside the sandbox
	Sandbox func() error    // nil if there is one, else why not
	Confine func(argv []string, dir string) (confined, env []string, err error)
}

// Choices are the operator's settings for one workspace.
type Choices struct {
	Custom  []Server
	Enabled []string // by name
}

// A Navigator runs the language servers of one workspace.
type Navigator struct {
	config Config

	mu      sync.Mutex
	latest  map[string]*session // by server name; it may have ended
	crashes map[string][]time.Time
	alive   map[*session]bool
}

// New returns a Navigator. It starts nothing until it is asked something.
func New(config Config) *Navigator {
	return &Navigator{config: config, latest: map[string]*session{}, crashes: map[string][]time.Time{}, alive: map[*session]bool{}}
}

// Stop ends every server, and returns when they are gone. The next question
// starts one again, so the caller first ends the contexts of those under way.
func (n *Navigator) Stop() {
	n.mu.Lock()
	var ending []*session
	for s := range n.alive {
		s.end(errStopped)
		ending = append(ending, s)
	}
	clear(n.crashes)
	n.mu.Unlock()
	for _, s := range ending {
		<-s.gone
	}
}

// serverFor returns the enabled server that reads a file.
func (n *Navigator) serverFor(path string) (Server, error) {
	choices := n.config.Choices()
	able := slices.DeleteFunc(choices.Servers(), func(s Server) bool { return s.language(path) == "" })
	if len(able) == 0 {
		return Server{}, fault.Newf(fault.Unavailable, "No language server is set up for files like %s.", path).
			Hintf("The operator can add one in Settings, under code navigation. Until then, search_files finds text, though not meaning.")
	}
	server := able[max(0, slices.IndexFunc(able, func(s Server) bool { return slices.Contains(choices.Enabled, s.Name) }))]
	_, err := server.Locate(n.config.Environ())
	return server, err
}

// permit says why a server may not run now, if so.
func (n *Navigator) permit(server Server, sandboxed bool) error {
	choices := n.config.Choices()
	switch current, err := choices.Server(server.Name); {
	case err != nil || !slices.Contains(choices.Enabled, server.Name):
		return errDisabled.With("name", server.Name)
	case !reflect.DeepEqual(current, server):
		return errOutdated
	case !sandboxed && n.config.Unattended():
		return errUnattended.With("name", server.Name)
	}
	return nil
}

// session returns a server's live session, starting one if there is none.
func (n *Navigator) session(ctx context.Context, server Server) (*session, error) {
	sandboxed := n.config.Sandbox() == nil
	if err := n.permit(server, sandboxed); err != nil {
		return nil, err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if last := n.latest[server.Name]; last != nil && reflect.DeepEqual(last.server, server) {
		crashes := n.crashes[server.Name]
		if last.life.Err() == nil {
			return last, nil
		} else if len(crashes) >= maxCrashes && time.Since(crashes[len(crashes)-maxCrashes]) < crashWindow {
			return nil, errCrashing.With("name", server.Name).With("install", server.Install)
		}
	}
	s := newSession(server, n.config.Workspace, sandboxed)
	n.latest[server.Name], n.alive[s] = s, true
	go n.supervise(s)
	return s, nil
}

// supervise runs a session from start to end, and ends it once it is no longer permitted.
func (n *Navigator) supervise(s *session) {
	var watching sync.WaitGroup
	watching.Go(func() {
		for range n.config.Changes.Watch(s.life) {
			if err := n.permit(s.server, s.sandboxed); err != nil {
				s.end(err)
			}
		}
	})
	s.run(n.config)
	watching.Wait()

	n.mu.Lock()
	delete(n.alive, s)
	if s.failure() != nil {
		recent := slices.DeleteFunc(n.crashes[s.server.Name], func(at time.Time) bool { return time.Since(at) > crashWindow })
		n.crashes[s.server.Name] = append(recent, time.Now())
	}
	n.mu.Unlock()
	close(s.gone)
	n.config.Changes.Publish(Topic)
}
