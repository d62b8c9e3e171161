package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"arenabridge/internal/platform/fault"
)

// A Result tells how a command ended. The caller adds what changed while it ran.
type Result struct {
	ExitCode int           `json:"exit_code"`
	TimedOut bool          `json:"timed_out"` // it ran out of time, or was a terminal left idle
	Killed   bool          `json:"killed"`    // we ended it, for that or any other reason
	Duration time.Duration `json:"duration"`

	// Files, those in ignored folders aside.
	Created []string `json:"created,omitempty"`
	Changed []string `json:"changed,omitempty"`
	Deleted []string `json:"deleted,omitempty"`
	// NewProtected lists the secret and sensitive names that appeared, ignored or not.
	NewProtected []string `json:"new_protected,omitempty"`
	// These include files in ignored folders, and git's hooks and configuration, which the lists above leave out.
	ChangedProtected []string `json:"changed_protected,omitempty"`
	DeletedProtected []string `json:"deleted_protected,omitempty"`
	// Uncovered lists what changed and can't be undone, in ignored folders too. A folder ends in a slash.
	Uncovered []string `json:"uncovered,omitempty"`
	// ChangesUnknown says that the lists lack something, because the workspace could not be compared in full.
	ChangesUnknown bool `json:"changes_unknown,omitzero"`

	Notes []string `json:"notes,omitempty"` // whole sentences, for the agent
	// The same for the operator: what is grave, and the rest.
	Warnings []*fault.Notice `json:"warnings,omitempty"`
	Remarks  []*fault.Notice `json:"remarks,omitempty"`
}

// Summary is the closing text for a model.
func (r Result) Summary() string {
	took := r.Duration.Round(time.Millisecond)
	lines := []string{fmt.Sprintf("Exit code %d after %v.", r.ExitCode, took)}
	if r.TimedOut {
		lines[0] = fmt.Sprintf("Timed out after %v and was killed: exit code %d.", took, r.ExitCode)
	} else if r.Killed {
		lines[0] = fmt.Sprintf("Killed after %v: exit code %d.", took, r.ExitCode)
	}
	add := func(heading string, paths []string) {
		if len(paths) > 0 {
			lines = append(lines, heading+": "+List(paths))
		}
	}
	add("WARNING: new protected names, which other programs may execute or obey, or which may hold secrets", r.NewProtected)
	add("Created while it ran", r.Created)
	add("Changed while it ran", r.Changed)
	add("Deleted while it ran", r.Deleted)
	return strings.Join(append(lines, r.Notes...), "\n")
}

// List joins names for a sentence, quoting any that could pass for more than a name.
func List(names []string) string {
	const most = 30
	shown := slices.Clone(names[:min(len(names), most)])
	for i, name := range shown {
		if !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return r == ',' || !unicode.IsPrint(r) }) {
			shown[i] = strconv.Quote(name)
		}
	}
	if len(names) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(shown, ", ")
}
