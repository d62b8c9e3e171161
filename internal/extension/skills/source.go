package skills

import (
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// A source is a folder or a zip that skills are installed from. Its names have slashes, and "." is its top.
type source interface {
	// manifests returns the name of every SKILL.md in it.
	manifests() ([]string, error)
	// files calls add with the name of each file at or below a folder.
	files(folder string, add func(name string) error) error
	// read returns a regular file of at most limit bytes.
	read(name string, limit int64) ([]byte, error)
	// top returns its own name, if that can stand for a skill's.
	top() string
	io.Closer
}

// openSource opens a folder, the folder of a SKILL.md, or a zip.
func openSource(name string) (source, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, unreadable(name, err)
	case info.IsDir():
	case !info.Mode().IsRegular():
		return nil, errLink.With("path", name)
	case isManifest(info.Name()):
		name = filepath.Dir(name)
	default:
		return openZip(name)
	}
	root, err := os.OpenRoot(name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	return folderSource{root}, nil
}

func isManifest(name string) bool { return strings.EqualFold(path.Base(name), manifestName) }

type folderSource struct{ *os.Root }

func (s folderSource) top() string { return filepath.Base(filepath.Clean(s.Name())) }

func (s folderSource) read(name string, limit int64) ([]byte, error) {
	return readRegular(s.Root, name, limit)
}

// manifests goes breadth first, and as far as the search of a mounted folder does.
func (s folderSource) manifests() (found []string, _ error) {
	for folders, i := []string{"."}, 0; i < len(folders); i++ {
		if i > maxFolders {
			return nil, errSourceSize.With("path", s.Name())
		}
		entries, err := fs.ReadDir(s.FS(), folders[i])
		if err != nil {
			return nil, unreadable(folders[i], err)
		}
		if at := slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return isManifest(entry.Name()) }); at >= 0 {
			found = append(found, path.Join(folders[i], entries[at].Name()))
			continue
		}
		for _, entry := range entries {
			if name := path.Join(folders[i], entry.Name()); entry.IsDir() && !clutter(entry.Name()) && entry.Name() != "node_modules" && strings.Count(name, "/") < maxDepth {
				folders = append(folders, name)
			}
		}
	}
	return found, nil
}

func (s folderSource) files(folder string, add func(string) error) error {
	return fs.WalkDir(s.FS(), folder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return unreadable(name, err)
		case clutter(entry.Name()):
			return skip(entry)
		case entry.IsDir():
			return nil
		}
		return add(name)
	})
}

type zipSource struct {
	*zip.ReadCloser
	path    string
	names   []string // of its files, in order, and twice if it holds one twice
	entries map[string]*zip.File
}

func openZip(file string) (source, error) {
	archive, err := zip.OpenReader(file)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // names are judged below
		return nil, errZip.With("path", file).Because(err)
	}
	s := &zipSource{ReadCloser: archive, path: file, entries: map[string]*zip.File{}}
	for _, entry := range archive.File {
		name := strings.ReplaceAll(entry.Name, `\`, "/") // as older Windows tools write them
		switch {
		case !filepath.IsLocal(name), strings.Index(name, ":") == 1, slices.Contains(strings.Split(name, "/"), ".."):
			_ = archive.Close() // it was only read
			return nil, errEscapes.With("path", entry.Name)
		case !strings.HasSuffix(name, "/") && !slices.ContainsFunc(strings.Split(name, "/"), clutter):
			s.names, s.entries[path.Clean(name)] = append(s.names, path.Clean(name)), entry
		}
	}
	return s, nil
}

func (s *zipSource) top() string { return "" }

func (s *zipSource) manifests() ([]string, error) {
	return slices.DeleteFunc(slices.Clone(s.names), func(name string) bool {
		return !isManifest(name) || slices.Contains(strings.Split(name, "/"), "node_modules")
	}), nil
}

func (s *zipSource) files(folder string, add func(string) error) error {
	for _, name := range s.names {
		if folder != "." && !strings.HasPrefix(name, folder+"/") {
			continue
		}
		// The folders around the skill are not copied, so their names may be in any encoding.
		if !utf8.ValidString(strings.TrimPrefix(name, folder+"/")) {
			return errZipName
		} else if strings.Contains(name, ":") { // on Windows, a stream of another file
			return errEscapes.With("path", name)
		}
		if err := add(name); err != nil {
			return err
		}
	}
	return nil
}

func (s *zipSource) read(name string, limit int64) ([]byte, error) {
	entry := s.entries[name]
	if !entry.Mode().IsRegular() {
		return nil, errLink.With("path", name)
	} else if entry.UncompressedSize64 > uint64(limit) { // package zip fails an entry that passes the size that it declared
		return nil, errFileSize.With("path", name).With("mebibytes", limit>>20)
	}
	reader, err := entry.Open()
	if err != nil {
		return nil, errZip.With("path", s.path).Because(err)
	}
	defer reader.Close()
	data, err := io.ReadAll(reader)
	if err != nil {
		return nil, errZip.With("path", s.path).Because(err)
	}
	return data, nil
}
