package tools

import (
	"slices"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/change/edit"
)

// maxAmendment bounds each of the two diffs that tell how a written patch differs from the proposal.
const maxAmendment = 8 << 10

// warningsOn words the warnings of a patch that waits, so that its agent can mend them before anyone looks.
func warningsOn(view action.View) string {
	var lines []string
	for _, warning := range view.Warnings {
		lines = append(lines, "Warning: "+warning.Notice.String())
	}
	if len(lines) > 0 && view.Status == action.Pending {
		lines = append(lines, "A person must look at a patch with a warning. If it is a mistake, call cancel_action and send it mended.")
	}
	return paragraphs(lines...)
}

// amendmentOf tells an agent the lines that the operator left out of its patch, and those that they wrote.
func (c *call) amendmentOf(view action.View, detail edit.Detail) (Content, error) {
	if view.Status != action.Done || len(detail.Left) == 0 && len(detail.Edited) == 0 {
		return nil, nil
	}
	amendment, err := c.Edits.Amendment(view)
	if amendment == nil {
		return nil, err
	}
	var content Content
	var quoted []string
	tell := func(heading string, diffs []change.Diff) {
		room := maxAmendment
		for i, d := range diffs {
			if i == 0 {
				content = content.With(Part{Text: heading})
			}
			text, cut := clip(c.hideIn(d.Path, change.Unified(diffs[i:i+1])), room)
			content, room = content.With(masked(text)), room-len(text)
			if d.Op != change.Create && len(d.Hunks) > 0 && !slices.Contains(quoted, d.Path) {
				quoted = append(quoted, d.Path)
			}
			if cut {
				content = content.With(Part{Text: "[This diff is cut here. Read the files for the rest.]"})
				return
			}
		}
	}
	tell("This part of your patch was NOT written:", amendment.Left)
	tell("The operator changed your text before it was written, from your version to theirs:", amendment.Edits)
	return content, c.noteShown(view.ID, quoted)
}

// noteCommented records the files on disk of which a comment quotes a line.
func (c *call) noteCommented(view action.View, detail edit.Detail) error {
	var paths []string
	for _, file := range detail.Files {
		if file.BeforeHash != "" && slices.ContainsFunc(view.Comments, func(comment action.Comment) bool { return comment.Path == file.Path }) {
			paths = append(paths, file.Path)
		}
	}
	return c.noteShown(view.ID, paths)
}
