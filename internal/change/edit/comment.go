package edit

import (
	"slices"
	"strings"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
)

const maxQuote = 240

var (
	errCommentFile = fault.Define(fault.Invalid, "edit.comment_file",
		"The patch doesn't touch {path}, so a comment can't go there.", "Name a file as its diff does. A moved file goes by its new name.")
	errCommentLine = fault.Define(fault.Invalid, "edit.comment_line",
		"The patch shows no line {line} of {path}.", "Count lines from 1, in the file as the patch would leave it.")
	errCommentEmpty = fault.Define(fault.Invalid, "edit.comment_empty", "The comment on line {line} of {path} is empty.", "Write something, or leave it out.")
)

// A Layout is where each file's hunks began when a patch was shown. An edit
// elsewhere in a file moves them, and a comment has to move along.
type Layout map[string][]change.Hunk

// LayoutOf returns the Layout of a patch's diffs.
func LayoutOf(diffs []change.Diff) Layout {
	layout := Layout{}
	for _, d := range diffs {
		for _, hunk := range d.Hunks {
			layout[d.Path] = append(layout[d.Path], change.Hunk{Old: hunk.Old, New: hunk.New})
		}
	}
	return layout
}

// Quote returns comments with their lines filled in from a patch's diffs.
// shown, if known, is the layout in which their lines were counted.
func Quote(diffs []change.Diff, shown Layout, comments []action.Comment) ([]action.Comment, error) {
	quoted := slices.Clone(comments)
	for i := range quoted {
		c := &quoted[i]
		at := slices.IndexFunc(diffs, func(d change.Diff) bool { return d.Path == c.Path })
		if at < 0 {
			return nil, errCommentFile.With("path", c.Path)
		} else if c.Text = strings.TrimSpace(c.Text); c.Text == "" {
			return nil, errCommentEmpty.With("path", c.Path).With("line", c.Line)
		}
		d := diffs[at]
		c.Removed = c.Removed || d.Op == change.Delete
		c.Line += moved(shown[c.Path], d.Hunks, *c)
		line, found := lineOf(d, c.Line, c.Removed)
		if !found {
			return nil, errCommentLine.With("path", c.Path).With("line", comments[i].Line)
		}
		c.Quote = clipQuote(withoutEnding(line))
	}
	return quoted, nil
}

func firstLine(hunk change.Hunk, old bool) int {
	if old {
		return hunk.Old
	}
	return hunk.New
}

// moved returns by how many lines the hunk at or above a comment has moved since it was shown.
func moved(shown, now []change.Hunk, c action.Comment) (lines int) {
	if len(shown) != len(now) {
		return 0
	}
	for i, hunk := range shown {
		if i == 0 || firstLine(hunk, c.Removed) <= c.Line {
			lines = firstLine(now[i], c.Removed) - firstLine(hunk, c.Removed)
		}
	}
	return lines
}

// lineOf returns a line of a file's new version, or of its old one.
func lineOf(d change.Diff, number int, old bool) (line string, found bool) {
	other := change.Removed
	if old {
		other = change.Added
	}
	for _, hunk := range d.Hunks {
		at := firstLine(hunk, old)
		for _, run := range hunk.Runs {
			if run.Kind == other {
				continue
			} else if at <= number && number < at+len(run.Lines) {
				return run.Lines[number-at], true
			}
			at += len(run.Lines)
		}
	}
	if d.Texts == nil {
		return "", false
	}
	text := d.Texts.After
	if old {
		text = d.Texts.Before
	}
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return line, true
		}
	}
	return "", false
}

// clipQuote shortens a line. It drops the word that the cut splits, as part of a secret can't be masked.
func clipQuote(line string) string {
	if len(line) <= maxQuote {
		return line
	}
	return strings.TrimRightFunc(charset.Clip(line, maxQuote, ""), func(r rune) bool { return r > ' ' && r <= '~' && r != '"' && r != '\'' }) + "…"
}
