package workspace

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"

	"arenabridge/internal/platform/fault"
)

// A Coverage says what each pattern of a [Policy] would do in a workspace as it is now.
type Coverage struct {
	Secret    []Covered `json:"secret"`
	Sensitive []Covered `json:"sensitive"`
	Exempt    []Covered `json:"exempt"`
	// Partial says that time ran out, so the counts are lower bounds.
	Partial bool `json:"partial"`
}

// A Covered is one pattern, and how many files it protects, or as an exemption, frees.
type Covered struct {
	Pattern string       `json:"pattern"`
	Files   int          `json:"files"`
	Error   *fault.Error `json:"error,omitzero"`

	globs globs
}

// Cover counts the files that a policy's patterns would cover, until ctx ends. It looks at
// names alone, in ignored and secret folders too, and follows no link.
func (w *Workspace) Cover(ctx context.Context, policy Policy) Coverage {
	compileEach := func(patterns []string, exemption bool) (each []Covered, all globs) {
		for _, pattern := range patterns {
			compiled, err := compile(pattern, exemption, w.names())
			each, all = append(each, Covered{Pattern: pattern, Error: fault.From(err), globs: compiled}), append(all, compiled...)
		}
		return each, all
	}
	c := &counter{ctx: ctx}
	c.Secret, c.rules.secret = compileEach(policy.Secret, false)
	c.Sensitive, c.rules.sensitive = compileEach(policy.Sensitive, false)
	c.unexempted = c.rules
	c.Exempt, c.rules.exempt = compileEach(policy.Exempt, true)
	c.folder(w.root, c.rules.judge("."), c.rules.judge("."), nil)
	return c.Coverage
}

// A counter walks a workspace for [Workspace.Cover].
type counter struct {
	Coverage
	ctx               context.Context
	rules, unexempted rules
}

// A hit is a pattern that matches a file or a folder above it, and the class that it gives; for an exemption, Ordinary.
type hit struct {
	*Covered
	class Class
}

func (c *counter) folder(dir *os.Root, parent, parentUnexempted verdict, above []hit) {
	entries, _ := fs.ReadDir(dir.FS(), ".") // what can't be listed has no files to count
	for _, entry := range entries {
		if c.Partial = c.Partial || c.ctx.Err() != nil; c.Partial {
			return
		}
		v, unexempted := c.rules.child(parent, entry.Name()), c.unexempted.child(parentUnexempted, entry.Name())
		hits := c.hits(v.path, above)
		if !entry.IsDir() {
			for _, h := range hits {
				if h.class == Ordinary && v.named != unexempted.named || h.class != Ordinary && stricter(v.named, h.class) == v.named {
					h.Files++
				}
			}
		} else if below, err := dir.OpenRoot(entry.Name()); err == nil {
			c.folder(below, v, unexempted, hits)
			_ = below.Close()
		}
	}
}

// hits adds the patterns that match a path to those that match a folder above it.
func (c *counter) hits(rel string, above []hit) []hit {
	hits, name := slices.Clip(above), rel[strings.LastIndex(rel, "/")+1:]
	add := func(list []Covered, class Class) {
		for i := range list {
			if _, ok := list[i].globs.closest(rel, name); ok && !slices.Contains(hits, hit{&list[i], class}) {
				hits = append(hits, hit{&list[i], class})
			}
		}
	}
	add(c.Secret, Secret)
	add(c.Sensitive, Sensitive)
	add(c.Exempt, Ordinary)
	return hits
}
