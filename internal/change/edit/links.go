package edit

import (
	"context"
	"sync"
	"time"

	"arenabridge/internal/workspace"
)

const (
	// linkPatience is how long a patch that a person will look at waits for a newer search.
	linkPatience = 10 * time.Millisecond
	// Where a search outlasts that, it takes at most a tenth of the time.
	linkSearchShare = 10
	maxLinkSearch   = time.Minute
)

// sensitiveLinks knows the files that other programs obey under another name,
// as they do docs/rules.md if AGENTS.md links to it. Only a walk can find those.
type sensitiveLinks struct {
	mu       sync.Mutex
	targets  []string
	known    bool
	freshFor time.Time     // no search begins before then
	search   chan struct{} // open while one is under way
}

// find begins a search, and returns what waits for the targets. Unless that is told
// to be patient, it soon settles for those of the search before.
func (s *sensitiveLinks) find(ws *workspace.Workspace) (await func(ctx context.Context, patient bool) []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.search == nil && time.Now().After(s.freshFor) {
		s.search = make(chan struct{})
		go s.walk(ws)
	}
	search, known, soon := s.search, s.known, time.After(linkPatience)
	return func(ctx context.Context, patient bool) []string {
		if patient || !known {
			soon = nil
		}
		if search != nil {
			select {
			case <-search:
			case <-soon:
			case <-ctx.Done():
			}
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.targets
	}
}

func (s *sensitiveLinks) walk(ws *workspace.Workspace) {
	ctx, cancel := context.WithTimeout(context.Background(), maxLinkSearch)
	defer cancel()
	var links []string
	var mu sync.Mutex
	began := time.Now()
	enter := func(n workspace.Node) bool {
		return n.Class == workspace.Sensitive || n.Class == workspace.Ordinary && !n.Ignored && !workspace.IsPackageFolder(n.Name)
	}
	// A workspace that can't be walked refuses the patch itself.
	_ = ws.Scan(ctx, workspace.WalkOptions{Path: ".", Enter: enter, Listings: ws.Listings()}, func(n workspace.Node) error {
		if n.Link {
			mu.Lock()
			defer mu.Unlock()
			links = append(links, n.Path)
		}
		return nil
	})
	_, targets := ws.BehindSensitiveLinks(links)
	s.mu.Lock()
	defer s.mu.Unlock()
	if took := time.Since(began); took > linkPatience {
		s.freshFor = began.Add(linkSearchShare * took)
	}
	close(s.search)
	s.targets, s.known, s.search = targets, true, nil
}
