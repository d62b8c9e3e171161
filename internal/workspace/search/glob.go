package search

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

// A glob chooses files. The zero value chooses all.
type glob struct {
	pattern, lower string
	byName         bool   // it has no slash, so it matches a name at any depth
	base           string // the folder searched, with a final slash; a pattern may start from there too
	negated        bool
}

func compileGlob(given, base, root string) (glob, error) {
	pattern, negated := strings.CutPrefix(workspace.CleanGlob(given), "!")
	if below, ok := strings.CutPrefix(pattern, filepath.ToSlash(root)+"/"); ok {
		pattern = "/" + below
	}
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	if !workspace.ValidGlob(pattern) {
		return glob{}, fault.Newf(fault.Invalid, "The glob %.200q is malformed, too long, or has too many {a,b} choices.", given).
			Hintf(`Write one like *.go, src/**/*.{ts,tsx} or !*_test.go. For a real bracket, write \[.`)
	}
	if strings.HasPrefix(pattern, "../") {
		return glob{}, fault.Newf(fault.Invalid, "A glob can't lead upward with ..").Hintf("Write it from the project folder.")
	}
	if name, ok := strings.CutPrefix(pattern, "**/"); ok && !strings.Contains(name, "/") {
		pattern = name
	}
	g := glob{byName: !strings.Contains(pattern, "/"), base: base + "/", negated: negated}
	g.pattern = strings.TrimPrefix(pattern, "/")
	g.lower = strings.ToLower(g.pattern)
	return g, nil
}

func (g glob) match(rel string) bool {
	if g.pattern == "" {
		return true
	}
	full, short := g.subjects(rel)
	return matchEither(g.pattern, full, short) != g.negated
}

// matchOtherCase reports whether rel, which doesn't match, would but for case.
func (g glob) matchOtherCase(rel string) bool {
	full, short := g.subjects(rel)
	lower := strings.ToLower(full)
	return !g.negated && (lower != full || g.lower != g.pattern) && matchEither(g.lower, lower, strings.ToLower(short))
}

// subjects returns the two spellings of rel that the pattern may be meant for.
func (g glob) subjects(rel string) (full, short string) {
	if g.byName {
		rel = path.Base(rel)
	}
	return rel, strings.TrimPrefix(rel, g.base)
}

// matchEither also takes the pattern literally, for names such as [id].tsx.
func matchEither(pattern, full, short string) bool {
	return pattern == full || pattern == short ||
		doublestar.MatchUnvalidated(pattern, full) || short != full && doublestar.MatchUnvalidated(pattern, short)
}
