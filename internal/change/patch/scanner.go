package patch

import (
	"fmt"
	"slices"
	"strings"

	"arenabridge/internal/platform/fault"
)

// A scanner hands a patch's lines to a parser, free of what the journey added:
// a byte order mark, CRLF endings, indentation and introductory prose.
type scanner struct {
	lines  []string // without LF; a CR that remains belongs to the patched file
	at     int
	closer string // the line that ends the fence or here-document round the patch
	notes  []*fault.Notice
}

func newScanner(text string) (*scanner, error) {
	text = strings.TrimSuffix(strings.TrimPrefix(text, bom), "\n")
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	in := &scanner{lines: strings.Split(text, "\n")}
	for !in.done() && !in.atStart() {
		if err := in.skipProse(); err != nil {
			return nil, err
		}
	}
	if in.done() {
		return in, nil
	}

	// A header holds nothing of the file, so its CR and indent are the journey's.
	crlf, indent := strings.HasSuffix(in.peek(0), "\r"), in.commonIndent()
	for i, line := range in.lines {
		if crlf {
			line = strings.TrimSuffix(line, "\r")
		}
		in.lines[i] = strings.TrimPrefix(line, indent)
	}
	in.lines[in.at] = strings.TrimSpace(in.peek(0))
	return in, nil
}

// commonIndent returns the indent of a patch that is indented as a whole, but
// perhaps for its first line.
func (in *scanner) commonIndent() string {
	flush := func(line string) bool {
		return isChange(line) && !strings.HasPrefix(line, "--") && !signedProsePattern.MatchString(line) || strings.HasPrefix(line, "@@")
	}
	if slices.ContainsFunc(in.lines[in.at:], flush) {
		return ""
	}
	if name, _ := marker(in.peek(0)); name == "" || name == beginPatch {
		return indentOf(in.peek(1))
	}
	return indentOf(in.peek(0))
}

// atStart reports whether a patch of either format begins here.
func (in *scanner) atStart() bool {
	name, _ := marker(in.peek(0))
	return slices.Contains([]string{beginPatch, addFile, updateFile, deleteFile}, name) || isDiffStart(in.peek(0), in.peek(1))
}

func isDiffStart(line, next string) bool {
	line, next = strings.TrimSpace(line), strings.TrimSpace(next)
	return strings.HasPrefix(line, gitHeader) || isBinaryNotice(line) || strings.HasPrefix(line, "@@ -") ||
		strings.HasPrefix(line, "--- ") && strings.HasPrefix(next, "+++ ")
}

func isBinaryNotice(line string) bool {
	return strings.HasPrefix(line, "Binary files ") && strings.HasSuffix(line, " differ")
}

// atCloser reports whether the wrapper ends here. The same text directly
// before a change is a line of the file that lost its leading space.
func (in *scanner) atCloser() bool {
	return in.closer != "" && strings.TrimRight(in.peek(0), " \t\r") == in.closer &&
		(!isChange(in.peek(1)) || strings.HasPrefix(in.peek(2), "+++ "))
}

func (in *scanner) done() bool { return in.at >= len(in.lines) }

// peek returns the line that is ahead lines on, or "" past the end.
func (in *scanner) peek(ahead int) string {
	if in.at+ahead >= len(in.lines) {
		return ""
	}
	return in.lines[in.at+ahead]
}

func (in *scanner) next() string {
	line := in.peek(0)
	in.at++
	return line
}

// errorf refuses the patch because of the line that comes next.
func (in *scanner) errorf(format string, args ...any) *fault.Error {
	return fault.Newf(fault.Invalid, "Line %d of the patch (%q) %s.",
		in.at+1, clip(in.peek(0)), fmt.Sprintf(format, args...)).Hintf(formatHint)
}

// ignore reports that the text from line index at on was taken for prose.
func (in *scanner) ignore(at int) {
	const most = 10
	switch {
	case len(in.notes) < most:
		in.notes = append(in.notes, noteProse.With("line", at+1).With("text", fmt.Sprintf("%q", clip(in.lines[at]))))
	case len(in.notes) == most:
		in.notes = append(in.notes, noteMoreProse)
	}
}

func isChange(line string) bool { return strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") }

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
