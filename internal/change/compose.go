package change

import (
	"cmp"
	"maps"
	"slices"
)

// Compose returns the net change of sets that were made one after another.
// What someone else changed between two of them is left out of it, unless
// that overlaps with what the sets had changed so far.
func Compose(sets ...Set) (Set, error) {
	net := map[string]File{}
	for _, set := range sets {
		origins := make([]string, len(set))
		for i, f := range set {
			origins[i] = cmp.Or(net[f.MovedFrom].MovedFrom, f.MovedFrom)
		}
		for i, f := range set {
			if earlier, changed := net[f.Path]; changed {
				before, ok, err := mergeVersions(earlier.After, f.Before, earlier.Before)
				if err != nil {
					return nil, err
				} else if !ok {
					before = earlier.Before
				}
				f.Before, origins[i] = before, cmp.Or(origins[i], earlier.MovedFrom)
			}
			if f.MovedFrom = origins[i]; f.After.Kind != Regular {
				f.MovedFrom = ""
			}
			net[f.Path] = f
		}
	}
	return Set(slices.Collect(maps.Values(net))).Tidy().WithMoves(), nil
}

// maxSuperseded bounds the bytes of the versions in between, as each that was merged lies in memory.
const maxSuperseded = 16 << 20

// MergeAll merges sets one after another, and returns their net change. now
// gives what stands at a file's path, and is asked until a set changes that.
// A file that conflicts with any of the sets is left out.
func MergeAll(sets []Set, now func(File) (Version, error)) (net Set, conflicts []Conflict, err error) {
	latest, conflicted := map[string]Version{}, map[string]bool{}
	var merged []Set
	var superseded int64
	for _, set := range sets {
		next, found, err := set.Merge(func(path string) (Version, error) {
			if v, ok := latest[path]; ok {
				return v, nil
			}
			f, _ := set.Find(path)
			return now(f)
		})
		if err != nil {
			return nil, nil, err
		}
		for _, c := range found {
			if !conflicted[c.Path] {
				conflicts, conflicted[c.Path] = append(conflicts, c), true
			}
		}
		for _, f := range next {
			superseded += latest[f.Path].Size
			latest[f.Path] = f.After
		}
		if merged = append(merged, next); superseded > maxSuperseded {
			soFar, err := Compose(merged...)
			if err != nil {
				return nil, nil, err
			}
			merged, superseded = []Set{soFar}, 0
		}
	}
	net, err = Compose(merged...)
	return slices.DeleteFunc(net, func(f File) bool { return conflicted[f.Path] }).Tidy(), conflicts, err
}
