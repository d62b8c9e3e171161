package planted

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"

	"arenabridge/internal/change"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

var errNotPutBack = fault.DefineReason("command.not_put_back", "it was removed, but the earlier one could not be put back: {cause}")

var errTooLarge = fault.DefineReason("command.too_large_to_copy", "the file is too large to copy")

// maxCopy is the size of the largest file that is copied. Settings and hooks are small.
const maxCopy = workspace.MaxEditSize

// A suspect is a path that other programs obey, outside all that is frozen.
type suspect struct{ folder, repository bool }

// sweep takes back every suspect that the baseline doesn't allow. It runs to its
// end even while the workspace closes, since what it leaves would be obeyed.
func (g *Guard) sweep(id string, thorough bool) (taken []File, err error) {
	suspects, err := g.find(thorough)
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(suspects))
	for _, name := range names {
		if !suspects[name].folder {
			g.mu.Lock()
			taken = append(taken, g.takeBack(id, name, suspects[name])...)
			g.mu.Unlock()
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	taken, g.untold = append(g.untold, taken...), nil
	for _, name := range slices.Backward(names) {
		// A running command may be about to fill a folder that it has just made.
		if suspects[name].folder && (thorough || len(taken) > 0) && g.baseline.Allowed[name].Kind != change.Folder {
			_ = g.remove(name) // it fails if it holds something that is allowed
		}
	}
	return taken, nil
}

// takeBack returns the one file at a path, now removed, or none if what stands there is allowed. The caller holds mu.
func (g *Guard) takeBack(id, name string, s suspect) []File {
	now, err := g.load(name)
	allowed := g.baseline.Allowed[name]
	if errors.Is(err, fs.ErrNotExist) || err == nil && now.Kind == allowed.Kind && bytes.Equal(now.Content, allowed.Content) {
		return nil
	}
	file := File{Path: name, Mode: now.Mode, Repository: s.repository}
	if file.Err = g.vacate(id, &file); file.Err == nil {
		file.Err = g.putBack(name, allowed)
	}
	return []File{file}
}

func (g *Guard) find(thorough bool) (map[string]suspect, error) {
	suspects, repositories := map[string]suspect{}, map[string]bool{} // true for a .git
	var mu sync.Mutex
	enter := func(n workspace.Node) bool {
		return !g.baseline.Frozen[n.Path] && !n.IsOurs() && (thorough || !workspace.IsPackageFolder(n.Name))
	}
	err := g.ws.Scan(context.Background(), workspace.WalkOptions{Path: ".", Enter: enter, Listings: g.ws.Listings()}, func(n workspace.Node) error {
		if g.baseline.Frozen[n.Path] || n.IsOurs() {
			return nil
		}
		obeyed := (n.Class == workspace.Sensitive || n.Link || len(g.baseline.Targets) > 0) && g.baseline.obeys(n.Path, n.Link)
		mu.Lock()
		defer mu.Unlock()
		switch dir := path.Dir(n.Path); {
		case isDotGit(n.Name) && n.Dir:
			repositories[n.Path] = true
		case isDotGit(n.Name): // it points git at any folder
			suspects[n.Path] = suspect{repository: true}
		case obeyed:
			suspects[n.Path] = suspect{folder: n.Dir}
		case isHead(n) && !repositories[dir] && g.isBare(dir):
			repositories[dir] = false
		}
		return nil
	})
	for dir, dotGit := range repositories {
		newlyBare := !dotGit && !g.baseline.Bare[dir]
		if newlyBare { // without its HEAD it is no repository, so a file that was there before can stay
			suspects[path.Join(dir, "HEAD")] = suspect{repository: true}
		}
		for _, name := range g.triggers(dir) {
			if !g.baseline.Frozen[name] && (!newlyBare || g.isRecent(name)) {
				suspects[name] = suspect{repository: true}
			}
		}
	}
	return suspects, err
}

// isRecent reports whether a file may have been written since the baseline.
func (g *Guard) isRecent(name string) (recent bool) {
	_ = g.ws.Visit(name, func(n workspace.Node) error { // one that is gone is not
		stamp, err := n.Stamp()
		recent = !stamp.Settled(g.baseline.Taken)
		return err
	})
	return recent
}

// load reads a file or a link.
func (g *Guard) load(name string) (version, error) {
	if target, err := g.ws.LinkTarget(name); err == nil {
		return version{Kind: change.Link, Content: []byte(target)}, nil
	}
	file, err := g.ws.OpenForBackup(name)
	if err != nil {
		return version{}, err
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.NewSectionReader(file, 0, maxCopy+1))
	if err != nil {
		return version{}, err
	} else if len(content) > maxCopy {
		return version{}, errTooLarge
	}
	return version{Kind: change.Regular, Mode: file.Mode(), Content: content}, nil
}

// putBack gives a vacant path its allowed version, which is mostly none.
func (g *Guard) putBack(name string, allowed version) error {
	var err error
	switch allowed.Kind {
	case change.Regular:
		err = g.ws.CreateSynced(name, bytes.NewReader(allowed.Content), workspace.Traits{Mode: allowed.Mode})
	case change.Link:
		err = g.ws.Symlink(string(allowed.Content), name)
	case change.Absent, change.Folder:
	}
	if err != nil {
		return errNotPutBack.Because(err)
	}
	return nil
}

func (g *Guard) remove(name string) error {
	return g.writeIn(func() error { return g.ws.Remove(name) }, path.Dir(name))
}

// writeIn calls write, which changes some folders, even if the command has made those read-only.
func (g *Guard) writeIn(write func() error, folders ...string) error {
	err := write()
	if !errors.Is(err, fs.ErrPermission) {
		return err
	}
	for _, folder := range folders {
		if info, statErr := g.ws.Lstat(folder); statErr == nil {
			_ = g.ws.ChmodFolder(folder, info.Mode()|0o700) // or the write fails again
		}
	}
	return write()
}
