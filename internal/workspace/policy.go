package workspace

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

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
// matches a name at any depth; one with a slash matches from the root, or is
// a full path. Where a protection and an exemption both match, the one that
// names the file more closely wins.
type Policy struct {
	Secret, Sensitive, Exempt []string

	// Absolute paths of files or folders, from which nothing can be exempted.
	SecretPaths, SensitivePaths []string
}

var errBothLists = fault.Define(fault.Invalid, "workspace.pattern_twice",
	"“{pattern}” is both protected and exempt.", "Take it out of one of the two lists.")

// CheckPattern reports whether pattern can be used in a [Policy].
func CheckPattern(pattern string) error {
	_, err := compile(pattern, false, nil)
	return err
}

// CheckExemption refuses an exemption that is one of the protections too, however each is spelled.
func CheckExemption(pattern string, protections []string) error {
	exempt, err := compile(pattern, true, nil)
	protected, _ := compileAll(protections, false, nil) // CheckPattern is the one to refuse those
	for _, e := range exempt {
		if slices.ContainsFunc(protected, func(p glob) bool { return p.text == e.text && p.anchored == e.anchored }) {
			return errBothLists.With("pattern", pattern)
		}
	}
	return err
}

func compileAll(patterns []string, exemption bool, roots []string) (all globs, err error) {
	for _, pattern := range patterns {
		compiled, err := compile(pattern, exemption, roots)
		if err != nil {
			return nil, err
		}
		all = append(all, compiled...)
	}
	return all, nil
}

// names returns the absolute paths by which the operator may know the root.
func (w *Workspace) names() []string { return []string{w.path, w.alias} }

// SetPolicy replaces the policy. A walk under way keeps the one it began with.
func (w *Workspace) SetPolicy(policy Policy) (err error) {
	r := &rules{fixed: map[string]Class{}}
	if r.secret, err = compileAll(policy.Secret, false, w.names()); err != nil {
		return err
	}
	if r.sensitive, err = compileAll(policy.Sensitive, false, w.names()); err != nil {
		return err
	}
	if r.exempt, err = compileAll(policy.Exempt, true, w.names()); err != nil {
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
	secret, sensitive, exempt globs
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
	// How closely the operator's own patterns name it, or a folder above it. An exemption must do better.
	secret, sensitive specificity
	exempt            bool // from the mask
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
		v.secret, v.sensitive = cmp.Or(v.secret, other.secret), cmp.Or(v.sensitive, other.sensitive)
	}
	return v
}

func (r *rules) literalChild(parent verdict, name string) verdict {
	v := parent
	v.path = join(parent.path, name)
	v.fixed = stricter(v.fixed, r.fixed[v.path])
	exemption, exempt := r.exempt.closest(v.path, name)
	v.exempt = v.exempt || exempt
	// protects reports whether one of the operator's protections holds here, and keeps its claim for what lies below.
	protects := func(list globs, claim *specificity) bool {
		g, matched := list.closest(v.path, name)
		if matched && (!exempt || g.compare(exemption.specificity) >= 0) {
			*claim = specificity{folders: strings.Count(v.path, "/") + 1, letters: lettersIn(v.path)}
			return true
		}
		if exempt && exemption.anchored && exemption.compare(*claim) > 0 {
			*claim = specificity{}
		}
		return *claim != specificity{}
	}
	// An exemption by name alone leaves the folder's class: exempting "config" must not open .git/config.
	if exempt && exemption.anchored {
		v.named = Ordinary
	}
	secret, sensitive := protects(r.secret, &v.secret), protects(r.sensitive, &v.sensitive)
	if secret || !exempt && isSecretName(v.path, name) {
		v.named = Secret
	} else if sensitive || !exempt && isSensitiveName(v.path, name) {
		v.named = stricter(v.named, Sensitive)
	}
	return v
}
