package edit

import (
	"encoding/json/v2"
	"maps"
	"slices"
	"strconv"
	"strings"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/change/patch"
	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/workspace/mask"
)

var (
	errNotEditable = fault.Define(fault.Invalid, "edit.not_editable",
		"Hunk {hunk} of {path} can't be edited.", "Edit a hunk that is approved, once, in a text file that the patch keeps.")
	errMaskTyped = fault.Define(fault.Invalid, "edit.mask_typed",
		"Your text for hunk {hunk} of {path} has a mask, [secret:…], which would be written in place of the secret.", "Keep the real value there.")
	errNothingLeft = fault.Define(fault.Invalid, "edit.nothing_left", "What you chose would change no file.", "Deny the patch instead.")
)

// A Part is what the operator approves of a patch. The zero Part is all of it, as proposed.
type Part struct {
	Only  change.Selection `json:"only,omitempty"` // if empty, every file
	Edits []HunkEdit       `json:"edits,omitempty"`
}

// A HunkEdit is the operator's own text for a hunk.
type HunkEdit struct {
	Path string `json:"path"`
	Hunk int    `json:"hunk"` // from 1
	// Text takes the place of the hunk's new side: its added lines, and the unchanged ones round them.
	Text string `json:"text"`
}

// IsWhole reports whether the part is the patch as proposed.
func (p Part) IsWhole() bool { return len(p.Only) == 0 && len(p.Edits) == 0 }

// An Omission is a file, or some hunks of one, that the operator left out.
type Omission struct {
	Path  string `json:"path"`
	Hunks []int  `json:"hunks,omitempty"` // from 1; none means the whole file
}

func (o Omission) String() string {
	var numbers []string
	for _, n := range o.Hunks {
		numbers = append(numbers, strconv.Itoa(n))
	}
	switch len(numbers) {
	case 0:
		return o.Path
	case 1:
		return o.Path + ", hunk " + numbers[0]
	}
	return o.Path + ", hunks " + strings.Join(numbers, ", ")
}

// An Amendment holds the lines in which what was written differs from what was proposed.
type Amendment struct {
	Left  []change.Diff `json:"left,omitempty"`  // what the agent proposed in vain
	Edits []change.Diff `json:"edits,omitempty"` // from the agent's text to the operator's
}

// Amendment returns that of a written patch, or nil if it has none or that was pruned.
func (q *Queue) Amendment(view action.View) (amendment *Amendment, err error) {
	stored, err := q.actions.Output(view.ID)
	if stored != nil {
		err = json.Unmarshal(stored, &amendment, jsonform.Tolerant)
	}
	return amendment, err
}

// CheckPart refuses a part that a waiting patch doesn't have, before it is approved.
func (q *Queue) CheckPart(id string, part Part) error {
	q.mu.Lock()
	p, waiting := q.open[id]
	if !waiting {
		q.mu.Unlock()
		return nil // the approval says why not
	}
	current := p.revision
	q.mu.Unlock()
	_, _, err := current.amended(part, p.Encoding)
	return err
}

// amended returns the revision that a part comes to, and nil for an Amendment if that is v itself.
func (v *revision) amended(part Part, encoding string) (*revision, *Amendment, error) {
	if part.IsWhole() {
		return v, nil, nil
	}
	next := &revision{set: slices.Clone(v.set), detail: v.detail}
	amendment := &Amendment{}
	var err error
	if len(part.Only) > 0 {
		if next.set, err = v.set.Narrow(part.Only, encoding); err != nil {
			return nil, nil, err
		}
		next.detail.Left, amendment.Left = omissions(v.diffs, part.Only)
	}
	if amendment.Edits, err = v.rewrite(next.set, part, encoding); err != nil {
		return nil, nil, err
	}
	if len(amendment.Left) == 0 && len(amendment.Edits) == 0 {
		return v, nil, nil
	}
	if next.set = next.set.Tidy(); len(next.set) == 0 {
		return nil, nil, errNothingLeft
	}
	if next.diffs, err = v.diffsOf(next.set, encoding); err != nil {
		return nil, nil, err
	}
	change.LimitTexts(next.diffs)
	next.detail.Files = nil
	for _, d := range next.diffs {
		file := v.detail.Files[v.indexOf(d.Path)]
		written, _ := next.set.Find(d.Path)
		file.Summary, file.AfterHash = d.Summary, written.After.Hash
		next.detail.Files = append(next.detail.Files, file)
	}
	for _, d := range amendment.Edits {
		next.detail.Edited = append(next.detail.Edited, d.Path)
	}
	next.detail.Sensitive = slices.ContainsFunc(next.detail.Files, func(f FileChange) bool { return f.Sensitive })
	// A warning stays where its file is written as proposed. Elsewhere its line is another by now.
	next.warnings = slices.DeleteFunc(slices.Clone(v.warnings), func(w action.Warning) bool {
		proposed, _ := v.set.Find(w.Path)
		written, _ := next.set.Find(w.Path)
		return !written.After.Same(proposed.After)
	})
	return next, amendment, nil
}

