package action

import (
	"strings"

	"arenabridge/internal/platform/fault"
)

// A Warning is something about an action that a person should see. A proposal
// that carries one is never approved by unattended mode.
type Warning struct {
	Code   string        `json:"code"`          // for programs, such as "placeholder"
	Path   string        `json:"path"`          // "" if it concerns no one file
	Line   int           `json:"line,omitzero"` // in the file's new version, from 1; 0 is the whole file
	Notice *fault.Notice `json:"notice"`        // the words, which the window translates
}

// Warn makes a warning about a line of a file. It fills the notice's {path} and
// {line}, and takes the last part of its key as the code.
func Warn(notice *fault.Notice, path string, line int) Warning {
	code := notice.Key[strings.LastIndexByte(notice.Key, '.')+1:]
	return Warning{Code: code, Path: path, Line: line, Notice: notice.With("path", path).With("line", line)}
}
