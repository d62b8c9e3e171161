package change

import (
	"maps"
	"slices"
	"strings"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
)

var (
	errNoFile = fault.Define(fault.Invalid, "change.no_file",
		"This change doesn't touch {path}.", "Name a file as its diff does. A moved file goes by its new name.")
	errNoHunk = fault.Define(fault.Invalid, "change.no_hunk",
		"The diff of {path} has {count} hunks, so there is no hunk {hunk}.", "Count its hunks from 1.")
	errWholeOnly = fault.Define(fault.Invalid, "change.whole_only",
		"The change to {path} can't be split into hunks.", "Take the whole file, or leave it out.")
	errTogether = fault.Define(fault.Invalid, "change.together",
		"{path} and {other} take each other's place, so neither can change alone.", "Take both whole, or leave both out.")
)

// A Selection picks parts of a set. It maps the path of a [Diff] to its hunks,
// counted from 1, or to none for the whole file.
type Selection map[string][]int

// Narrow returns the part of the set that is selected. encoding names that of
// files without a byte order mark, or is empty for UTF-8.
func (s Set) Narrow(selected Selection, encoding string) (Set, error) {
	named, err := charset.Named(encoding)
	if err != nil {
		return nil, err
	}
	movedTo := s.movedTo()
	var part Set
	for _, path := range slices.Sorted(maps.Keys(selected)) {
		f, found := s.Find(path)
		if !found || movedTo[path] != "" && !f.After.Exists() {
			return nil, errNoFile.With("path", path)
		}
		source, moved := s.Find(f.MovedFrom)
		others := []string{movedTo[path]}
		if moved && source.After.Exists() {
			others = append(others, source.Path)
		} else if moved {
			part = append(part, source)
		}
		for _, other := range others {
			if _, taken := selected[other]; other != "" && !taken {
				return nil, errTogether.With("path", path).With("other", other)
			}
		}
		base := f.Before
		if movedTo[path] != "" {
			base = Version{}
		}
		if moved && !base.Exists() {
			base = source.Before
		}
		if f.After, err = pickHunks(File{Path: path, Before: base, After: f.After}, selected[path], named); err != nil {
			return nil, err
		}
		part = append(part, f)
	}
	part.Sort()
	return part, s.checkRoom(part)
}

// checkRoom refuses a part that needs a name which a file left out still takes up.
func (s Set) checkRoom(part Set) error {
	for _, left := range s {
		if _, taken := part.Find(left.Path); taken || !left.Before.Exists() || left.Before.Kind == Folder {
			continue
		}
		for _, f := range part {
			if f.After.Exists() && (within(f.Path, left.Path) || f.After.Kind != Folder && within(left.Path, f.Path)) {
				return errTogether.With("path", f.Path).With("other", left.Path)
			}
		}
	}
	return nil
}

func within(path, folder string) bool { return strings.HasPrefix(path, folder+"/") }

// pickHunks returns f's file with only the picked hunks made. Every line keeps its bytes.
func pickHunks(f File, picked []int, named charset.Charset) (Version, error) {
	if len(picked) == 0 {
		return f.After, nil
	}
	d, err := Style{Charset: named, Authored: true}.Compare(f)
	if err != nil {
		return Version{}, err
	}
	picked = slices.Compact(slices.Sorted(slices.Values(picked)))
	for _, n := range picked {
		if n < 1 || n > len(d.Hunks) {
			return Version{}, errNoHunk.With("path", f.Path).With("count", len(d.Hunks)).With("hunk", n)
		}
	}
	if len(picked) == len(d.Hunks) {
		return f.After, nil
	}
	texts, err := readTexts(named, f.Before, f.After)
	if err != nil {
		return Version{}, err
	} else if texts == nil {
		return Version{}, errWholeOnly.With("path", f.Path)
	}
	old, fresh := texts[0].lines(), texts[1].lines()
	lines, at := []string{texts[0].charset.BOM}, 0
	for _, n := range picked {
		h := d.Hunks[n-1]
		lines = append(append(lines, old[at:h.Old-1]...), fresh[h.New-1:][:h.Count(Kept, Added)]...)
		at = h.Old - 1 + h.Count(Kept, Removed)
	}
	return Bytes([]byte(strings.Join(append(lines, old[at:]...), "")), f.After.Mode), nil
}

// readTexts reads versions whose lines can be mixed, or returns nil if theirs
// can't: one is no text, or they differ in encoding.
func readTexts(named charset.Charset, versions ...Version) ([]text, error) {
	var texts []text
	for _, v := range versions {
		if v.Kind != Regular || v.Size > maxCompared/2 {
			return nil, nil
		}
		data, err := v.Read()
		if err != nil {
			return nil, err
		}
		t := decode(data, named)
		if t.charset.Binary(data) || len(texts) > 0 && (t.charset.BOM != texts[0].charset.BOM || t.endsInCR() != texts[0].endsInCR()) {
			return nil, nil
		}
		texts = append(texts, t)
	}
	return texts, nil
}
