package cli

import (
	"errors"
	"regexp"
	"strconv"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
)

var (
	onlyForm    = regexp.MustCompile(`(?s)^(.+?)(?::(\d{1,9}))?$`)
	commentForm = regexp.MustCompile(`(?s)^(.+?):(\d{1,9})=(.+)$`)
)

// A hunkFlag is PATH or PATH:HUNK.
type hunkFlag struct {
	path string
	hunk int // 0 is the whole file
}

func (f *hunkFlag) UnmarshalText(text []byte) error {
	parts := onlyForm.FindStringSubmatch(string(text))
	if parts != nil {
		f.path = parts[1]
		f.hunk, _ = strconv.Atoi(parts[2]) // digits, or nothing
	}
	if parts == nil || parts[2] != "" && f.hunk == 0 {
		return errors.New("must be PATH or PATH:HUNK, with hunks counted from 1")
	}
	return nil
}

func selection(flags []hunkFlag) change.Selection {
	selected := change.Selection{}
	for _, f := range flags {
		if hunks, named := selected[f.path]; f.hunk == 0 || named && hunks == nil {
			selected[f.path] = nil
		} else {
			selected[f.path] = append(hunks, f.hunk)
		}
	}
	return selected
}

// A commentFlag is PATH:LINE=TEXT.
type commentFlag action.Comment

func (f *commentFlag) UnmarshalText(text []byte) error {
	parts := commentForm.FindStringSubmatch(string(text))
	if parts == nil {
		return errors.New("must be PATH:LINE=TEXT")
	}
	line, _ := strconv.Atoi(parts[2]) // digits
	*f = commentFlag{Path: parts[1], Line: line, Text: parts[3]}
	return nil
}

// Commenting is the flag that approve and deny share.
type Commenting struct {
	Comment []commentFlag `sep:"none" placeholder:"PATH:LINE=TEXT" help:"Comment on a line of a patch, counted in the new version. Repeat it for more."`
}

func (c Commenting) comments() (comments []action.Comment) {
	for _, f := range c.Comment {
		comments = append(comments, action.Comment(f))
	}
	return comments
}
