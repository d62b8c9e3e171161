package patch

import (
	"slices"

	"arenabridge/internal/platform/fault"
)

// What a plan can note. The operator is shown the message; the hint is for the agent.
var (
	noteLoose      = fault.Define(fault.Invalid, "patch.loose", "In {path}, {hunk} matched at line {line} only by ignoring {cause}.", "")
	noteReindented = fault.Define(fault.Invalid, "patch.reindented", "Its new lines were indented like the lines that they replace in {path}.", "")
	noteRivals     = fault.Define(fault.Invalid, "patch.rivals",
		"In {path}, {hunk} fits {count} places. Line {line} was taken, by its order after the @@ line or among the hunks.", "")
	noteDrifted   = fault.Define(fault.Invalid, "patch.drifted", "In {path}, {hunk} has no context, and was moved by {lines} lines like the hunk before it.", "")
	noteInvalid   = fault.Define(fault.Invalid, "patch.invalid_bytes", "{path} is not valid {encoding}; the bytes outside the edit are kept.", encodingHint)
	noteProse     = fault.Define(fault.Invalid, "patch.prose", "Ignored text after a hunk, from line {line} of the patch: {text}.", "")
	noteMoreProse = fault.Define(fault.Invalid, "patch.more_prose", "Ignored text after further hunks too.", "")
	noteMore      = fault.Define(fault.Invalid, "patch.more_notes", "There are more notes of these kinds, not listed. Check the diff.", "")

	// What a loose match can ignore.
	trailingSpace = fault.Define(fault.Invalid, "patch.trailing_space", "trailing white space", "")
	anySpace      = fault.Define(fault.Invalid, "patch.any_space", "indentation and spacing", "")
)

func (p *planner) note(note *fault.Error) {
	const most = 50
	if len(p.notes) >= most {
		note = noteMore
	}
	if !slices.ContainsFunc(p.notes, func(known *fault.Error) bool { return known.Message == note.Message }) {
		p.notes = append(p.notes, note)
	}
}
