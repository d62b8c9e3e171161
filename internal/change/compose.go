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
