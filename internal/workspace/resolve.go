package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	maxPathLength = 4096
	maxLinkHops   = 40
)

// Resolve turns an agent's spelling of a path into the real one, which need
// not exist. It takes backslashes and absolute paths inside the workspace, and
// follows links. It refuses a path that leads outside, or to a secret name.
func (w *Workspace) Resolve(name string) (string, error) {
	found, err := w.resolve(name)
	return found.path, err
}

// Folder returns the absolute path of an existing folder that an agent names.
func (w *Workspace) Folder(name string) (string, error) {
	found, err := w.resolveFolder(name)
	if err != nil {
		return "", err
	}
	return w.abs(found.path), nil
}

// A target is where a name leads.
type target struct {
	path   string
	class  Class // the strictest of the names on the way
	exists bool
	kind   fs.FileMode // the type bits, if it exists
	link   bool        // the name's last element was a link
}

func (w *Workspace) resolveExisting(name string) (target, error) {
	found, err := w.resolve(name)
	if err == nil && !found.exists {
		err = w.Missing(name)
	}
	return found, err
}

func (w *Workspace) resolveFolder(name string) (target, error) {
	found, err := w.resolveExisting(name)
	if err == nil && !found.kind.IsDir() {
		err = notFolder(found.path)
	}
	return found, err
}

func (w *Workspace) resolve(name string) (target, error) {
	rel, err := w.relative(name)
	if err != nil {
		return target{}, err
	}
	if err := w.checkRoot(); err != nil {
		return target{}, failure(name, err)
	}
	var found target
	for range maxLinkHops {
		// Judged before the disk is asked, so that a refusal says nothing of what exists.
		if found.class = stricter(found.class, w.Classify(rel)); found.class == Secret {
			return target{}, secret(name)
		}
		rest, err := w.descend(&found, elements(rel))
		if err != nil {
			return target{}, failure(name, err)
		}
		if found.class = stricter(found.class, w.Classify(path.Join(found.path, rest))); found.class == Secret {
			return target{}, secret(name)
		}
		if found.kind != fs.ModeSymlink {
			return found, nil
		}
		found.link = found.link || rest == ""
		if rel, err = w.follow(name, found.path, rest); err != nil {
			return target{}, err
		}
	}
	return target{}, errLinkLoop.With("name", name)
}

// descend spells names as the disk does, up to the first link. It records in
// found how far it came, and returns the rest of the path.
func (w *Workspace) descend(found *target, names []string) (rest string, err error) {
	found.path, found.exists, found.kind = ".", true, fs.ModeDir
	dir, err := w.openFolder(".")
	if err != nil {
		return "", err
	}
	defer func() { _ = dir.Close() }()
	for i, name := range names {
		if !found.kind.IsDir() {
			return "", notFolder(found.path)
		}
		if flaw := windowsFlaw(name); onWindows && flaw != "" {
			return "", flawed(name, flaw)
		}
		spelled, kind, err := lookUp(dir, name)
		if errors.Is(err, fs.ErrNotExist) {
			found.path, found.exists, found.kind = path.Join(found.path, path.Join(names[i:]...)), false, 0
			return "", checkNewNames(names[i:])
		} else if err != nil {
			return "", err
		}
		found.path, found.kind = join(found.path, spelled), kind
		if kind == fs.ModeSymlink {
			return path.Join(names[i+1:]...), nil
		}
		if kind.IsDir() && i < len(names)-1 {
			below, err := openFolderAt(dir, spelled)
			if err != nil {
				return "", err
			}
			_ = dir.Close()
			dir = below
		}
	}
	return "", nil
}

func checkNewNames(names []string) error {
	for _, name := range names {
		if flaw := newNameFlaw(name); flaw != "" {
			return flawed(name, flaw)
		}
	}
	return nil
}

// follow returns the path that results from replacing link with its target.
func (w *Workspace) follow(name, link, rest string) (string, error) {
	to, err := w.root.Readlink(link)
	if err != nil {
		return "", failure(name, err)
	}
	if !isRooted(to) {
		to = filepath.Join(w.abs(path.Dir(link)), to)
	}
	rel, ok := w.inside(to)
	if !ok {
		return "", errLinkOut.With("name", name).With("link", link)
	}
	return path.Join(rel, rest), nil
}

// relative cleans an agent's spelling, without looking at the disk: on
// Windows, a mere look at \\host\share would send the user's login there.
func (w *Workspace) relative(name string) (string, error) {
	if len(name) > maxPathLength {
		return "", errLongPath.With("limit", maxPathLength)
	}
	if name = unspell(name); strings.ContainsRune(name, 0) {
		return "", flawed(name, "holds a NUL character")
	}
	rel := strings.ReplaceAll(name, `\`, "/")
	ok := true
	if isRooted(rel) {
		rel, ok = w.inside(rel)
	}
	if rel = path.Clean(rel); !ok || rel == ".." || strings.HasPrefix(rel, "../") {
		return "", errOutside.With("name", name)
	}
	return rel, nil
}

func isRooted(name string) bool {
	return name != "" && os.IsPathSeparator(name[0]) || filepath.VolumeName(name) != ""
}

// inside makes an absolute path relative to the root, by either of its names.
func (w *Workspace) inside(abs string) (string, bool) {
	if rel, ok := within(w.path, abs); ok {
		return rel, true
	}
	return within(w.alias, abs)
}

// within returns the path from dir down to abs, comparing names only.
func within(dir, abs string) (string, bool) {
	split := func(name string) []string { return elements(filepath.ToSlash(filepath.Clean(plainPath(name)))) }
	same := func(a, b string) bool { return a == b || foldsCase && strings.EqualFold(a, b) }
	top, names := split(dir), split(abs)
	if len(names) < len(top) || !slices.EqualFunc(top, names[:len(top)], same) {
		return "", false
	}
	return path.Join(".", path.Join(names[len(top):]...)), true
}
