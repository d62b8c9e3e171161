package search

import (
	"path"
	"slices"
	"strings"
	"sync"

	"arenabridge/internal/workspace"
)

// maxLinks bounds the links that one query follows. Links can form a loop.
const maxLinks = 256

// A linkedFolder is a folder inside the workspace, reached by a link. The zero value stands for no link.
type linkedFolder struct {
	spelled, target string
	hops            int // the links on the way, itself included
}

// spell returns the path by which a file below the link's folder is reached through the link.
func (l linkedFolder) spell(rel string) string {
	if l.spelled == "" {
		return rel
	}
	return l.spelled + "/" + strings.TrimPrefix(rel, l.target+"/")
}

// namedLinks gathers the linked folders that a glob names, as lib/*.go names
// lib. A walk enters no link, so each is scanned afterwards, by its real path.
type namedLinks struct {
	workspace *workspace.Workspace
	names     []string // the glob's folders

	mu      sync.Mutex
	found   []linkedFolder
	visited map[string]bool
}

func newNamedLinks(ws *workspace.Workspace, g glob) *namedLinks {
	links := &namedLinks{workspace: ws, visited: map[string]bool{}}
	if !g.byName && !g.negated && g.pattern != "" {
		links.names = strings.FieldsFunc(path.Dir(g.pattern), func(r rune) bool { return strings.ContainsRune("/{,}", r) })
	}
	return links
}

// add keeps a link if the glob names it and it leads to a folder, and reports whether it did.
func (l *namedLinks) add(n workspace.Node, through linkedFolder) bool {
	if !slices.Contains(l.names, n.Name) || through.hops == len(l.names) {
		return false
	}
	if _, err := l.workspace.Folder(n.Path); err != nil {
		return false
	}
	target, err := l.workspace.Resolve(n.Path)
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil || len(l.found) == maxLinks {
		return false
	}
	l.found = append(l.found, linkedFolder{through.spell(n.Path), target, through.hops + 1})
	return true
}

// first reports whether a file has not been met before, by another way.
func (l *namedLinks) first(rel string) bool {
	if len(l.names) == 0 {
		return true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	met := l.visited[rel]
	l.visited[rel] = true
	return !met
}
