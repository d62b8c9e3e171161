package search

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"arenabridge/internal/workspace"
)

const defaultFiles = 200

// A FindQuery asks for files by name.
type FindQuery struct {
	Glob           string // "" is every file
	Path           string // a folder or a file; "" is the root
	IncludeIgnored bool
	Limit, Offset  int // in files; a Limit of 0 is the default
}

// Find lists the files whose paths match a glob.
func (s *Searcher) Find(ctx context.Context, query FindQuery) (Result, error) {
	if err := checkPage(query.Limit, query.Offset); err != nil {
		return Result{}, err
	}
	in, err := s.newScope(query.Path, query.Glob, query.IncludeIgnored)
	if err != nil {
		return Result{}, err
	}
	var mu sync.Mutex
	var paths []string
	err = s.each(ctx, in, func(_ context.Context, n workspace.Node) {
		mu.Lock()
		defer mu.Unlock()
		paths = append(paths, n.Path)
	})
	if err != nil {
		return Result{}, err
	}
	slices.SortFunc(paths, comparePaths)

	page := report{noun: "matching file", offset: query.Offset, total: len(paths)}
	for _, path := range paths[min(query.Offset, len(paths)):] {
		if page.shown == cmp.Or(query.Limit, defaultFiles) || !page.add(workspace.Spell(path)+"\n") {
			break
		}
		page.shown++
	}
	if len(paths) == 0 && query.Glob != "" {
		return page.result(in, "A glob must match a file's whole name or path: *word* finds part of a name, and folder/** a folder's files."), nil
	}
	return page.result(in), nil
}
