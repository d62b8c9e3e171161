package action

import (
	"strings"

	"arenabridge/internal/platform/fault"
)

// maxRemarks bounds the words that go with one decision, so that they fit in the owner's answer.
const maxRemarks = 16 << 10

var errRemarksTooLong = fault.Define(fault.TooLarge, "action.remarks_too_long",
	"The note and the comments are over the limit of 16 KiB together.", "Shorten them, or send the rest as a message.")

// A Comment is the operator's words about one line of a proposal.
type Comment struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`             // from 1, in the proposed version
	Removed bool   `json:"removed,omitzero"` // the line is one that the proposal removes, and Line counts in the old version
	Text    string `json:"text"`
	Quote   string `json:"quote,omitempty"` // the line itself, which the bridge fills in
}

func checkRemarks(note string, comments []Comment) error {
	size := len(strings.TrimSpace(note))
	for _, comment := range comments {
		size += len(comment.Path) + len(comment.Text) + len(comment.Quote)
	}
	if size > maxRemarks {
		return errRemarksTooLong
	}
	return nil
}
