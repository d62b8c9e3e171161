package patch

import (
	"regexp"
	"strings"

	"arenabridge/internal/platform/fault"
)

// The markers of the "*** Begin Patch" format, as [marker] names them.
const (
	beginPatch = "begin patch"
	endPatch   = "end patch"
	addFile    = "add file"
	updateFile = "update file"
	deleteFile = "delete file"
	moveTo     = "move to"
	endOfFile  = "end of file"
)

var markerPattern = regexp.MustCompile(
	`(?i)^\*\*\* *(?:(begin patch|end patch|end of file)[ *"']*|(add file|update file|delete file|move to) *:(.*))$`)

// marker returns the name and path of a marker line, or "" for any other line.
func marker(line string) (name, path string) {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "***") {
		return "", ""
	}
	parts := markerPattern.FindStringSubmatch(line)
	if parts == nil {
		return "", ""
	}
	return strings.ToLower(parts[1] + parts[2]), strings.TrimSpace(parts[3])
}

// parseEnvelope reads one or more "*** Begin Patch" envelopes.
func parseEnvelope(in *scanner) ([]step, error) {
	var steps []step
	open := false
	for !in.done() {
		switch name, _ := marker(in.peek(0)); {
		case name == beginPatch || name == endPatch:
			open = name == beginPatch
			in.next()
		case name == addFile || name == updateFile || name == deleteFile:
			section, err := readSection(in)
			if err != nil {
				return nil, err
			}
			steps, open = append(steps, section), true
		case open && !isBlank(in.peek(0)) && !in.atCloser():
			return nil, in.errorf("is not *** Add File, *** Update File or *** Delete File")
		default:
			if err := in.skipProse(); err != nil {
				return nil, err
			}
		}
	}
	if open {
		return nil, fault.Newf(fault.Invalid, "The patch has no *** End Patch, so it may have been cut short.").
			Hintf("Send it whole, ending with that line.")
	}
	return steps, nil
}

// readSection reads a file's marker and all that belongs to it.
func readSection(in *scanner) (step, error) {
	name, path := marker(in.peek(0))
	if path == "" {
		return step{}, in.errorf("names no file")
	}
	header := *in
	section := step{path: path}
	in.next()
	if next, target := marker(in.peek(0)); next == moveTo && name == updateFile && target != "" {
		section.verb, section.target = move, target
		in.next()
	}
	hunks, err := readChunks(in, indentOf(header.peek(0)) == " ")
	if err != nil {
		return step{}, err
	}
	switch name {
	case addFile:
		content, ok := contentOf(hunks)
		if !ok {
			return step{}, header.errorf("adds a file, so each line after it must begin with +")
		}
		return step{verb: add, path: path, content: content}, nil
	case deleteFile:
		section.verb = remove
	}
	if section.verb == update && len(hunks) == 0 {
		return step{}, header.errorf("is followed by no change")
	}
	section.hunks = hunks
	return section, nil
}

// readChunks reads hunks up to the next marker. padded says that this patch
// puts a space before its markers.
func readChunks(in *scanner, padded bool) ([]hunk, error) {
	var hunks []hunk
	var current hunk
	finish := func() {
		if current.trimGap(); len(current.lines) > 0 {
			hunks = append(hunks, current)
			current = hunk{}
		}
	}
	for ; !in.done(); in.next() {
		line := in.peek(0)
		name, _ := marker(line)
		if name != "" && !padded && quotesMarker(in) {
			name = ""
		}
		switch {
		case name == endOfFile:
			current.atEnd = true
			finish()
		case name != "":
			finish()
			return hunks, nil
		case strings.HasPrefix(line, "*** "):
			return nil, in.errorf("is not a marker of this format")
		case strings.HasPrefix(line, "@@"):
			finish()
			current.readHeader(line)
		case len(hunks)+len(current.lines) == 0 && atFileHeader(in) && strings.HasPrefix(in.peek(2), "@@"):
			in.next() // a unified diff's header, repeating the marker
		default:
			current.readLine(line)
		}
	}
	finish()
	return hunks, nil
}

// quotesMarker reports whether the next line, which reads as a marker, is
// rather a context line of a file that speaks of this format.
func quotesMarker(in *scanner) bool {
	if indentOf(in.peek(0)) != " " {
		return false
	}
	next := in.peek(1)
	goesOn := isChange(next) || strings.HasPrefix(next, " ")
	switch name, _ := marker(in.peek(0)); name {
	case endPatch:
		return goesOn || strings.HasPrefix(next, "***") || strings.HasPrefix(next, "@@")
	case beginPatch:
		return true
	case updateFile:
		return goesOn
	}
	return false
}
