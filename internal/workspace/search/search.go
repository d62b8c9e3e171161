// Package search lists, finds and greps a workspace, and words the answers for
// a model: terse, in a fixed order, and saying all that was left out.
//
// A search makes two passes. The first counts the matches in every file, in
// parallel, and keeps only the counts. The second reads again the few files on
// the page that was asked for. So totals are exact, and memory does not grow
// with the number of matching lines.
package search

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/mask"
)

// Together these stay under the 25 seconds for which a client waits.
const (
	countTime = 18 * time.Second
	showTime  = 5 * time.Second
)

// A Result is the answer to a query.
type Result struct {
	Text      string   // complete in itself, and at most 64 KiB
	Total     int      // matching files, lines or entries, shown or not
	Truncated bool     // more follows this page, or time ran out
	Paths     []string // the files whose content was shown
	Skipped   []string // some that were left out, among them all that Text names
}

// A Searcher searches one workspace. It is safe for concurrent use.
type Searcher struct {
	workspace *workspace.Workspace
	mask      *mask.Masker
	index     *index
	listings  *workspace.Listings
	scans     atomic.Int32 // under way
}

// New returns a Searcher, which takes no memory or time until it is used.
func New(ws *workspace.Workspace, masker *mask.Masker) *Searcher {
	return &Searcher{workspace: ws, mask: masker, index: newIndex(ws, indexBytes), listings: ws.Listings()}
}

// Close stops the indexing that follows a search, and waits for it. Left
// alone, that ends by itself.
func (s *Searcher) Close() { s.index.close() }

// A scope is the set of files that one query covers.
type scope struct {
	workspace.WalkOptions
	glob    glob
	skipped skipped
	late    bool // time ran out before all were seen
}

func (s *Searcher) newScope(dir, pattern string, includeIgnored bool) (*scope, error) {
	base, err := s.workspace.Resolve(dir)
	if err != nil {
		return nil, err
	}
	glob, err := compileGlob(pattern, base, s.workspace.Root())
	return &scope{Path: base, IncludeIgnored: includeIgnored, Listings: s.listings, glob: glob}, err
}

// each visits, from several goroutines, the entries in scope other than folders.
func (s *Searcher) each(ctx context.Context, in *scope, visit func(context.Context, workspace.Node)) error {
	ctx, cancel := context.WithTimeout(ctx, countTime)
	defer cancel()
	s.scans.Add(1)
	defer s.scans.Add(-1)
	links := newNamedLinks(s.workspace, in.glob)
	var through linkedFolder // the one by which the folder being scanned was reached
	judge := func(n workspace.Node) error {
		s.giveWay()
		hidden, spelled := n.Class == workspace.Secret || n.Ignored, through.spell(n.Path)
		switch {
		case n.Link && !hidden && links.add(n, through):
		case !n.Dir && !in.glob.match(spelled):
			if !hidden && in.glob.matchOtherCase(spelled) {
				in.skipped.add(otherCase, n.Path)
			}
		case n.Class == workspace.Secret:
			in.skipped.add(secret, n.Path)
		case n.Ignored:
			in.skipped.add(ignored, n.Path)
		case n.Unreadable:
			in.skipped.add(unreadable, n.Path+"/")
		case !n.Dir && links.first(n.Path):
			visit(ctx, n)
		}
		return nil
	}
	err := s.workspace.Scan(ctx, in.WalkOptions, judge)
	for i := 0; err == nil && i < len(links.found); i++ {
		through = links.found[i]
		err = s.workspace.Scan(ctx, workspace.WalkOptions{Path: through.target, IncludeIgnored: in.IncludeIgnored, Listings: s.listings}, judge)
	}
	if in.late = errors.Is(err, context.DeadlineExceeded); in.late {
		return nil
	}
	return err
}

// giveWay keeps many searches at once from holding up everything else. Left to
// the scheduler, each would run for 10 ms, and a Stop would wait behind them all.
func (s *Searcher) giveWay() {
	if s.scans.Load() > 1 {
		runtime.Gosched()
	}
}

func checkPage(limit, offset int) error {
	if limit < 0 || offset < 0 {
		return fault.Newf(fault.Invalid, "limit and offset can't be negative.").Hintf("Leave them out to get the first page.")
	}
	return nil
}
