// Package patch turns the edits that models write into exact bytes. It does no
// I/O.
//
// Unified diffs, the "*** Begin Patch" format, replacements and whole files
// all become a [Patch]: a list of steps. [Patch.Plan] plays the steps on files
// held in memory, and gives the bytes to write and the diff to show.
//
// Two rules shape the package. It is lenient about a patch's form and strict
// about its place: wrong counts and wrappers are forgiven, but an edit that
// fits two places is refused. And a file is never re-encoded as a whole: every
// edit becomes splices of its decoded text, and the bytes between the splices
// are copied.
package patch

import (
	"unicode/utf8"

	"arenabridge/internal/platform/fault"
)

// The limits of one patch.
const (
	MaxFiles    = 200
	MaxFileSize = 16 << 20
)

// A Patch is a parsed request to change files. It is immutable, so it can be
// planned again when the files have changed.
type Patch struct {
	steps []step
	notes []*fault.Notice
	mask  Mask
}

type verb int

const (
	update  verb = iota // edit a file where it is
	add                 // make a file that the author believes to be new
	rewrite             // give a file its whole content, new or not
	remove
	move
	duplicate
)

// A step is one thing done to one file.
type step struct {
	verb      verb
	path      string
	fallbacks []string // other readings of a diff's header, tried if path is missing
	target    string   // of a move or duplicate

	hunks      []hunk
	edit       *Edit
	content    string // of an add or rewrite
	exact      bool   // content is the very bytes, not text
	executable *bool  // nil leaves the mode alone
}

// An Edit replaces Old, which must occur once unless All is set, with New. An
// empty Old fills a file that is missing or empty.
type Edit struct {
	Path, Old, New string
	All            bool
}

const formatHint = "Send a unified diff (--- a/PATH, +++ b/PATH, @@, then lines that begin with a space, - or +), " +
	"or *** Begin Patch, *** Update File: PATH, @@, such lines, *** End Patch."

// Parse reads a unified diff or a "*** Begin Patch" envelope.
func Parse(text string) (Patch, error) {
	if !utf8.ValidString(text) {
		return Patch{}, notUTF8("The patch")
	}
	in, err := newScanner(text)
	if err != nil {
		return Patch{}, err
	}
	parse := parseUnified
	if name, _ := marker(in.peek(0)); name == beginPatch && isDiffStart(in.peek(1), in.peek(2)) {
		in.next() // a unified diff in the other format's envelope
	} else if name != "" {
		parse = parseEnvelope
	}
	steps, err := parse(in)
	if err != nil {
		return Patch{}, err
	}
	if len(steps) == 0 {
		return Patch{}, fault.Newf(fault.Invalid, "The patch names no file.").Hintf(formatHint)
	}
	return Patch{steps: steps, notes: in.notes}, nil
}

func notUTF8(what string) error {
	return fault.Newf(fault.Invalid, "%s is not valid UTF-8.", what).
		Hintf("Send it as UTF-8, and name the file's own encoding in `encoding`.")
}

// FromEdits makes a patch of replacements. Each sees the result of the last.
func FromEdits(edits []Edit) (Patch, error) {
	if len(edits) == 0 {
		return Patch{}, fault.Newf(fault.Invalid, "There are no edits.").
			Hintf("Give at least one, with path, old_string and new_string.")
	}
	steps := make([]step, len(edits))
	for i, edit := range edits {
		if edit.Path == "" {
			return Patch{}, fault.Newf(fault.Invalid, "Edit %d has no path.", i+1).Hintf("Name the file in every edit.")
		}
		steps[i] = step{verb: update, path: edit.Path, edit: &edit}
	}
	return Patch{steps: steps}, nil
}

// FromContent makes a patch that gives a file its whole content. A file that
// exists keeps its encoding, byte order mark and line endings.
func FromContent(path, content string) Patch {
	return Patch{steps: []step{{verb: rewrite, path: path, content: content}}}
}

// FromBytes makes a patch that gives a file exactly these bytes.
func FromBytes(path string, data []byte) Patch {
	return Patch{steps: []step{{verb: rewrite, path: path, content: string(data), exact: true}}}
}

// A Content is the whole of one file.
type Content struct {
	Path       string
	Data       []byte
	Executable bool
}

// FromContents is [FromBytes] for several files, each with its mode.
func FromContents(files []Content) Patch {
	steps := make([]step, len(files))
	for i, file := range files {
		steps[i] = step{verb: rewrite, path: file.Path, content: string(file.Data), exact: true, executable: &file.Executable}
	}
	return Patch{steps: steps}
}
