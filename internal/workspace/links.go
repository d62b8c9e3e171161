package workspace

import (
	"path"
	"slices"
	"strings"
)

// BehindSensitiveLinks returns those of the links that are sensitive or lie
// behind one that is, and the real paths, existing or not, that they lead to.
// Other programs obey all that under the first link's name.
func (w *Workspace) BehindSensitiveLinks(links []string) (followed, targets []string) {
	links = slices.Clone(links)
	for before := -1; len(followed) > before; {
		before = len(followed)
		links = slices.DeleteFunc(links, func(link string) bool {
			if w.Classify(link) != Sensitive && !slices.ContainsFunc(targets, func(target string) bool { return IsIn(link, target) }) {
				return false
			}
			// It fails for a link that leads outside, or to a secret.
			if target, err := w.Resolve(link); err == nil && target != "." {
				targets = append(targets, target)
			}
			followed = append(followed, link)
			return true
		})
	}
	return followed, targets
}

// IsIn reports whether a real path is the other, or lies below it.
func IsIn(rel, folder string) bool {
	rest, ok := strings.CutPrefix(rel, folder)
	return ok && (rest == "" || rest[0] == '/')
}

// IsPackageFolder reports whether a folder of this name holds other people's
// published files, which are too many to look through on every call.
func IsPackageFolder(name string) bool { return name == "node_modules" || name == "site-packages" }

// InPackage reports whether a real path lies below a package folder.
func InPackage(rel string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(rel), "/"), IsPackageFolder)
}

// Classifier returns [Workspace.Classify] as it judges now, whatever the policy later becomes.
func (w *Workspace) Classifier() func(rel string) Class {
	rules := w.rules.Load()
	return func(rel string) Class { return rules.judge(rel).class() }
}
