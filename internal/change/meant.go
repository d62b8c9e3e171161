package change

import (
	"path"
	"slices"
	"strings"
)

// Meant returns the one of paths that a person means by name, which may have
// backslashes, a leading ./ or another letter case. Failing that, it returns name.
func Meant(name string, paths []string) string {
	clean := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if slices.Contains(paths, name) {
		return name
	} else if slices.Contains(paths, clean) {
		return clean
	}
	alike := slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return !strings.EqualFold(p, clean) })
	if len(alike) == 1 {
		return alike[0]
	}
	return name
}
