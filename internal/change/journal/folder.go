package journal

import (
	"encoding/json/v2"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"arenabridge/internal/change"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/workspace"
)

// A journal says itself which project it is for, so that it is found again
// when the ledger is lost or the project has been renamed.
const folderFile = "folder.json"

// A project is the content of folderFile.
type project struct {
	Path string `json:"path"`
	ID   uint64 `json:"id"` // see [workspace.Workspace.FolderID]
}

func projectOf(dir string) (p project) {
	if data, err := os.ReadFile(filepath.Join(dir, folderFile)); err == nil {
		_ = json.Unmarshal(data, &p, jsonform.Tolerant) // a damaged one is nobody's
	}
	p.Path = unescape(p.Path)
	return p
}

// Claim makes dir the journal of ws. If dir doesn't exist, and one of others was
// ws's journal under another ledger or another name, that one is moved to dir.
func Claim(dir string, ws *workspace.Workspace, others []string) error {
	id, _ := ws.FolderID() // without one, a rename goes unnoticed
	this := project{ws.Root(), id}
	if _, err := os.Lstat(dir); err != nil {
		i := slices.IndexFunc(others, func(other string) bool { return projectOf(other).Path == this.Path })
		if i < 0 {
			i = slices.IndexFunc(others, func(other string) bool { return renamed(other, this, ws) })
		}
		if err = os.MkdirAll(filepath.Dir(dir), 0o700); err == nil && i >= 0 {
			err = osDisk{}.rename(others[i], dir)
		} else if err == nil {
			err = os.Mkdir(dir, 0o700)
		}
		if err != nil {
			return storeError(err)
		}
	}
	if projectOf(dir) == this {
		return nil
	}
	return storeError(osDisk{}.writeSynced(filepath.Join(dir, folderFile), func(w io.Writer) error {
		return jsonform.WriteLine(w, project{escape(this.Path), this.ID})
	}))
}

// renamed reports whether the journal in dir was for this project under another name.
func renamed(dir string, this project, ws *workspace.Workspace) bool {
	was := projectOf(dir)
	if _, err := os.Lstat(was.Path); err == nil || was.ID == 0 || was.ID != this.ID {
		return false
	}
	// A new folder may get a deleted one's number, so something of the old one must be there too.
	j, err := Open(dir, ws, nil)
	if err != nil {
		return false
	}
	claimed, err := os.Stat(filepath.Join(dir, folderFile))
	if err == nil && (predates(ws, claimed.ModTime()) || predates(ws, j.store.latest)) {
		return true
	}
	return slices.ContainsFunc(j.store.list(), func(found listing) bool {
		set, _ := j.Set(found.id) // one that is pruned shows nothing
		return slices.ContainsFunc(set, func(f change.File) bool {
			now, _ := look(ws, f.Path)
			return isLeaf(now) && (now.SameContent(f.Before) || now.SameContent(f.After))
		})
	})
}

// predates reports whether some entry has been in the project's root, unchanged, since before a time.
func predates(ws *workspace.Workspace, t time.Time) (found bool) {
	const margin = 200 * time.Millisecond // that Settled allows for a second write, which is no concern here
	entries, _ := os.ReadDir(ws.Root())   // one that can't be read shows nothing
	return !t.IsZero() && slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		_ = ws.Visit(entry.Name(), func(n workspace.Node) error { // likewise
			stamp, err := n.Stamp()
			found = err == nil && stamp.Settled(t.Add(margin))
			return nil
		})
		return found
	})
}

// Interrupted returns the project's path if the journal in dir has a write that a crash cut short, or else "".
func Interrupted(dir string) string {
	entries, _ := os.ReadDir(dir) // none, if there is no journal
	for _, entry := range entries {
		if parts := namePattern.FindStringSubmatch(entry.Name()); parts != nil && phase(parts[2]) == applying {
			return projectOf(dir).Path
		}
	}
	return ""
}
