package skills

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"arenabridge/internal/platform/fault"
)

// The bounds of the search in one folder, as the guide for clients suggests them.
const (
	maxDepth   = 6
	maxFolders = 2000
)

// Scan finds every skill. Of two with one name, the first found wins: the
// installed one, and then by the order of the mounts.
func (l *Library) Scan() Catalog {
	s := scan{Skills: []Skill{}, Skipped: []Skipped{}, Dir: l.Dir, Mounts: append([]string{}, l.Mounts()...), taken: map[string]string{}, secret: l.Secret}
	s.search(l.Dir, "")
	for _, mount := range s.Mounts {
		s.search(mount, mount)
	}
	slices.SortFunc(s.Skills, func(a, b Skill) int { return cmp.Compare(a.Name, b.Name) })
	return s.Catalog
}

type scan struct {
	Catalog
	taken  map[string]string // each folded name's path
	secret func(dir, name string) bool

	// Of the folder being searched.
	root    *os.Root
	mount   string
	folders int
}

func (s *scan) search(source, mount string) {
	root, err := os.OpenRoot(source)
	if err != nil {
		if mount != "" || !errors.Is(err, fs.ErrNotExist) {
			s.Skipped = append(s.Skipped, Skipped{source, unreadable(source, err)})
		}
		return
	}
	defer root.Close()
	s.root, s.mount, s.folders = root, mount, 0
	s.visit(".", 0)
}

func (s *scan) visit(folder string, depth int) {
	if s.folders++; s.folders > maxFolders+1 {
		return // it has been said once
	}
	if depth > maxDepth || s.folders > maxFolders {
		s.skip(folder, errScanLimit)
		return
	}
	entries, err := fs.ReadDir(s.root.FS(), folder)
	if err != nil {
		s.skip(folder, unreadable(folder, err))
		return
	}
	if i := slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return isManifest(entry.Name()) }); i >= 0 && (depth > 0 || s.mount != "") {
		s.load(folder, entries[i].Name())
		return
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == "node_modules", s.mount == "" && strings.HasPrefix(name, stagingPrefix):
		case entry.IsDir() && s.secret(s.root.Name(), path.Join(folder, name)):
			s.skip(path.Join(folder, name), errSecret.With("path", name))
		case clutter(name):
		case entry.IsDir():
			s.visit(path.Join(folder, name), depth+1)
		case !entry.Type().IsRegular():
			s.skip(path.Join(folder, name), errLink.With("path", name))
		}
	}
}

func (s *scan) load(folder, file string) {
	dir := filepath.Join(s.root.Name(), folder)
	if s.secret(s.root.Name(), path.Join(folder, file)) || s.secret(dir, file) {
		s.skip(folder, errSecret.With("path", file))
		return
	}
	data, err := readRegular(s.root, path.Join(folder, file), maxManifest)
	if err != nil {
		s.skip(folder, err)
		return
	}
	m, err := parse(filepath.Base(dir), data)
	if err != nil {
		s.skip(folder, err)
		return
	}
	if first, ok := s.taken[fold(m.Name)]; ok {
		if first != dir { // else one mount is inside another
			s.skip(folder, errShadowed.With("name", m.Name).With("path", first))
		}
		return
	}
	if s.mount != "" && fold(m.Name) != fold(filepath.Base(dir)) {
		m.Warnings = append(m.Warnings, errNameDiffers.With("name", m.Name).With("folder", filepath.Base(dir)))
	}
	s.taken[fold(m.Name)] = dir
	m.Path, m.Mount, m.source, m.folder, m.manifest = dir, s.mount, s.root.Name(), folder, file
	s.Skills = append(s.Skills, m.Skill)
}

func (s *scan) skip(name string, why error) {
	s.Skipped = append(s.Skipped, Skipped{filepath.Join(s.root.Name(), name), fault.From(why)})
}

// clutter reports whether a name is one that tools leave in a folder, and no part of a skill.
func clutter(name string) bool { return name == ".git" || name == "__MACOSX" || name == ".DS_Store" }

// unreadable words an error of the file system, leaving out the full path that it may hold.
func unreadable(name string, err error) *fault.Error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return errUnreadable.With("path", name).Because(err)
}

// CheckMount returns the real path of a folder that is to be mounted.
func CheckMount(dir string) (string, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return "", unreadable(dir, err)
	}
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() || !filepath.IsAbs(dir) {
		return "", ErrNotFolder.With("path", dir)
	}
	return resolved, nil
}
