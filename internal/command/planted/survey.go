package planted

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"arenabridge/internal/change"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/git/gitdir"
)

// A baseline is what other programs obeyed when the first sandboxed command started.
type baseline struct {
	Taken time.Time
	// Frozen holds what the sandbox makes read-only. A change in there is a person's.
	Frozen map[string]bool
	// Targets are obeyed under another name, or by a git setting. They need not exist.
	Targets []string
	// Allowed holds what may stay though the sandbox can't freeze it: links,
	// the settings of bare repositories, and what patches have written since.
	Allowed map[string]version
	Bare    map[string]bool // the folders of bare repositories

	classify func(string) workspace.Class // by the settings as they were then
}

type version struct {
	Kind    change.Kind
	Mode    fs.FileMode
	Content []byte // of a link, its target
}

func newBaseline() *baseline {
	return &baseline{Taken: time.Now(), Frozen: map[string]bool{".git": true}, Allowed: map[string]version{}, Bare: map[string]bool{}}
}

// survey notes the baseline.
func (g *Guard) survey(ctx context.Context) (*baseline, error) {
	b := newBaseline()
	b.classify = g.ws.Classifier()
	var links, heads []string
	tops := []string{"."}
	var mu sync.Mutex
	err := g.ws.Scan(ctx, workspace.WalkOptions{Path: ".", IncludeIgnored: true}, func(n workspace.Node) error {
		mu.Lock()
		defer mu.Unlock()
		switch {
		case isDotGit(n.Name):
			b.Frozen[n.Path], tops = true, append(tops, path.Dir(n.Path))
		case n.Link && !workspace.InPackage(n.Path):
			links = append(links, n.Path)
		case n.Class == workspace.Secret && n.Dir, n.Class != workspace.Ordinary && !workspace.InPackage(n.Path):
			b.Frozen[n.Path] = true
		case isHead(n):
			heads = append(heads, n.Path)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	_, b.Targets = g.ws.BehindSensitiveLinks(links)
	for _, top := range tops {
		b.Targets = append(b.Targets, g.ws.ObeyedByGit(top)...)
	}
	for _, target := range b.Targets {
		if info, err := g.ws.Lstat(target); err == nil && info.Mode()&fs.ModeSymlink == 0 {
			b.Frozen[target] = true
		}
	}
	allowed := slices.DeleteFunc(links, func(link string) bool { return !b.obeys(link, true) })
	for _, head := range heads {
		if dir := path.Dir(head); g.isBare(dir) {
			b.Bare[dir], allowed = true, append(allowed, g.triggers(dir)...)
		}
	}
	for _, name := range allowed {
		b.Allowed[name], _ = g.load(name) // what can't be read can't be obeyed either
	}
	return b, nil
}

// forbids reports whether other programs obey a path that the sandbox can write.
func (b *baseline) forbids(name string, link bool) bool {
	return b.obeys(name, link) && !b.freezes(name)
}

func (b *baseline) freezes(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if b.Frozen[name] {
			return true
		}
	}
	return false
}

func (b *baseline) obeys(name string, link bool) bool {
	if link && strings.EqualFold(path.Base(name), ".github") { // it would put any folder in the place of the workflows
		return true
	}
	return b.classify(name) == workspace.Sensitive && !workspace.InPackage(name) || slices.ContainsFunc(b.Targets, func(target string) bool {
		return workspace.IsIn(name, target) || link && workspace.IsIn(target, name)
	})
}

func isDotGit(name string) bool { return strings.EqualFold(name, ".git") }

func isHead(n workspace.Node) bool { return !n.Dir && strings.EqualFold(n.Name, "HEAD") }

// isBare reports whether git would take a folder that holds a HEAD for a repository.
func (g *Guard) isBare(dir string) bool {
	holds := func(name string) bool {
		_, err := g.ws.Lstat(path.Join(dir, name))
		return err == nil
	}
	return holds("commondir") || holds("objects") && holds("refs")
}

// configuresRepository reports whether a path is a .git file, or makes or sets up a bare repository.
func (g *Guard) configuresRepository(name string) bool {
	dir, base := path.Dir(name), strings.ToLower(path.Base(name))
	if path.Base(dir) == "hooks" && !strings.HasSuffix(base, ".sample") {
		return g.isBare(path.Dir(dir))
	} else if isDotGit(base) {
		info, err := g.ws.Lstat(name)
		return err != nil || !info.IsDir()
	}
	return (base == "head" || base == "config") && g.isBare(dir)
}

// triggers returns a repository's hooks and settings, or the links on the way to them.
func (g *Guard) triggers(dir string) (paths []string) {
	for _, trigger := range gitdir.Triggers(filepath.Join(g.ws.Root(), filepath.FromSlash(dir))) {
		name := dir
		for element := range strings.SplitSeq(trigger, "/") {
			name = path.Join(name, element)
			if info, err := g.ws.Lstat(name); err != nil || !info.IsDir() {
				paths = append(paths, name)
				break
			}
		}
	}
	return paths
}
