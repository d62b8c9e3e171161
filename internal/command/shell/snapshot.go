package shell

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"arenabridge/internal/command/shell/sandbox"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

const (
	maxTracked   = 200_000
	trackLimit   = 5 * time.Second
	ignoredDepth = 3 // how far into an ordinary ignored folder we look for protected names
)

// Why a snapshot can fail. Each ends a sentence.
var (
	errSlowListing  = fault.Define(fault.TooLarge, "command.slow_listing", "listing the workspace takes over {limit}", "")
	errTooManyFiles = fault.Define(fault.TooLarge, "command.too_many_files", "the workspace has over {max} files that are not ignored", "")
)

// A snapshot holds the size and times of a workspace's files. It includes
// protected names that are ignored, as .env usually is.
type snapshot struct {
	mu        sync.Mutex
	files     map[string]workspace.Stamp
	protected map[string]any  // a Stamp, or the fingerprint of a file in .git
	ignored   map[string]bool // only the topmost
	err       error

	// What the first pass leaves for a closer look.
	ignoredFolders, links, repositories []string
}

func takeSnapshot(ctx context.Context, ws *workspace.Workspace) *snapshot {
	ctx, cancel := context.WithTimeoutCause(ctx, trackLimit, errSlowListing.With("limit", trackLimit))
	defer cancel()
	s := &snapshot{files: map[string]workspace.Stamp{}, protected: map[string]any{}, ignored: map[string]bool{}}
	if s.err = ws.Scan(ctx, workspace.WalkOptions{Path: "."}, s.add); s.err != nil {
		return s
	}
	for _, folder := range s.ignoredFolders {
		// It fails for a folder that has just gone, which then counts as empty.
		_ = ws.Scan(ctx, workspace.WalkOptions{Path: folder, IncludeIgnored: true}, func(n workspace.Node) error {
			s.protect(n, classOf(n))
			tooDeep := strings.Count(n.Path, "/")-strings.Count(folder, "/") >= ignoredDepth
			if n.Class == workspace.Ordinary && (tooDeep || slices.Contains(packageFolders, n.Name)) {
				return fs.SkipDir
			}
			return nil
		})
	}
	scanBehind(ctx, ws, slices.Clone(s.links), func(n workspace.Node) error {
		s.protect(n, cmp.Or(n.Class, workspace.Sensitive))
		return nil
	})
	for _, dotGit := range s.repositories {
		for name, fingerprint := range sandbox.GitTriggers(filepath.Join(ws.Root(), dotGit)) {
			s.protected[dotGit+"/"+name] = fingerprint
		}
	}
	if sandbox.IsPlaceholder(filepath.Join(ws.Root(), ".git")) {
		delete(s.protected, ".git")
	}
	s.err = context.Cause(ctx)
	return s
}

func (s *snapshot) add(n workspace.Node) error {
	s.protect(n, n.Class)
	var stamp workspace.Stamp
	if !n.Dir && !n.Ignored {
		stamp, _ = n.Stamp() // a file that is going shows as changed
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if n.Ignored {
		s.ignored[n.Path] = true
	} else if !n.Dir {
		s.files[n.Path] = stamp
	}
	if n.Ignored && n.Dir && n.Class != workspace.Secret && !slices.Contains(packageFolders, n.Name) {
		s.ignoredFolders = append(s.ignoredFolders, n.Path)
	}
	if len(s.files) > maxTracked {
		return errTooManyFiles.With("max", maxTracked)
	}
	return nil
}

// protect records n, if it is a protected file or a secret folder.
func (s *snapshot) protect(n workspace.Node, class workspace.Class) {
	if class == workspace.Ordinary || class == workspace.Sensitive && n.Dir {
		return
	}
	var stamp workspace.Stamp
	if !n.Dir {
		stamp, _ = n.Stamp()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.protected[n.Path] = stamp
	if n.Link && class == workspace.Sensitive {
		s.links = append(s.links, n.Path)
	} else if n.Dir && strings.EqualFold(n.Name, ".git") {
		s.repositories = append(s.repositories, n.Path)
	}
}

func (s *snapshot) ignores(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if s.ignored[name] {
			return true
		}
	}
	return false
}
