package workspace

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-pkgs/gitignore"

	"arenabridge/internal/workspace/git/gitdir"
)

const maxIgnoreFile = 1 << 20

// ignores holds the ignore rules that are in force in one folder. It never
// changes, so folders share it. The zero value ignores nothing.
//
// Rules speak of paths from their repository's top, which may lie above the
// workspace's root or below it.
type ignores struct {
	ignoresID
	tracked        func() trackedFiles // nil outside a repository
	sources        []ignoreFile
	folders, files func() *gitignore.Matcher // built when first needed
}

// An ignoresID is the same for two sets of rules only if they match the same paths.
type ignoresID struct {
	above, below string // the way from the top down to the root, or from the root down to the top; "" or ending in a slash
	foldsCase    bool
	digest       [sha256.Size]byte // of the sources
}

type ignoreFile struct {
	dir      string
	patterns []byte
}

// rootIgnores returns the rules that reach the root from outside it.
func (w *Workspace) rootIgnores() ignores {
	alone := ignores{foldsCase: foldsCase}
	repository, ok := gitdir.Find(w.path)
	if !ok {
		return alone
	}
	ig, dir := w.ignoresOf(repository), "."
	way, _ := within(repository.Top, w.path)
	for _, name := range elements(way) {
		ig = ig.with(gitdir.ReadSmall(filepath.Join(repository.Top, dir, ".gitignore")), dir)
		if dir = join(dir, name); ig.match(dir, true) {
			return alone // that repository wants nothing of this folder, as one of dot files in the home folder
		}
	}
	if dir != "." {
		ig.above = dir + "/"
	}
	return ig
}

// ignoresOf returns the rules with which a repository begins.
func (w *Workspace) ignoresOf(repository gitdir.Repository) ignores {
	config := repository.Config()
	ig := ignores{foldsCase: config.Bool("core.ignorecase")}
	ig.tracked = sync.OnceValue(func() trackedFiles { return w.indexes.load(repository, config) })
	for _, patterns := range repository.Excludes(config) {
		ig = ig.with(patterns, ".")
	}
	return ig
}

// withFile is with for an open file, which it closes. As in git, one that can't be read has no effect.
func (ig ignores) withFile(file *Reader, dir string) ignores {
	defer func() { _ = file.Close() }()
	if file.Stamp.Size > maxIgnoreFile {
		return ig
	}
	patterns, err := io.ReadAll(io.NewSectionReader(file, 0, file.Stamp.Size))
	if err != nil {
		return ig
	}
	return ig.with(patterns, dir)
}

// with returns the rules extended by patterns that rule dir.
func (ig ignores) with(patterns []byte, dir string) ignores {
	if len(patterns) == 0 {
		return ig
	}
	source := ignoreFile{strings.TrimSuffix(ig.fromTop(join(dir, "")), "/"), []byte(ig.gitCase(string(patterns)))}
	sources := append(slices.Clip(ig.sources), source)
	ig.sources, ig.digest = sources, sha256.Sum256(fmt.Appendf(nil, "%s%q%s", ig.digest, source.dir, source.patterns))
	ig.folders = lazyMatcher(sources)
	// The matcher tries every rule on every folder above a path. A walk has done
	// that already, so for files this last rule ends each of those tries at once.
	ig.files = lazyMatcher(append(slices.Clip(sources), ignoreFile{patterns: []byte("!*/")}))
	return ig
}

func lazyMatcher(sources []ignoreFile) func() *gitignore.Matcher {
	return sync.OnceValue(func() *gitignore.Matcher {
		matcher := gitignore.New("")
		for _, source := range sources {
			matcher.AddPatterns(source.patterns, source.dir)
		}
		return matcher
	})
}

// match reports whether the rules match rel, given that they don't match its folder.
func (ig ignores) match(rel string, isDir bool) bool {
	switch {
	case len(ig.sources) == 0:
		return false
	case isDir:
		return ig.folders().MatchPath(ig.fromTop(rel), true)
	default:
		return ig.files().MatchPath(ig.fromTop(rel), false)
	}
}

// tracks reports whether git tracks rel or anything below it, which no rule can then hide.
func (ig ignores) tracks(rel string) bool {
	return ig.tracked != nil && ig.tracked().holds(ig.fromTop(rel))
}

func (ig ignores) fromTop(rel string) string {
	return ig.gitCase(ig.above + strings.TrimPrefix(rel, ig.below))
}

func (ig ignores) gitCase(text string) string {
	if ig.foldsCase {
		return strings.ToLower(text)
	}
	return text
}

// trackedFiles are the paths in a repository's index, sorted.
type trackedFiles []string

func (t trackedFiles) holds(name string) bool {
	if _, found := slices.BinarySearch(t, name); found {
		return true
	}
	i, _ := slices.BinarySearch(t, name+"/")
	return i < len(t) && strings.HasPrefix(t[i], name+"/")
}

// indexCache keeps each repository's tracked files until git writes its index again.
type indexCache struct{ byFile sync.Map }

type cachedIndex struct {
	version os.FileInfo
	files   trackedFiles
}

func (c *indexCache) load(repository gitdir.Repository, config gitdir.Config) trackedFiles {
	now, err := os.Stat(repository.IndexFile())
	if err != nil {
		return nil
	}
	if found, ok := c.byFile.Load(repository.IndexFile()); ok {
		if old := found.(cachedIndex); os.SameFile(old.version, now) && old.version.ModTime().Equal(now.ModTime()) && old.version.Size() == now.Size() {
			return old.files
		}
	}
	files := repository.Tracked(config)
	if config.Bool("core.ignorecase") {
		for i, name := range files {
			files[i] = strings.ToLower(name)
		}
	}
	slices.Sort(files)
	c.byFile.Store(repository.IndexFile(), cachedIndex{now, files})
	return files
}
