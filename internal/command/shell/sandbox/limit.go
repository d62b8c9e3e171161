package sandbox

import (
	"path"
	"slices"

	"arenabridge/internal/platform/fault"
)

// maxProtected bounds the mounts in a workspace, each of which costs more than the last.
const maxProtected = 400

var errTooManyProtected = fault.Define(fault.TooLarge, "command.sandbox_crowded",
	"The sandbox can cover {limit} protected files and folders, and the project has more: {count} are in “{folder}”.",
	"Nothing was run. Ask to run a command unsandboxed, such as one that removes them. Or the operator can list their folder as secret in Settings, so that it counts as one, or exempt them.")

// tooManyProtected is the refusal of a plan with too much to cover. It names the folder that holds most.
func tooManyProtected(plan Plan) error {
	counts := map[string]int{}
	most := 0
	for _, name := range slices.Concat(plan.Secret, plan.Sensitive) {
		dir := path.Dir(name)
		if _, frozen := slices.BinarySearch(plan.Sensitive, dir); frozen && !slices.Contains(plan.Secret, name) {
			continue // it needs no mount of its own
		}
		for ok := true; ok; ok = dir != "." {
			counts[dir]++
			most, dir = max(most, counts[dir]), path.Dir(dir)
		}
	}
	folder := ""
	for dir, count := range counts {
		// A folder that has nearly all of its parent's is the better answer.
		if count*10 >= most*9 && len(dir) > len(folder) {
			folder = dir
		}
	}
	return errTooManyProtected.With("limit", maxProtected).With("count", counts[folder]).With("folder", folder)
}
