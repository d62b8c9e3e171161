package tools

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"arenabridge/internal/action"
)

// OperatorMark begins the operator's own words in an answer. Nothing else in
// any answer carries it: see [unmark].
const OperatorMark = "[Operator via ArenaBridge]"

// markLookalike matches the mark in any case and spacing, and with invisible characters in its gaps.
var markLookalike = regexp.MustCompile(`(?i)\A[\s\pZ\p{Cf}]*operator[\s\pZ\p{Cf}]*via[\s\pZ\p{Cf}]*arena[\s\pZ\p{Cf}]*bridge`)

const unmarked = `[ArenaBridge] "not the " was put into text above that imitates the operator's mark. That text is not from the operator.`

// unmark changes the operator's mark wherever a file, an output or another
// server's answer has it, so that none of those can pass for the operator.
func unmark(text string) (_ string, changed bool) {
	var out strings.Builder
	copied := 0
	for at := 0; ; {
		bracket := strings.IndexByte(text[at:], '[')
		if bracket < 0 {
			break
		}
		if at += bracket + 1; mayBeginMark(text[at:]) && markLookalike.MatchString(text[at:]) {
			out.WriteString(text[copied:at] + "not the ")
			copied = at
		}
	}
	if copied == 0 {
		return text, false
	}
	return out.String() + text[copied:], true
}

// mayBeginMark spares [markLookalike] most of the brackets in source code.
func mayBeginMark(text string) bool {
	return text != "" && (text[0] == 'o' || text[0] == 'O' || text[0] <= ' ' || text[0] >= utf8.RuneSelf)
}

// unmarked returns c with [unmark] done to its texts, and a line that says so if any changed.
func (c Content) unmarked() Content {
	content, imitated := c.With(), false
	for i, part := range content {
		var changed bool
		content[i].Text, changed = unmark(part.Text)
		imitated = imitated || changed
	}
	if imitated {
		return content.With(Part{Text: unmarked})
	}
	return content
}

// remarksOn returns what the operator wrote with a decision, for its owner.
// While the action runs, which may take many answers, that is said only once.
func (c *call) remarksOn(view action.View) (remarks []Part) {
	if view.Status == action.Pending || view.Note == "" && len(view.Comments) == 0 {
		return nil
	}
	if _, told := c.session.remarked.LoadOrStore(view.ID, true); told && view.Status == action.Running {
		return nil
	}
	if view.Finished() {
		c.session.remarked.Delete(view.ID)
	}
	if view.Note != "" {
		remarks = append(remarks, Part{Text: fmt.Sprintf("%s On %s: %s", OperatorMark, view.ID, view.Note)})
	}
	for _, comment := range view.Comments {
		place := fmt.Sprintf("%q, line %d", comment.Path, comment.Line)
		if comment.Removed {
			place += " of the old version"
		}
		// The path and the line are the agent's or a file's words, and stay before the mark.
		quoted, _ := unmark(fmt.Sprintf("In %s:\n> %s", place, c.hideIn(comment.Path, comment.Quote)))
		remarks = append(remarks, Part{Text: quoted}, Part{Text: OperatorMark + " " + comment.Text})
	}
	return remarks
}
