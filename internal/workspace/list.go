package workspace

import (
	"cmp"
	"slices"
	"strings"
)

// An Entry is one name in a folder.
type Entry struct {
	Name       string `json:"name"`
	Path       string `json:"path"`
	Dir        bool   `json:"dir"`
	Link       bool   `json:"link"`
	Size       int64  `json:"size"`
	Class      Class  `json:"class"`
	Ignored    bool   `json:"ignored"`
	Special    bool   `json:"-"` // a pipe, a socket or a device
	Unreadable bool   `json:"-"` // a folder that a walk could not enter
}

// List returns the real path of a folder and all its entries, folders first
// and then by name. A link to a folder that can be listed counts as a folder.
func (w *Workspace) List(name string) (dir string, entries []Entry, err error) {
	found, err := w.resolveFolder(name)
	if err != nil {
		return "", nil, err
	}
	f, err := w.reach(found.path)
	if err != nil {
		return "", nil, failure(found.path, err)
	}
	defer f.release()
	listing, err := f.list(nil)
	if err != nil {
		return "", nil, failure(found.path, err)
	}
	entries = make([]Entry, len(listing.entries))
	for i, listed := range listing.entries {
		entry := f.node(f.judge(listed.name, listed.kind)).measured()
		if entry.Link {
			to, err := w.resolve(entry.Path)
			entry.Dir = err == nil && to.kind.IsDir()
		}
		entries[i] = entry
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		if a.Dir == b.Dir {
			return cmp.Or(cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), cmp.Compare(a.Name, b.Name))
		} else if a.Dir {
			return -1
		}
		return 1
	})
	return found.path, entries, nil
}
