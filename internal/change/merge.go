package change

import (
	"cmp"
	"slices"
	"strings"

	"arenabridge/internal/platform/charset"
)

// A Conflict is a file that was changed in the same place by a set and by someone else.
type Conflict struct {
	File
	Now Version // what stands there instead of Before
}

// Merge returns the set that makes the same changes to what stands at each
// path now. Changes made since are kept. A file where they overlap with the
// set's is left out, and returned as a conflict.
func (s Set) Merge(now func(path string) (Version, error)) (merged Set, conflicts []Conflict, err error) {
	current := make(map[string]Version, len(s))
	for _, f := range s {
		if current[f.Path], err = now(f.Path); err != nil {
			return nil, nil, err
		}
	}
	// A moved file takes the later edits with it, so its old place has none to lose.
	carried := map[string]Version{}
	for _, f := range s {
		source, moved := s.Find(f.MovedFrom)
		if !moved || !current[f.Path].SameContent(f.Before) || current[source.Path].Kind != Regular {
			continue
		}
		after, ok, err := mergeVersions(source.Before, f.After, current[source.Path])
		if err != nil {
			return nil, nil, err
		} else if ok {
			carried[f.Path] = after
		}
	}
	movedTo := s.movedTo()
	for _, f := range s {
		after, ok := carried[f.Path]
		if _, left := carried[movedTo[f.Path]]; !ok && left {
			after, ok = f.After, true
		} else if !ok {
			if after, ok, err = mergeVersions(f.Before, f.After, current[f.Path]); err != nil {
				return nil, nil, err
			}
		}
		if !ok {
			conflicts = append(conflicts, Conflict{f, current[f.Path]})
		} else if !after.Same(current[f.Path]) {
			merged = append(merged, File{Path: f.Path, Before: current[f.Path], After: after, MovedFrom: f.MovedFrom})
		}
	}
	return merged.Tidy(), conflicts, nil
}

// Tidy sorts the files of a set that was put together from others, and drops
// those that don't change and the moves that have lost their source.
func (s Set) Tidy() Set {
	s = slices.DeleteFunc(s, func(f File) bool { return f.Before.Same(f.After) })
	s.Sort()
	claimed := map[string]bool{}
	for i, f := range s {
		if source, _ := s.Find(f.MovedFrom); source.Before.Kind != Regular || f.After.Kind != Regular || claimed[source.Path] || source.Path == f.Path {
			s[i].MovedFrom = ""
		}
		claimed[s[i].MovedFrom] = true
	}
	return s
}

// mergeVersions makes the change from base to wanted in now, or reports that it can't.
func mergeVersions(base, wanted, now Version) (merged Version, ok bool, err error) {
	switch {
	case now.SameContent(base):
		merged = wanted
	case now.SameContent(wanted), base.SameContent(wanted):
		merged = now
	default:
		// Without a byte order mark, every encoding that we take ends its lines as UTF-8 does.
		texts, err := readTexts(charset.UTF8, base, wanted, now)
		if texts == nil {
			return Version{}, false, err
		}
		lines, ok := mergeLines(texts[0].lines(), texts[1].lines(), texts[2].lines())
		data := []byte(texts[0].charset.BOM + strings.Join(lines, ""))
		// Fewer lines mean that one was added after a line with no ending.
		if !ok || len(decode(data, charset.UTF8).lines()) != len(lines) {
			return Version{}, false, nil
		}
		merged = Bytes(data, wanted.Mode)
	}
	if merged.Kind == now.Kind && merged.Kind == wanted.Kind {
		if merged.Mode = wanted.Mode; base.Kind != wanted.Kind || base.Mode == wanted.Mode {
			merged.Mode = now.Mode
		}
	}
	return merged, true, nil
}

// A replacement puts lines in the place of base[from:to].
type replacement struct {
	from, to int
	lines    []string
}

// mergeLines makes both sides' changes to base, unless two touch the same line
// or insert at the same place.
func mergeLines(base []string, sides ...[]string) (merged []string, ok bool) {
	var all []replacement
	for _, side := range sides {
		for _, g := range Gaps(base, side) {
			all = append(all, replacement{g.OldFrom, g.OldTo, side[g.NewFrom:g.NewTo]})
		}
	}
	slices.SortFunc(all, func(a, b replacement) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	last := replacement{from: -1}
	for _, r := range all {
		samePlace := r.from == last.from && r.to == last.to
		if samePlace && slices.Equal(r.lines, last.lines) {
			continue
		} else if samePlace || r.from < last.to {
			return nil, false
		}
		merged, last = append(append(merged, base[last.to:r.from]...), r.lines...), r
	}
	return append(merged, base[last.to:]...), true
}