func (v *revision) indexOf(path string) int {
	return slices.IndexFunc(v.diffs, func(d change.Diff) bool { return d.Path == path })
}

// takes reports whether a selection has a file's hunk. An empty one has them all.
func takes(only change.Selection, path string, hunk int) bool {
	hunks, named := only[path]
	return len(only) == 0 || named && (len(hunks) == 0 || slices.Contains(hunks, hunk))
}

// omissions returns what a selection leaves out, by name and as lines.
func omissions(diffs []change.Diff, only change.Selection) (names []Omission, lines []change.Diff) {
	for _, d := range diffs {
		d.Texts = nil
		if _, named := only[d.Path]; !named {
			names, lines = append(names, Omission{Path: d.Path}), append(lines, d)
			continue
		}
		omission, left := Omission{Path: d.Path}, change.Diff{Op: change.Modify, Path: d.Path, Encoding: d.Encoding}
		for i, hunk := range d.Hunks {
			if !takes(only, d.Path, i+1) {
				omission.Hunks, left.Hunks = append(omission.Hunks, i+1), append(left.Hunks, hunk)
				left.Added, left.Removed = left.Added+hunk.Count(change.Added), left.Removed+hunk.Count(change.Removed)
			}
		}
		if len(left.Hunks) > 0 {
			names, lines = append(names, omission), append(lines, left)
		}
	}
	return names, lines
}

// rewrite makes the operator's edits in set, which holds the approved hunks, and returns what they changed.
func (v *revision) rewrite(set change.Set, part Part, encoding string) (edits []change.Diff, err error) {
	texts := map[string]map[int]string{} // by path and hunk
	for _, e := range part.Edits {
		i := v.indexOf(e.Path)
		if _, twice := texts[e.Path][e.Hunk]; twice || i < 0 || v.diffs[i].Binary || v.diffs[i].Op == change.Delete ||
			e.Hunk < 1 || e.Hunk > len(v.diffs[i].Hunks) || !takes(part.Only, e.Path, e.Hunk) {
			return nil, errNotEditable.With("path", e.Path).With("hunk", e.Hunk)
		}
		if mask.Count(e.Text) > masksIn(v.diffs[i].Hunks[e.Hunk-1]) { // as when it is pasted from the agent's chat
			return nil, errMaskTyped.With("path", e.Path).With("hunk", e.Hunk)
		}
		if texts[e.Path] == nil {
			texts[e.Path] = map[int]string{}
		}
		texts[e.Path][e.Hunk] = e.Text
	}
	named, err := charset.Named(encoding)
	if err != nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		f := &set[slices.IndexFunc(set, func(f change.File) bool { return f.Path == path })]
		data, err := f.After.Read()
		if err == nil {
			data, err = patch.ReplaceLines(path, data, encoding, lineEdits(v.diffs[v.indexOf(path)], part.Only, texts[path]))
		}
		if err != nil {
			return nil, err
		}
		edited := change.File{Path: path, Before: f.After, After: change.Bytes(data, f.After.Mode)}
		if edited.After.Same(edited.Before) {
			continue
		}
		d, err := change.Style{Charset: named, Authored: true}.Compare(edited)
		if err != nil {
			return nil, err
		}
		d.Texts, f.After = nil, edited.After
		edits = append(edits, d)
	}
	return edits, nil
}

// masksIn counts the masks that a hunk's file holds as plain text.
func masksIn(hunk change.Hunk) int {
	var lines []string
	for _, run := range hunk.Runs {
		lines = append(lines, run.Lines...)
	}
	return mask.Count(lines...)
}

// lineEdits turns new texts for some hunks into edits of the file that has just the
// approved ones. Only the lines that differ are replaced, so the rest keep their bytes.
func lineEdits(d change.Diff, only change.Selection, texts map[int]string) (edits []patch.LineEdit) {
	shift := 0
	for i, hunk := range d.Hunks {
		if !takes(only, d.Path, i+1) {
			continue
		}
		if text, edited := texts[i+1]; edited {
			var proposed, typed []string
			for _, run := range hunk.Runs {
				if run.Kind != change.Removed {
					proposed = append(proposed, run.Lines...)
				}
			}
			proposed, typed = withoutEndings(proposed), withoutEndings(slices.Collect(strings.Lines(text)))
			at := hunk.Old - 1 + shift
			for _, g := range change.Gaps(proposed, typed) {
				edits = append(edits, patch.LineEdit{From: at + g.OldFrom, Shown: proposed[g.OldFrom:g.OldTo], Lines: typed[g.NewFrom:g.NewTo]})
			}
		}
		shift += hunk.Count(change.Added) - hunk.Count(change.Removed)
	}
	return edits
}

func withoutEndings(lines []string) []string {
	bare := make([]string, len(lines))
	for i, line := range lines {
		bare[i] = withoutEnding(line)
	}
	return bare
}

// withoutEnding drops a line's ending, and the sign by which a diff shows a CR.
func withoutEnding(line string) string {
	return strings.TrimSuffix(strings.TrimRight(line, "\r\n"), "␍")
}
