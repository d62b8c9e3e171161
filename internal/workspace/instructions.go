package workspace

import (
	"os"
	"path"
	"slices"
)

// instructionFiles are the names under which a project leaves instructions for agents.
var instructionFiles = []string{"AGENTS.md", "CLAUDE.md"}

// InstructionsIn returns the instruction files that lie in one folder, given by its real path.
func (w *Workspace) InstructionsIn(dir string) []string {
	var found []string
	for _, name := range instructionFiles {
		if _, err := os.Lstat(w.abs(join(dir, name))); err != nil {
			continue // the usual case, and far cheaper to find out
		}
		if to, err := w.resolve(path.Join(dir, name)); err == nil && to.exists && to.kind == 0 && !slices.Contains(found, to.path) {
			found = append(found, to.path) // one is often a link to the other
		}
	}
	return found
}
