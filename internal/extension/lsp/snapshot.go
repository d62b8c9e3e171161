package lsp

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"arenabridge/internal/workspace"
)

// packageFolders are too large to look through on each call, so only their own listing is compared.
var packageFolders = []string{"node_modules", "site-packages"}

// A snapshot is the workspace at one moment, ignored files included: generated code is often ignored.
type snapshot struct {
	files    map[string]stamp
	secrets  map[string]bool // true for a folder
	packages map[string]bool
}

type stamp struct {
	workspace.Stamp
	settled bool // any later write must change it
}

func takeSnapshot(ctx context.Context, ws *workspace.Workspace) (snapshot, error) {
	shot := snapshot{files: map[string]stamp{}, secrets: map[string]bool{}, packages: map[string]bool{}}
	began := time.Now()
	var mu sync.Mutex
	err := ws.Scan(ctx, workspace.WalkOptions{Path: ".", IncludeIgnored: true}, func(n workspace.Node) error {
		mu.Lock()
		defer mu.Unlock()
		switch {
		case n.Class == workspace.Secret:
			shot.secrets[n.Path] = n.Dir
		case n.Dir && slices.Contains(packageFolders, path.Base(path.Dir(n.Path))):
			if !strings.HasPrefix(n.Name, ".") && n.Name != "__pycache__" {
				shot.packages[n.Path] = true
			}
			return fs.SkipDir
		case !n.Dir && !n.Link && !n.Special:
			if now, err := n.Stamp(); err == nil { // else it has just gone
				shot.files[n.Path] = stamp{now, now.Settled(began)}
			}
		}
		return nil
	})
	return shot, err
}

// sameFooting reports whether a server that started on old can go on. The
// sandbox covers secrets only at its start, and servers look for packages once.
func (shot snapshot) sameFooting(old snapshot) bool {
	return maps.Equal(shot.secrets, old.secrets) && maps.Equal(shot.packages, old.packages)
}

// A change is the protocol's FileChangeType.
type change int

const (
	created change = iota + 1
	changed
	deleted
)

// since returns the files that may differ from old.
func (shot snapshot) since(old snapshot) map[string]change {
	changes := map[string]change{}
	for name, now := range shot.files {
		if before, ok := old.files[name]; !ok {
			changes[name] = created
		} else if before.Stamp != now.Stamp || !before.settled {
			changes[name] = changed
		}
	}
	for name := range old.files {
		if _, ok := shot.files[name]; !ok {
			changes[name] = deleted
		}
	}
	return changes
}
