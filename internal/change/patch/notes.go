package patch

import (
	"slices"

	"arenabridge/internal/platform/fault"
)

// What a plan can note. The operator is shown the message; the hint is for the agent.
var (
	noteLoose      = fault.DefineNotice("patch.loose", "In {path}, {hunk} matched at line {line} only by ignoring {cause}.", "")
	noteReindented = fault.DefineNotice("patch.reindented", "Its new lines were indented like the lines that they replace in {path}.", "")
	noteRivals     = fault.DefineNotice("patch.rivals",
		"In {path}, {hunk} fits {count} places. Line {line} was taken, by its order after the @@ line or among the hunks.", "")
	noteDrifted   = fault.DefineNotice("patch.drifted", "In {path}, {hunk} has no context, and was moved by {lines} lines like the hunk before it.", "")
	noteInvalid   = fault.DefineNotice("patch.invalid_bytes", "{path} is not valid {encoding}; the bytes outside the edit are kept.", encodingHint)
	noteProse     = fault.DefineNotice("patch.prose", "Ignored text after a hunk, from line {line} of the patch: {text}.", "")
	noteMoreProse = fault.DefineNotice("patch.more_prose", "Ignored text after further hunks too.", "")
	noteMore      = fault.DefineNotice("patch.more_notes", "There are more notes of these kinds, not listed. Check the diff.", "")

	// What a loose match can ignore.
	trailingSpace = fault.DefineNotice("patch.trailing_space", "trailing white space", "")
	anySpace      = fault.DefineNotice("patch.any_space", "indentation and spacing", "")
)

// NoteForEmptyFile is the note on a hunk whose author seems to have taken a full file for an empty one.
var NoteForEmptyFile = fault.DefineNotice("patch.for_empty_file",
	"The hunk for {path} is written for an empty file, but the file has {lines} lines, which would stay below the new ones.",
	"To replace the file, use write_file. To add to its top, give the hunk a line of context.")

func (p *planner) note(note *fault.Notice) {
	const most = 50
	if len(p.notes) >= most {
		note = noteMore
	}
	if !slices.ContainsFunc(p.notes, func(known *fault.Notice) bool { return known.Message == note.Message }) {
		p.notes = append(p.notes, note)
	}
}
