// Package workspace is the only way to a project's files. It keeps two
// promises: nothing outside the project's folder is touched, and no secret
// name is opened.
//
// A path goes through two steps. [Workspace.Resolve] turns an agent's
// spelling into the real name, following links itself, and judges that name.
// The real name is then opened one folder at a time, each relative to the one
// before and with links refused. So a link that appears between the two steps
// makes the open fail; it can't redirect it.
//
// Every path that this package returns is relative to the root, separated by
// slashes, and spelled as on disk. The root itself is ".".
package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"

	"arenabridge/internal/platform/fault"
)

var (
	errNoFolder = fault.Define(fault.NotFound, "workspace.missing",
		"The folder {path} does not exist.", "Check the path, or pick another folder.")
	errNotFolder = fault.Define(fault.Invalid, "workspace.not_folder",
		"{path} is a file, not a folder.", "Pick the folder that holds the project.")
	errTooWide = fault.Define(fault.Forbidden, "workspace.too_wide",
		"{path} is a drive's root, your home folder or a folder above it, and would expose far more than a project.",
		"Pick the project's own folder.")
	errSecretRoot = fault.Define(fault.Forbidden, "workspace.secret_root",
		"{path} is, or lies in, a folder that holds secrets.", "Pick the project's own folder.")
	errGone = fault.Define(fault.Unavailable, "workspace.gone",
		"The project folder, {name}, has been moved, deleted or replaced.", "It must be opened again in ArenaBridge.")
	errCantOpen = fault.Define(fault.Unavailable, "workspace.unreadable",
		"The folder {path} can't be opened: {cause}.", "Check its permissions, and that its drive is connected.")
)

// A Workspace is an open project folder. It is safe for concurrent use.
type Workspace struct {
	path  string // absolute, with links resolved
	alias string // absolute, as the operator spelled it
	root  *os.Root
	rules atomic.Pointer[rules]

	indexes  indexCache
	listings *Listings
	hints    hintBudget
}

// Open opens the folder dir, which may be a link to one.
func Open(dir string, policy Policy) (*Workspace, error) {
	if dir == "" {
		return nil, errNoFolder.With("path", `""`)
	}
	alias, err := filepath.Abs(dir)
	if err != nil {
		return nil, errCantOpen.With("path", dir).Because(err)
	}
	resolved, err := vetRoot(alias)
	if err != nil {
		return nil, err
	}
	w := &Workspace{path: resolved, alias: alias, listings: newListings(maxListingsBytes)}
	if err := w.SetPolicy(policy); err != nil {
		return nil, err
	}
	if w.root, err = os.OpenRoot(resolved); err != nil {
		return nil, errCantOpen.With("path", alias).Because(cause(err))
	}
	return w, nil
}

// vetRoot returns the real path of dir, if it is fit to be a workspace.
func vetRoot(dir string) (string, error) {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", errNoFolder.With("path", dir)
	case err != nil:
		return "", errCantOpen.With("path", dir).Because(cause(err))
	case !info.IsDir():
		return "", errNotFolder.With("path", dir)
	}
	resolved, err := realPath(dir)
	if err != nil {
		return "", errCantOpen.With("path", dir).Because(cause(err))
	}
	if isDriveRoot(resolved) || holdsHome(info) {
		return "", errTooWide.With("path", dir)
	}
	for name := range strings.SplitSeq(filepath.ToSlash(resolved), "/") {
		if secretFolders[fold(name)] {
			return "", errSecretRoot.With("path", dir)
		}
	}
	return resolved, nil
}

// isDriveRoot spares the top of a network share, which is often one project.
func isDriveRoot(dir string) bool {
	return filepath.Dir(dir) == dir && len(filepath.VolumeName(dir)) <= len("C:")
}

// holdsHome compares identities, not names, so no spelling gets round it.
func holdsHome(folder fs.FileInfo) bool {
	home, err := os.UserHomeDir()
	if err != nil {
		return false
	}
	for _, dir := range []string{home, realPathSoFar(home)} {
		for below := ""; dir != below; below, dir = dir, filepath.Dir(dir) {
			if info, err := os.Stat(dir); err == nil && os.SameFile(info, folder) {
				return true
			}
		}
	}
	return false
}

// realPathSoFar resolves the links in as much of an absolute path as exists.
func realPathSoFar(name string) string {
	if resolved, err := realPath(name); err == nil {
		return resolved
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(realPathSoFar(parent), filepath.Base(name))
	}
	return name
}

// Close releases the folder. Every later access fails.
func (w *Workspace) Close() error { return w.root.Close() }

// Root returns the folder's absolute path, with links resolved.
func (w *Workspace) Root() string { return w.path }

// Name returns the folder's own name.
func (w *Workspace) Name() string {
	if filepath.Dir(w.path) == w.path {
		return filepath.VolumeName(w.path) // the top of a share
	}
	return filepath.Base(w.path)
}

// Replaced reports whether the folder has been moved, deleted or replaced since it was opened.
func (w *Workspace) Replaced() bool { return w.checkRoot() != nil }

// Check says why [Open] would refuse dir, whatever the policy.
func Check(dir string) error {
	abs, err := filepath.Abs(dir)
	if err != nil || dir == "" {
		return errNoFolder.With("path", strconv.Quote(dir))
	}
	_, err = vetRoot(abs)
	return err
}

// checkRoot fails once the open folder is no longer the one at its path, as
// after a fresh clone. Windows doesn't let that happen to an open folder.
func (w *Workspace) checkRoot() error {
	if onWindows {
		return nil
	}
	opened, err := w.root.Stat(".")
	if err != nil {
		return err
	}
	if named, err := os.Stat(w.path); err != nil || !os.SameFile(opened, named) {
		return errGone.With("name", w.Name())
	}
	return nil
}

// abs returns the operating system's name for a resolved path.
func (w *Workspace) abs(rel string) string {
	return filepath.Join(w.path, filepath.FromSlash(rel))
}

// cause strips the path from an error of package os, for a message that
// already names it.
func cause(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
