package patch

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"arenabridge/internal/change"
	"arenabridge/internal/platform/fault"
)

// A tree is the part of the workspace that a patch touches, held in memory.
// Contents move between slots, so that after any chain of steps each knows
// where it came from.
type tree struct {
	load   func(name string) (File, error)
	byName map[string]*slot // as the patch spells it
	slots  map[string]*slot // by canonical path
	loaded *int64           // bytes
}

func newTree(load func(string) (File, error)) tree {
	return tree{load: load, byName: map[string]*slot{}, slots: map[string]*slot{}, loaded: new(int64)}
}

// loadSources refuses too many files before any is edited. The files that the
// patch takes away come first, as their names may be needed for others.
func (t tree) loadSources(steps []step) error {
	files := map[*slot]bool{}
	for _, vacating := range []bool{true, false} {
		for _, st := range steps {
			if st.vacates() != vacating {
				continue
			}
			at, err := t.source(st)
			if err == nil && st.verb == duplicate {
				at, err = t.openNew(st.target)
			}
			if err != nil {
				return err
			}
			at.vacated = at.vacated || vacating && at.before.Exists
			if files[at] = true; len(files) > MaxFiles {
				return errTooMany
			}
		}
	}
	return nil
}

var errTooMany = fault.Newf(fault.TooLarge, "The patch touches more than %d files.", MaxFiles).Hintf("Split it into smaller patches.")

func (t tree) open(name string) (*slot, error) {
	if known := t.byName[name]; known != nil {
		return known, nil
	}
	if len(t.byName) > 4*MaxFiles { // more spellings than renames and fallbacks account for
		return nil, errTooMany
	}
	file, err := t.load(name)
	if err != nil {
		return nil, err
	}
	if len(file.Data) > MaxFileSize {
		return nil, tooLarge(file.Path)
	}
	if *t.loaded += int64(len(file.Data)); *t.loaded > MaxBytes {
		return nil, errTooManyBytes
	}
	t.byName[name] = t.slotOf(file)
	return t.byName[name], nil
}

// openNew opens a name at which the patch puts a file. That name may be no
// file's yet because it is a folder that the patch empties, or lies below a
// file that the patch takes away.
func (t tree) openNew(name string) (*slot, error) {
	if err := t.checkNewName(name); err != nil {
		return nil, err
	}
	at, err := t.open(name)
	if fault.CodeOf(err) != fault.Invalid {
		return at, err
	}
	clean := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	for other, s := range t.slots {
		if s.vacated && (strings.HasPrefix(clean, other+"/") || strings.HasPrefix(other, clean+"/")) {
			t.byName[name] = t.slotOf(File{Path: clean})
			return t.byName[name], nil
		}
	}
	return nil, err
}

// checkNewName refuses a name that would make something other than was meant.
func (t tree) checkNewName(name string) error {
	if base := baseName(name); name != "" && (base == "" || base == ".") {
		return fault.Newf(fault.Invalid, "%s names a folder, not a file.", name).
			Hintf("Add the file's name. The folders on its way are made with it.")
	}
	if top, _, _ := strings.Cut(strings.ReplaceAll(name, `\`, "/"), "/"); top == "~" {
		if home, err := t.load(top); err == nil && !home.Exists { // a folder does not load
			return fault.Newf(fault.Invalid, "%s begins with ~, but the home folder can't be reached.", name).
				Hintf("Give a path relative to the project folder. For something really named ~, write ./%s.", name)
		}
	}
	return nil
}

func (t tree) slotOf(file File) *slot {
	if t.slots[file.Path] == nil {
		s := &slot{before: file}
		if file.Exists {
			s.original = &content{data: file.Data, mode: file.Mode, origin: s}
			s.put(s.original)
		}
		t.slots[file.Path] = s
	}
	return t.slots[file.Path]
}

// source returns the slot that st reads.
func (t tree) source(st step) (*slot, error) {
	open := t.open
	if st.creates() {
		open = t.openNew
	}
	at, err := open(st.path)
	if err != nil || at.now != nil {
		return at, err
	}
	for _, name := range st.fallbacks {
		if other, err := t.open(name); err == nil && other.now != nil {
			return other, nil
		}
	}
	return at, nil
}

// target returns the slot to which st moves or copies the file in from.
func (t tree) target(st step, from *slot) (*slot, error) {
	to, err := t.openNew(st.target)
	if err != nil || to != from || st.verb != move {
		return to, err
	}
	// Where the disk ignores case, a change of case alone loads the same file.
	folder, oldName := path.Split(from.before.Path)
	if newName := baseName(st.target); newName != baseName(st.path) && strings.EqualFold(newName, oldName) {
		to = t.slotOf(File{Path: folder + newName})
		t.byName[st.target] = to
	}
	return to, nil
}

func baseName(name string) string { return name[strings.LastIndexAny(name, `/\`)+1:] }

// set returns the paths whose state the steps have changed.
func (t tree) set() (change.Set, error) {
	var set change.Set
	for _, name := range slices.Sorted(maps.Keys(t.slots)) {
		s := t.slots[name]
		after, movedFrom := File{Path: name}, ""
		if s.now != nil {
			after = File{Path: name, Exists: true, Data: s.now.data, Mode: s.now.mode}
			if origin := s.now.origin; origin != nil && origin != s {
				movedFrom = origin.before.Path
			}
			for folder := path.Dir(name); folder != path.Dir(folder); folder = path.Dir(folder) {
				if above := t.slots[folder]; above != nil && above.now != nil {
					return nil, fault.Newf(fault.Invalid, "The patch needs %s to be both a file and the folder of %s.", folder, name).
						Hintf("Rename one of them.")
				}
			}
		}
		if after.Exists != s.before.Exists || after.Exists && (after.Mode != s.before.Mode || !bytes.Equal(after.Data, s.before.Data)) {
			set = append(set, change.File{Path: name, Before: s.before.Version(), After: after.Version(), MovedFrom: movedFrom})
		}
	}
	return set, nil
}
