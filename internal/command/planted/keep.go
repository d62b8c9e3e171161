package planted

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"arenabridge/internal/change/store"
)

// maxVersions bounds the copies that one command leaves of one path.
const maxVersions = 20

// keep copies content to the private folder, beside any earlier version, and returns
// where, or "". A name with an ending of ours is obeyed by nothing, should a person open the folder.
func (g *Guard) keep(id, name string, content []byte) string {
	stem := filepath.Join(g.dir, id, filepath.FromSlash(name))
	if os.MkdirAll(filepath.Dir(stem), 0o700) != nil {
		return ""
	}
	for n := 1; n <= maxVersions; n++ {
		kept := stem + ".kept"
		if n > 1 {
			kept = fmt.Sprintf("%s.%d.kept", stem, n)
		}
		earlier, err := os.ReadFile(kept)
		if errors.Is(err, fs.ErrNotExist) {
			if store.Replace(store.OS{}, kept, bytes.NewReader(content)) != nil {
				return ""
			}
			return kept
		} else if err == nil && bytes.Equal(earlier, content) {
			return kept
		}
	}
	return ""
}

// vacate frees a planted file's path. A file that has no copy is never deleted: it is
// moved to the project's root, under a name that nothing obeys, which needs no room and no reading.
func (g *Guard) vacate(file *File) error {
	info, err := g.ws.Lstat(file.Path)
	switch {
	case err != nil:
	case file.Copy != "" || !info.Mode().IsRegular():
		err = g.remove(file.Path)
	default:
		aside := "taken-back-" + rand.Text()[:8] + ".kept"
		if err = g.writeIn(func() error { return g.ws.RenameNew(file.Path, aside) }, path.Dir(file.Path), "."); err == nil {
			file.Copy, file.Moved = filepath.Join(g.ws.Root(), aside), true
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
