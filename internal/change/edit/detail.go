package edit

import (
	"cmp"
	"encoding/json/v2"
	"slices"
	"strings"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/change/patch"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
)

// A Detail is what a patch does, without its lines.
type Detail struct {
	Summary   string       `json:"summary"` // the agent's claim
	Files     []FileChange `json:"files"`
	Notes     []string     `json:"notes,omitempty"` // for the agent
	Sensitive bool         `json:"sensitive"`       // some file is
	Hidden    bool         `json:"hidden,omitzero"` // it adds characters that can't be seen
	// Once it is written: what the operator left out, and the files in which they changed the agent's text.
	Left   []Omission `json:"left,omitempty"`
	Edited []string   `json:"edited,omitempty"`
	// The notes for the operator: what is grave, and the rest.
	Warnings []*fault.Notice `json:"warnings,omitempty"`
	Remarks  []*fault.Notice `json:"remarks,omitempty"`
}

// A FileChange is what a patch does to one file.
type FileChange struct {
	change.Summary
	Sensitive  bool   `json:"sensitive"`
	SplitsLink bool   `json:"splits_link,omitzero"` // the file's other hard links keep the old content
	BeforeHash string `json:"before_sha256"`        // "" for a new file
	AfterHash  string `json:"after_sha256"`         // "" for a deleted one
}

func describe(planned patch.Plan, r *reading) Detail {
	var detail Detail
	for _, note := range planned.Notes {
		if note.Key == patch.NoteForEmptyFile.Key {
			continue // it is told as a warning
		}
		detail.Notes = append(detail.Notes, note.String())
		if note.Key == warnLink.Key {
			detail.Warnings = append(detail.Warnings, note)
		} else {
			detail.Remarks = append(detail.Remarks, note)
		}
	}
	for _, diff := range planned.Diffs {
		source, target := r.files[cmp.Or(diff.OldPath, diff.Path)], r.files[diff.Path]
		written, _ := planned.Set.Find(diff.Path)
		detail.Files = append(detail.Files, FileChange{
			Summary: diff.Summary, BeforeHash: r.basis[source.Path], AfterHash: written.After.Hash,
			Sensitive:  r.sensitive(diff.Path) || diff.OldPath != "" && r.sensitive(diff.OldPath),
			SplitsLink: diff.Op != change.Delete && max(source.Links, target.Links) > 1,
		})
	}
	// Judged on what is written, not on how it is described.
	detail.Sensitive = slices.ContainsFunc(planned.Set.Paths(), r.sensitive)
	detail.Hidden = slices.ContainsFunc(planned.Diffs, addsInvisible)
	return detail
}

// DetailOf returns the Detail of a patch action.
func DetailOf(view action.View) (detail Detail, err error) {
	if view.Kind != action.KindPatch {
		return Detail{}, errNotAPatch.With("id", view.ID).With("kind", view.Kind)
	}
	err = json.Unmarshal(view.Detail, &detail, jsonform.Tolerant)
	return detail, err
}

var errNotAPatch = fault.Define(fault.Invalid, "edit.not_a_patch",
	"Action {id} is a {kind}, not a patch.", "Only a patch has a diff and can be undone.")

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
	var paths []string
	for _, file := range d.Files {
		paths = append(paths, file.Path)
	}
	return change.Title(paths)
}

// amendments says what the operator left out and edited, or "" if nothing.
func (d Detail) amendments() string {
	var lines []string
	for _, left := range d.Left {
		lines = append(lines, "Not written: "+left.String())
	}
	for _, path := range d.Edited {
		lines = append(lines, "Edited by the operator: "+path)
	}
	return strings.Join(lines, "\n")
}

// String lists the files, a line each, and then the notes.
func (d Detail) String() string {
	var lines []string
	for _, file := range d.Files {
		lines = append(lines, file.String())
	}
	if amendments := d.amendments(); amendments != "" {
		lines = append(lines, amendments)
	}
	for _, note := range d.Notes {
		lines = append(lines, "Note: "+note)
	}
	return strings.Join(lines, "\n")
}

func (f FileChange) String() string {
	var remarks []string
	if f.SplitsLink {
		remarks = append(remarks, "splits a hard link: its other names keep the old content")
	}
	if f.Sensitive {
		remarks = append(remarks, "sensitive: a person must approve it")
	}
	return f.Describe(remarks...)
}
