package lsp

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"strings"
	"sync"

	"arenabridge/internal/workspace"
)

// A snapshot is the workspace as a server knows it, ignored files included: generated code is often ignored.
type snapshot struct {
	files    workspace.Snapshot[struct{}]
	secrets  map[string]bool // true for a folder
	packages map[string]bool // only their names are compared
}

// A change is the protocol's FileChangeType.
type change int

const (
	created change = iota + 1
	changed
	deleted
)

// next returns the snapshot that takes old's place, and the files that may differ between them.
func (old snapshot) next(ctx context.Context, ws *workspace.Workspace) (snapshot, map[string]change, error) {
	now, files := snapshot{secrets: map[string]bool{}, packages: map[string]bool{}}, old.files.Compare()
	var mu sync.Mutex
	err := ws.Scan(ctx, workspace.WalkOptions{Path: ".", IncludeIgnored: true}, func(n workspace.Node) error {
		switch {
		case n.Class == workspace.Secret:
			mu.Lock()
			defer mu.Unlock()
			now.secrets[n.Path] = n.Dir
		case n.Dir && workspace.IsPackageFolder(path.Base(path.Dir(n.Path))):
			mu.Lock()
			defer mu.Unlock()
			if !strings.HasPrefix(n.Name, ".") && n.Name != "__pycache__" {
				now.packages[n.Path] = true
			}
			return fs.SkipDir
		case !n.Dir && !n.Link && !n.Special:
			// One that has no stamp has just gone.
			if stamp, err := n.Stamp(); err == nil && !files.Meet(n.Path).Current(stamp) {
				files.Note(n.Path, stamp, struct{}{})
			}
		}
		return nil
	})
	if err != nil {
		return old, nil, err
	}
	changes := map[string]change{}
	for name := range files.Fresh {
		if changes[name] = changed; files.Old[name] == nil {
			changes[name] = created
		}
	}
	for _, name := range files.Gone() {
		changes[name] = deleted
	}
	now.files = files.Commit()
	return now, changes, nil
}

// sameFooting reports whether a server that started on old can go on. The
// sandbox covers secrets only at its start, and servers look for packages once.
func (old snapshot) sameFooting(now snapshot) bool {
	return maps.Equal(old.secrets, now.secrets) && maps.Equal(old.packages, now.packages)
}
