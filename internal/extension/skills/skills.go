// Package skills keeps Agent Skills (agentskills.io): folders of instructions,
// each with a SKILL.md, that an agent reads when a task calls for one.
//
// They are disclosed in three steps: [Library.Scan] gives names and
// descriptions, [Library.Read] one skill's body and the names of its files, and
// [Library.ReadFile] one file. A skill is only text. Nothing here can execute,
// and no link is ever followed.
//
// Published skills often stray from the specification, so what can be loaded
// is, with warnings. Nothing is cached: each call sees the disk as it is.
package skills

import (
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

// Topic is published when the set of skills changes.
const Topic notify.Topic = "skills"

// The events.
const (
	Installed ledger.Type = "skill.installed"
	Removed   ledger.Type = "skill.removed"
)

// A Library is the installed skills and the mounted ones.
type Library struct {
	Dir    string          // where skills are installed
	Mounts func() []string // more folders, which are never written
	// Secret reports whether a file or folder in dir, a skill or a folder of skills, is withheld.
	Secret func(dir, name string) bool

	writing sync.Mutex
}

// A Summary is the first step of disclosure. It has no field for a body: add none.
type Summary struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// A Skill is what its front matter says, and where it is.
type Skill struct {
	Summary
	Path         string   `json:"path"`
	Mount        string   `json:"mount,omitempty"` // "" if it is installed
	AllowedTools []string `json:"allowed_tools"`   // information only
	// Fields are all its other fields, in the specification or not, with scalars as written.
	Fields   map[string]any `json:"fields"`
	Warnings []*fault.Error `json:"warnings"`

	source, folder string // it is at folder, inside source
	manifest       string // SKILL.md, as it is spelt on disk
}

// Manifest returns the path of the skill's SKILL.md.
func (s Skill) Manifest() string { return filepath.Join(s.Path, s.manifest) }

// A Skipped is something that was not loaded, and why.
type Skipped struct {
	Path  string       `json:"path"`
	Error *fault.Error `json:"error"`
}

// A Catalog is the outcome of one scan.
type Catalog struct {
	Skills  []Skill   `json:"skills"` // by name
	Skipped []Skipped `json:"skipped"`
	Dir     string    `json:"dir"`
	Mounts  []string  `json:"mounts"`
}

func (c *Catalog) find(name string) (Skill, error) {
	key := fold(name)
	i := slices.IndexFunc(c.Skills, func(s Skill) bool { return fold(s.Name) == key })
	if i < 0 {
		return Skill{}, errNoSkill.With("name", name)
	}
	return c.Skills[i], nil
}

// fold makes equal the names that some file system would take for one.
func fold(name string) string { return cases.Fold().String(norm.NFC.String(name)) }
