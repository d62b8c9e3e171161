package skills

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// A bundle is a skill read whole into memory, so that what is installed is what was checked.
type bundle struct {
	folder string          // "" for a zip that has SKILL.md at its top
	files  map[string]file // by folded name
	size   int64
}

type file struct {
	name string
	data []byte
}

// load reads a skill's folder, the folder of a SKILL.md, or a zip.
func load(source string) (*bundle, error) {
	info, err := os.Stat(source)
	if err != nil {
		return nil, unreadable(source, err)
	}
	b := &bundle{files: map[string]file{}}
	switch {
	case info.IsDir():
		err = b.addFolder(source)
	case !info.Mode().IsRegular():
		err = errLink.With("path", source)
	case strings.EqualFold(info.Name(), manifestName):
		err = b.addFolder(filepath.Dir(source))
	default:
		err = b.addZip(source)
	}
	return b, err
}

func (b *bundle) addFolder(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return unreadable(dir, err)
	}
	defer root.Close()
	if found, _ := fs.Glob(root.FS(), "[Ss][Kk][Ii][Ll][Ll].[Mm][Dd]"); found == nil { // the pattern is sound
		return errNoManifest.With("path", dir)
	}
	b.folder = filepath.Base(filepath.Clean(dir))
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return unreadable(name, err)
		case clutter(entry.Name()):
			return skip(entry)
		case entry.IsDir():
			return nil
		}
		data, err := readRegular(root, name, maxBytes)
		if err != nil {
			return err
		}
		return b.add(name, data)
	})
}

func (b *bundle) addZip(source string) error {
	archive, err := zip.OpenReader(source)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // names are judged below
		return errZip.With("path", source).Because(err)
	}
	defer archive.Close()
	for _, entry := range archive.File {
		name := strings.ReplaceAll(entry.Name, `\`, "/") // as older Windows tools write them
		switch {
		case !utf8.ValidString(name):
			return errZipName
		case !filepath.IsLocal(name), strings.Contains(name, ":"), slices.Contains(strings.Split(name, "/"), ".."):
			return errEscapes.With("path", entry.Name)
		case strings.HasSuffix(name, "/"), slices.ContainsFunc(strings.Split(name, "/"), clutter):
			continue
		case !entry.Mode().IsRegular():
			return errLink.With("path", name)
		case entry.UncompressedSize64 > uint64(maxBytes-b.size):
			return errSkillSize
		}
		data, err := unpack(entry)
		if err != nil {
			return errZip.With("path", source).Because(err)
		}
		if err := b.add(path.Clean(name), data); err != nil {
			return err
		}
	}
	b.unwrap()
	return nil
}

// unpack reads an entry. Package zip fails one that passes the size that it declared.
func unpack(entry *zip.File) ([]byte, error) {
	reader, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return io.ReadAll(reader)
}

// unwrap takes off the one folder that all the files are in, if there is one.
func (b *bundle) unwrap() {
	var folder string
	inner := map[string]file{}
	for _, f := range b.files {
		top, rest, ok := strings.Cut(f.name, "/")
		if !ok || folder != "" && top != folder {
			return
		}
		folder, inner[fold(rest)] = top, file{rest, f.data}
	}
	b.folder, b.files = folder, inner
}

func (b *bundle) add(name string, data []byte) error {
	if _, ok := b.files[fold(name)]; ok {
		return errTwice.With("path", name)
	}
	b.files[fold(name)] = file{name, data}
	if b.size += int64(len(data)); b.size > maxBytes || len(b.files) > maxFiles {
		return errSkillSize
	}
	return nil
}

// digest identifies the files by their names and bytes.
func (b *bundle) digest() string {
	var listing []byte
	for _, key := range slices.Sorted(maps.Keys(b.files)) {
		listing = fmt.Appendf(listing, "%q %x\n", b.files[key].name, sha256.Sum256(b.files[key].data))
	}
	sum := sha256.Sum256(listing)
	return hex.EncodeToString(sum[:16])
}

// write creates dir with the bundle's files, none of them executable.
func (b *bundle) write(dir string) error {
	for _, f := range b.files {
		name := filepath.Join(dir, filepath.FromSlash(f.name))
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(name, f.data, 0o600); err != nil {
			return err
		}
	}
	return nil
}
