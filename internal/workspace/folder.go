package workspace

import (
	"io/fs"
	"os"
	"sync/atomic"

	"arenabridge/internal/workspace/git/gitdir"
)

// A folder is an open folder, with all that is needed to judge its entries.
type folder struct {
	owner   *Workspace
	file    *os.File
	sharers atomic.Int32 // goroutines using it, besides the one that opened it
	path    string
	rules   *rules
	verdict verdict
	ignores ignores
	ignored bool // the rules match it, so of its entries only tracked ones count
	depth   int  // how many of it and the folders above it are ignored
}

// reach opens a real path, gathering the ignore rules of the folders above it.
func (w *Workspace) reach(rel string) (*folder, error) {
	file, err := w.openFolder(".")
	if err != nil {
		return nil, err
	}
	rules := w.rules.Load()
	f := &folder{owner: w, file: file, path: ".", rules: rules, verdict: rules.judge("."), ignores: w.rootIgnores()}
	for _, name := range elements(rel) {
		f.loadRepository()
		f.loadIgnores()
		below, err := f.node(f.judge(name, fs.ModeDir)).enter()
		if f.release(); err != nil {
			return nil, err
		}
		f = below
	}
	return f, nil
}

// loadRepository starts the rules afresh if the folder is a repository of its own, or a submodule.
func (f *folder) loadRepository() {
	if f.path == "." || f.ignored && !f.ignores.tracks(f.path) {
		return
	}
	if repository, ok := gitdir.At(f.owner.abs(f.path)); ok {
		f.ignores, f.ignored = f.owner.ignoresOf(repository), false
		f.ignores.below = f.path + "/"
	}
}

func (f *folder) loadIgnores() {
	if f.ignored {
		return // nothing below an ignored folder can be taken back
	}
	if file, err := openRegular(f.file, ".gitignore"); err == nil {
		f.ignores = f.ignores.withFile(file, f.path)
	}
}

func (f *folder) release() {
	if f.sharers.Add(-1) < 0 {
		_ = f.file.Close()
	}
}

// A Node is an entry met by [Workspace.Scan], without its Size.
// Its methods work only during the visit.
type Node struct {
	Entry
	Entries int // how many a folder holds, if the walk enters it
	parent  *folder
	verdict *verdict // of a folder
	ours    bool     // it is one of the policy's SecretPaths
	matched bool     // by the ignore rules, be it tracked or not
}

func (f *folder) node(entry listed) Node {
	n := Node{parent: f, verdict: entry.verdict, ours: entry.ours, matched: entry.matched}
	n.Name, n.Path, n.Class = entry.name, entry.path, entry.class
	n.Dir, n.Link, n.Special = entry.kind == fs.ModeDir, entry.kind == fs.ModeSymlink, entry.kind == fs.ModeIrregular
	n.Ignored = n.matched && !f.ignores.tracks(n.Path)
	return n
}

// Stamp returns the file's present Stamp.
func (n Node) Stamp() (Stamp, error) {
	found, err := statusAt(n.parent.file, n.Name)
	return found.Stamp, err
}

// Open opens a regular file that is not secret.
func (n Node) Open() (*Reader, error) {
	if n.Class == Secret {
		return nil, secret(n.Path)
	}
	return openRegular(n.parent.file, n.Name)
}

// measured adds the size of a file that is still there.
func (n Node) measured() Entry {
	if !n.Dir {
		if stamp, err := n.Stamp(); err == nil {
			n.Size = stamp.Size
		}
	}
	return n.Entry
}

func (n Node) enter() (*folder, error) {
	file, err := openFolderAt(n.parent.file, n.Name)
	if err != nil {
		return nil, err
	}
	below := &folder{owner: n.parent.owner, file: file, path: n.Path, rules: n.parent.rules, verdict: *n.verdict, ignores: n.parent.ignores, ignored: n.matched}
	if n.Ignored {
		below.depth = n.parent.depth + 1
	}
	return below, nil
}

// IgnoredDepth returns how many of the folders above the entry are ignored.
func (n Node) IgnoredDepth() int { return n.parent.depth }
