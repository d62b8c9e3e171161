package edit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"arenabridge/internal/action"
	"arenabridge/internal/change/patch"
	"arenabridge/internal/platform/fault"
)

// maxTexts bounds the whole texts kept with a patch. Past it, files have their diff alone.
const maxTexts = 2 << 20

// A Detail is what a patch does, without its lines.
type Detail struct {
	Summary   string       `json:"summary"` // the agent's claim
	Files     []FileChange `json:"files"`
	Notes     []string     `json:"notes,omitempty"` // for the agent
	Sensitive bool         `json:"sensitive"`       // some file is
	// The notes for the operator: what is grave, and the rest.
	Warnings []*fault.Notice `json:"warnings,omitempty"`
	Remarks  []*fault.Notice `json:"remarks,omitempty"`
}

// A FileChange is what a patch does to one file.
type FileChange struct {
	patch.Change
	Sensitive  bool   `json:"sensitive"`
	SplitsLink bool   `json:"splits_link,omitempty"` // the file's other hard links keep the old content
	BeforeHash string `json:"before_sha256"`         // "" for a new file
	AfterHash  string `json:"after_sha256"`          // "" for a deleted one
}

// A FileText is the lines of one FileChange.
type FileText struct {
	Diff   string `json:"diff"`
	Whole  bool   `json:"whole"` // Before and After are there: the file is text, and not huge
	Before string `json:"before"`
	After  string `json:"after"`
}

func describe(planned patch.Plan, r *reading) (Detail, []FileText) {
	after := map[string]version{}
	for _, write := range planned.Writes {
		after[write.After.Path] = versionOf(write.After)
	}
	var detail Detail
	for _, note := range planned.Notes {
		detail.Notes = append(detail.Notes, note.String())
		if note.Key == warnLink.Key {
			detail.Warnings = append(detail.Warnings, note)
		} else {
			detail.Remarks = append(detail.Remarks, note)
		}
	}
	var texts []FileText
	room := maxTexts
	for _, change := range planned.Changes {
		text := FileText{Diff: change.Diff}
		if size := len(change.Before) + len(change.After); size <= room && !change.Binary {
			text.Whole, text.Before, text.After = true, change.Before, change.After
			room -= size
		}
		texts = append(texts, text)

		change.Diff, change.Before, change.After = "", "", ""
		source, target := r.files[cmp.Or(change.OldPath, change.Path)], r.files[change.Path]
		file := FileChange{
			Change: change, BeforeHash: r.basis[source.Path], AfterHash: after[change.Path],
			Sensitive:  r.sensitive(change.Path) || change.OldPath != "" && r.sensitive(change.OldPath),
			SplitsLink: change.Op != patch.Delete && max(source.Links, target.Links) > 1,
		}
		detail.Files = append(detail.Files, file)
	}
	// Judged on what is written, not on how it is described.
	detail.Sensitive = slices.ContainsFunc(planned.Writes, func(write patch.Write) bool { return r.sensitive(write.After.Path) })
	return detail, texts
}

// DetailOf returns the Detail of a patch action.
func DetailOf(view action.View) (detail Detail, err error) {
	if view.Kind != action.KindPatch {
		return Detail{}, errNotAPatch.With("id", view.ID).With("kind", view.Kind)
	}
	err = json.Unmarshal(view.Detail, &detail)
	return detail, err
}

var errNotAPatch = fault.Define(fault.Invalid, "edit.not_a_patch",
	"Action {id} is a {kind}, not a patch.", "Only a patch has a diff and can be undone.")

// Texts returns the lines of a patch, in the order of its files, or nil once they are pruned.
func (q *Queue) Texts(id string) (texts []FileText, err error) {
	body, err := q.actions.Body(id)
	if body != nil {
		err = json.Unmarshal(body, &texts)
	}
	return texts, err
}

// JoinDiffs returns the diff of a whole patch.
func JoinDiffs(texts []FileText) string {
	var diff strings.Builder
	for _, text := range texts {
		diff.WriteString(text.Diff)
	}
	return diff.String()
}

// Paths returns every path that the patch touches.
func (d Detail) Paths() []string {
	var paths []string
	for _, file := range d.Files {
		if file.OldPath != "" {
			paths = append(paths, file.OldPath)
		}
		paths = append(paths, file.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// title comes from the files, never from the agent's summary, which may lie.
func (d Detail) title() string {
	if len(d.Files) == 1 {
		return d.Files[0].Path
	}
	return fmt.Sprintf("%s +%d", d.Files[0].Path, len(d.Files)-1)
}

// String lists the files, a line each, and then the notes.
func (d Detail) String() string {
	var lines []string
	for _, file := range d.Files {
		lines = append(lines, file.String())
	}
	for _, note := range d.Notes {
		lines = append(lines, "Note: "+note)
	}
	return strings.Join(lines, "\n")
}

func (f FileChange) String() string {
	name := f.Path
	if f.OldPath != "" {
		name = f.OldPath + " -> " + f.Path
	}
	var remarks []string
	remark := func(holds bool, text string) {
		if holds {
			remarks = append(remarks, text)
		}
	}
	remark(!f.Binary, fmt.Sprintf("+%d -%d", f.Added, f.Removed))
	remark(f.Binary, "binary")
	remark(f.NewMode != "", "mode "+f.NewMode)
	remark(f.Overwrites, "overwrites an existing file")
	remark(f.SplitsLink, "splits a hard link: its other names keep the old content")
	remark(f.Sensitive, "sensitive: a person must approve it")
	return fmt.Sprintf("%s %s (%s)", f.Op, name, strings.Join(remarks, "; "))
}
