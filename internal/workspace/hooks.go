package workspace

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"arenabridge/internal/workspace/git/gitdir"
)

// ObeyedByGit returns the project's files and folders, existing or not, that
// git runs or obeys for the repositories in and above the folder dir: the live
// hooks, and included settings. Each comes as the settings spell it, and as
// what that leads to. The settings are read anew, since they change unannounced.
func (w *Workspace) ObeyedByGit(dir string) (paths []string) {
	for top, below := w.abs(dir), ""; top != below; top, below = filepath.Dir(top), top {
		repository, ok := gitdir.At(top)
		if !ok {
			continue
		}
		for _, obeyed := range repository.Obeyed() {
			for _, name := range []string{obeyed, realPathSoFar(obeyed)} {
				rel, inside := within(w.path, name)
				if inside && rel != "." && !slices.Contains(paths, rel) && !slices.Contains(elements(rel), ".git") {
					paths = append(paths, rel)
				}
			}
		}
	}
	return paths
}

// IsObeyedByGit reports whether a real path is, or lies in, one of [Workspace.ObeyedByGit].
func (w *Workspace) IsObeyedByGit(rel string) bool {
	return slices.ContainsFunc(w.ObeyedByGit(path.Dir(rel)), func(obeyed string) bool {
		return strings.HasPrefix(fold(rel)+"/", fold(obeyed)+"/")
	})
}
