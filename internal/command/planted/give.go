package planted

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

var (
	errNameTaken = fault.Define(fault.Conflict, "command.name_taken",
		"{path} is there already, so it was left as it is.", "The version that was taken back is at {copy}.")
	errNotGiven = fault.Define(fault.Unavailable, "command.not_given_back",
		"{path} could not be put back: {cause}.", "Its copy was at {copy}.")
)

// GiveBack puts the [File.Copy] of a file at its path again, where it may then stay. It replaces nothing.
func (g *Guard) GiveBack(name, kept string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	err := g.restore(name, kept)
	if errors.Is(err, fs.ErrExist) {
		return errNameTaken.With("path", name).With("copy", kept)
	} else if err != nil {
		return errNotGiven.With("path", name).With("copy", kept).Because(err)
	}
	if g.baseline != nil {
		g.baseline.Allowed[name], _ = g.load(name) // if it can't be read, it is taken back again
		g.save()
	}
	return nil
}

func (g *Guard) restore(name, kept string) error {
	if _, err := g.ws.Lstat(name); err == nil {
		return fs.ErrExist
	}
	info, err := os.Lstat(kept)
	if err != nil {
		return err
	}
	folder := "."
	for element := range strings.SplitSeq(path.Dir(name), "/") {
		if folder = path.Join(folder, element); folder == "." {
			continue
		}
		if err := g.ws.Mkdir(folder, fs.ModePerm); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	if !strings.HasPrefix(kept, g.dir+string(filepath.Separator)) { // it was only moved
		aside, err := filepath.Rel(g.ws.Root(), kept)
		if err != nil {
			return err
		}
		return g.ws.RenameNew(filepath.ToSlash(aside), name)
	}
	content, err := os.ReadFile(kept)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if info.Mode()&0o100 != 0 {
		mode = fs.ModePerm
	}
	return g.ws.CreateSynced(name, bytes.NewReader(content), workspace.Traits{Mode: mode, Umask: true})
}
