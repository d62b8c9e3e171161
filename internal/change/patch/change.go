package patch

import (
	"bytes"
	"fmt"
	"strings"

	"arenabridge/internal/platform/charset"
)

// An Op is what a change does to a file.
type Op string

// The kinds of change.
const (
	Create Op = "create"
	Modify Op = "modify"
	Delete Op = "delete"
	Rename Op = "rename"
)

// A Change is one file's fate, as people are shown it.
type Change struct {
	Op      Op     `json:"op"`
	Path    string `json:"path"`
	OldPath string `json:"old_path,omitempty"`
	// The modes are octal, and set only if they differ or a new file is executable.
	OldMode string `json:"old_mode,omitempty"`
	NewMode string `json:"new_mode,omitempty"`
	// Overwrites says that a create or rename replaces a file. Diff then starts
	// from the file that is lost.
	Overwrites bool   `json:"overwrites,omitempty"`
	Binary     bool   `json:"binary,omitempty"`
	Encoding   string `json:"encoding,omitempty"` // empty for UTF-8
	Added      int    `json:"added"`
	Removed    int    `json:"removed"`
	// Diff is a unified diff in valid UTF-8, computed from the real bytes.
	Diff string `json:"diff"`
	// Before and After are the texts that Diff compares.
	Before string `json:"-"`
	After  string `json:"-"`
}

// changes tells the story of writes: which file came from where, and what is lost.
func (p *planner) changes(writes []Write) []Change {
	written := map[*slot]bool{}
	for _, w := range writes {
		written[p.slots[w.Before.Path]] = true
	}
	var changes []Change
	for _, w := range writes {
		s := p.slots[w.Before.Path]
		movedAway := s.original != nil && s.original != s.now && s.original.survives() && written[s.original.home]
		authored := s.now != nil && s.now.edited
		if movedAway {
			w.Before = File{Path: w.Before.Path}
		}
		switch {
		case s.now == nil && movedAway: // told with the file's new name
		case s.now == nil || s.now.origin == s && !s.now.recreated:
			changes = append(changes, compare(w.Before, w.After, p.charset, authored))
		case s.now.origin == nil || s.now.origin == s:
			change := compare(w.Before, w.After, p.charset, authored)
			change.Op, change.Overwrites = Create, w.Before.Exists
			changes = append(changes, change)
		default:
			change := compare(s.now.origin.before, w.After, p.charset, authored)
			if w.Before.Exists {
				moved := change.Diff
				change = compare(w.Before, w.After, p.charset, authored)
				change.Overwrites, change.Diff = true, change.Diff+moved
			}
			change.Op, change.OldPath = Rename, s.now.origin.before.Path
			changes = append(changes, change)
		}
	}
	return changes
}

// Compare describes the difference between two states of a file.
func Compare(before, after File, encoding string) (Change, error) {
	named, err := charset.Named(encoding)
	if err != nil {
		return Change{}, err
	}
	return compare(before, after, named, false), nil
}

// compare is [Compare]. authored says that the patch wrote after's bytes, rather
// than carried them from another file.
func compare(before, after File, named charset.Charset, authored bool) Change {
	change := Change{Op: Modify, Path: after.Path}
	from, to, shown := quote("a/"+before.Path), quote("b/"+after.Path), after
	switch {
	case !before.Exists:
		change.Op, from = Create, devNull
		if after.Mode&0o111 != 0 {
			change.NewMode = fmt.Sprintf("%o", after.Mode.Perm())
		}
	case !after.Exists:
		change.Op, to, shown = Delete, devNull, before
	case before.Mode != after.Mode:
		change.OldMode, change.NewMode = fmt.Sprintf("%o", before.Mode.Perm()), fmt.Sprintf("%o", after.Mode.Perm())
	}
	if used := named.For(shown.Data); !used.IsUTF8() {
		change.Encoding = used.Name
	}

	// A binary file that exists is only measured. What a patch writes is always
	// shown, or one NUL would hide it from the person who approves it.
	oldData, newData, measured := before.Data, after.Data, false
	if named.For(oldData).Binary(oldData) {
		change.Binary, measured, oldData = true, true, nil
	}
	if named.For(newData).Binary(newData) {
		if change.Binary = true; !authored {
			measured, newData = true, nil
		}
	}
	old, fresh := decode(before.Path, oldData, named), decode(after.Path, newData, named)
	change.Before, change.After = display(old, fresh), display(fresh, old)
	hunks := hunksBetween(change.Before, change.After)
	change.Added, change.Removed = strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-")
	change.Diff = "--- " + from + "\n+++ " + to + "\n" + hunks
	if measured && !bytes.Equal(before.Data, after.Data) {
		change.Diff += fmt.Sprintf("Binary file: %d bytes before, %d after\n", len(before.Data), len(after.Data))
	}
	return change
}
