package patch

import (
	"slices"
	"strings"
)

// parseUnified reads a unified diff, git's or plain. A hunk ends where its
// lines end: the counts, which models get wrong, only settle doubtful lines.
func parseUnified(in *scanner) ([]step, error) {
	var sections []*section
	for !in.done() {
		line := in.peek(0)
		switch {
		case strings.HasPrefix(line, gitHeader) || atFileHeader(in):
			sections = append(sections, readFileHeader(in))
			if isChange(in.peek(0)) && !atFileHeader(in) && in.peek(0) != signature || strings.HasPrefix(in.peek(0), " ") {
				if err := sections[len(sections)-1].readHunk(in); err != nil { // one with no "@@"
					return nil, err
				}
			}
		case strings.HasPrefix(line, "@@"):
			if len(sections) == 0 {
				return nil, in.errorf("begins a hunk before any file is named")
			}
			if err := sections[len(sections)-1].readHunk(in); err != nil {
				return nil, err
			}
		case isBinaryNotice(line):
			return nil, in.errorf("changes a binary file").Hintf(binaryHint)
		default:
			if err := in.skipProse(); err != nil {
				return nil, err
			}
		}
	}
	steps := make([]step, len(sections))
	for i, section := range sections {
		var err error
		if steps[i], err = section.step(); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

func atFileHeader(in *scanner) bool {
	return strings.HasPrefix(in.peek(0), "--- ") && strings.HasPrefix(in.peek(1), "+++ ")
}

func (s *section) readHunk(in *scanner) error {
	var h hunk
	for strings.HasPrefix(in.peek(0), "@@") {
		h.readHeader(in.next())
	}
	oldLeft, newLeft := h.oldCount, h.newCount
	for !in.done() && !s.endsHunk(in, h.numbered, oldLeft, newLeft) {
		if h.numbered && oldLeft == 0 && newLeft == 0 && in.peek(0) == "" && isProse(in.peek(1)) {
			in.ignore(in.at + 1) // and with it any list that follows
			break
		}
		line := in.next()
		h.readLine(line)
		if !strings.HasPrefix(line, "+") && !strings.HasPrefix(line, `\ `) {
			oldLeft--
		}
		if !strings.HasPrefix(line, "-") && !strings.HasPrefix(line, `\ `) {
			newLeft--
		}
	}

	// Unsigned text after the last change is prose, unless the counts claim it.
	end := len(h.lines)
	for i := end - 1; i >= 0 && h.lines[i].kind == kept; i-- {
		if h.lines[i].bare {
			end = i
		}
	}
	if counted := h.numbered && oldLeft == 0 && newLeft == 0; !counted {
		if err := h.dropProse(in, end); err != nil {
			return err
		}
	}
	if len(h.lines) > 0 {
		s.hunks = append(s.hunks, h)
	}
	return nil
}

// dropProse removes the unsigned text that trails the hunk from line end on.
func (h *hunk) dropProse(in *scanner, end int) error {
	tail := h.lines[end:]
	first := slices.IndexFunc(tail, func(line hunkLine) bool { return line.bare && !isBlank(line.text) })
	if first < 0 {
		h.trimGap()
		return nil
	}
	h.lines = h.lines[:end+first]
	h.trimGap()
	prose := scanner{lines: in.lines, at: in.at - len(tail) + first}
	for rest := prose; rest.at < in.at; rest.next() {
		if rest.atDirective() {
			return rest.stray()
		}
	}
	oldMissing, newMissing := h.oldCount-len(h.before()), h.newCount-len(h.after())
	switch {
	case fencePattern.MatchString(tail[first].text):
	case first == 0 && h.numbered && newMissing > max(oldMissing, 0):
		return prose.errorf("seems to be an added line without its +")
	default:
		in.ignore(prose.at)
	}
	return nil
}

// endsHunk reports whether the next line is past the hunk, of whose counts
// oldLeft and newLeft remain.
func (s *section) endsHunk(in *scanner, numbered bool, oldLeft, newLeft int) bool {
	line := in.peek(0)
	spent := numbered && oldLeft == 0 && newLeft == 0
	switch {
	case atFileHeader(in):
		// Or else "-- x" is removed and "++ y" added.
		claimed := oldLeft > 0 && newLeft > 0
		from, to := headerName(line), headerName(in.peek(1))
		hunkNext := strings.HasPrefix(in.peek(2), "@@")
		return from == devNull || to == devNull || hasGitPrefixes(from, to) ||
			hunkNext && (!claimed || from == to && !s.git)
	case strings.HasPrefix(line, "+++ b/"): // a header that has lost its first line
		return newLeft <= 0 && strings.HasPrefix(in.peek(1), "@@")
	case line == signature:
		return spent && !isChange(in.peek(1)) && !strings.HasPrefix(in.peek(1), " ") && !isBlank(in.peek(1))
	case strings.HasPrefix(line, "Index: "):
		return strings.HasPrefix(in.peek(1), "====")
	case strings.HasPrefix(line, "diff "):
		return strings.HasPrefix(line, gitHeader) || strings.HasPrefix(in.peek(1), "--- ")
	case strings.HasPrefix(line, "***"):
		name, _ := marker(line)
		return name != ""
	}
	return strings.HasPrefix(line, "@@") || isBinaryNotice(line) || in.atCloser()
}
