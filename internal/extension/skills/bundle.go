package skills

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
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

// load reads the chosen skill of a folder or a zip.
func load(name, choice string) (*bundle, error) {
	s, err := openSource(name)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	offers, err := offersOf(s, name)
	if err != nil {
		return nil, err
	}
	folder, err := choose(offers, name, choice)
	if err != nil {
		return nil, err
	}
	b := &bundle{folder: folderName(s, folder), files: map[string]file{}}
	return b, s.files(folder, func(name string) error {
		data, err := s.read(name, maxBytes)
		if err != nil {
			return err
		}
		return b.add(strings.TrimPrefix(name, folder+"/"), data)
	})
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
