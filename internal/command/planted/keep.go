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
	"syscall"

	"arenabridge/internal/change/store"
)

// maxVersions bounds the copies that one command leaves of one path.
const maxVersions = 20

// keep copies a file to the private folder, beside any earlier version, and returns
// where, or "". A name with an ending of ours is obeyed by nothing, should a person open the folder.
func (g *Guard) keep(id, name string, v version) string {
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
			if store.Replace(store.OS{}, kept, bytes.NewReader(v.Content)) != nil {
				return ""
			}
			_ = os.Chmod(kept, 0o600|v.Mode&0o100) // so that a script is still one when it is given back
			return kept
		} else if err == nil && bytes.Equal(earlier, v.Content) {
			return kept
		}
	}
	return ""
}

// vacate frees a planted file's path. The file is first moved to the project's root, under a name that
// nothing obeys, which needs no room and no reading. It is deleted there only once a copy holds its last write.
func (g *Guard) vacate(id string, file *File) error {
	aside := "taken-back-" + rand.Text()[:8] + ".kept"
	info, err := g.ws.Lstat(file.Path)
	if err == nil && info.IsDir() {
		err = g.remove(file.Path)
	} else if err == nil {
		move := func() error { return g.ws.RenameNew(file.Path, aside) }
		if err = g.writeIn(move, path.Dir(file.Path), "."); errors.Is(err, syscall.EXDEV) { // it lies on another disk
			aside = path.Join(path.Dir(file.Path), aside)
			err = g.writeIn(move, path.Dir(file.Path))
		}
		if err == nil {
			g.dispose(id, aside, file)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// dispose copies and deletes a file that was moved aside, or else leaves it there.
func (g *Guard) dispose(id, aside string, file *File) {
	if info, err := g.ws.Lstat(aside); err == nil && !info.Mode().IsRegular() {
		_ = g.remove(aside) // a link holds nothing, and nothing obeys it here
		return
	}
	if g.ws.AwaitWriters(aside) {
		if now, err := g.load(aside); err == nil {
			file.Copy = g.keep(id, file.Path, now)
		}
	}
	if file.Copy == "" || g.remove(aside) != nil {
		file.Copy, file.Moved = filepath.Join(g.ws.Root(), filepath.FromSlash(aside)), true
	}
}
