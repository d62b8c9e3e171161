package workspace

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"arenabridge/internal/platform/fault"
)

// A Class says how far a name is protected.
type Class string

// The classes, from the loosest to the strictest.
const (
	Ordinary  Class = ""
	Sensitive Class = "sensitive" // other programs run or obey it, so a person sees every change
	Secret    Class = "secret"    // never read, searched or written
)

func stricter(a, b Class) Class {
	if a == Secret || b == Ordinary {
		return a
	}
	return b
}

// A Policy adds to the built-in protected names, and exempts from them.
//
// Patterns are globs, matched without regard to case. One with no slash
// matches a name at any depth; one with a slash matches from the root.
type Policy struct {
	Secret, Sensitive, Exempt []string

	// Absolute paths of files or folders, from which nothing can be exempted.
	SecretPaths, SensitivePaths []string
}

var errPattern = fault.Define(fault.Invalid, "workspace.bad_pattern",
	"“{pattern}” is not a usable pattern.",
	"Write a name or a glob relative to the workspace, such as *.sqlite or config/prod/**, with every bracket closed and few choices in braces.")

// CheckPattern reports whether pattern can be used in a [Policy].
func CheckPattern(pattern string) error {
	_, err := compilePatterns([]string{pattern})
	return err
}

// SetPolicy replaces the policy. A walk under way keeps the one it began with.
func (w *Workspace) SetPolicy(policy Policy) (err error) {
	r := &rules{fixed: map[string]Class{}}
	if r.secret, err = compilePatterns(policy.Secret); err != nil {
		return err
	}
	if r.sensitive, err = compilePatterns(policy.Sensitive); err != nil {
		return err
	}
	if r.exempt, err = compilePatterns(policy.Exempt); err != nil {
		return err
	}
	r.fix(w.path, policy.SensitivePaths, Sensitive)
	r.fix(w.path, policy.SecretPaths, Secret)
	if r.fixed["."] == Secret {
		return errSecretRoot.With("path", w.alias)
	}
	w.rules.Store(r)
	return nil
}

// Classify judges a relative path by its name and those of the folders above
// it. It doesn't look at the disk, so links are not followed.
func (w *Workspace) Classify(rel string) Class { return w.rules.Load().judge(rel).class() }

// AlwaysSecret reports whether a relative path is secret by the built-in names alone.
func AlwaysSecret(rel string) bool { return new(rules).judge(rel).class() == Secret }

// rules is a compiled Policy. All the names in it are folded.
type rules struct {
	secret, sensitive, exempt patterns
	fixed                     map[string]Class
}

// fix protects those of the absolute paths that overlap the root.
func (r *rules) fix(root string, paths []string, class Class) {
	for _, name := range paths {
		if name == "" {
			continue
		}
		name = realPathSoFar(name)
		if _, ok := within(name, root); ok {
			r.fixed["."] = class
		} else if rel, ok := within(root, name); ok {
			r.fixed[r.judge(rel).path] = class
		}
	}
}

// A verdict is what the rules make of one path. A child's follows from its
// parent's, so a walk judges each name once.
type verdict struct {
	path         string // folded
	named, fixed Class
}

func (v verdict) class() Class { return stricter(v.named, v.fixed) }

func (r *rules) judge(rel string) verdict {
	v := verdict{path: ".", fixed: r.fixed["."]}
	for name := range strings.SplitSeq(path.Clean(filepath.ToSlash(rel)), "/") {
		if name != "." {
			v = r.child(v, name)
		}
	}
	return v
}

func (r *rules) child(parent verdict, name string) verdict {
	name = fold(name)
	v := r.literalChild(parent, name)
	if opened := asWindows(name); opened != name {
		other := r.literalChild(parent, opened)
		v.named, v.fixed = stricter(v.named, other.named), stricter(v.fixed, other.fixed)
	}
	return v
}

func (r *rules) literalChild(parent verdict, name string) verdict {
	v := parent
	v.path = join(parent.path, name)
	v.fixed = stricter(v.fixed, r.fixed[v.path])
	switch {
	case matchAny(r.exempt.paths, v.path):
		v.named = Ordinary
	case matchAny(r.exempt.names, name):
		// The folder's class stays: exempting "config" must not open .git/config.
	case isSecretName(name) || r.secret.match(v.path, name):
		v.named = Secret
	case isSensitiveName(v.path, name) || r.sensitive.match(v.path, name):
		v.named = stricter(v.named, Sensitive)
	}
	return v
}

type patterns struct{ names, paths []string }

func compilePatterns(list []string) (patterns, error) {
	var compiled patterns
	for _, given := range list {
		glob := fold(strings.TrimSuffix(CleanGlob(given), "/"))
		if glob == "" || !ValidGlob(glob) || filepath.VolumeName(glob) != "" || slices.Contains(strings.Split(glob, "/"), "..") {
			return patterns{}, errPattern.With("pattern", given)
		}
		if strings.Contains(glob, "/") {
			compiled.paths = append(compiled.paths, strings.TrimPrefix(glob, "/"))
		} else {
			compiled.names = append(compiled.names, glob)
		}
	}
	return compiled, nil
}

func (p patterns) match(rel, name string) bool {
	return matchAny(p.names, name) || matchAny(p.paths, rel)
}

func matchAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}
