package patch

import (
	"cmp"
	"slices"
	"strings"

	"arenabridge/internal/platform/fault"
)

// A block replaces the lines from index from up to index to.
type block struct {
	from, to int
	lines    []string
	by       *placement
	literal  bool // the lines' own endings are meant
}

// applyHunks returns the splices that hunks make in d.
func (p *planner) applyHunks(d document, separator string, hunks []hunk) ([]splice, error) {
	// Git's diffs show a byte order mark as text, and a CR-only file as one line.
	start := d.bodyStart()
	for _, h := range hunks {
		if old := h.before(); len(old) > 0 && strings.HasPrefix(old[0], bom) && d.charset.IsUTF8() {
			start = 0
		}
		if slices.Contains(h.before(), d.text[start:]) {
			separator = "\n"
		}
	}
	s := newSheet(d, start, separator)
	// A few lines for the top of a long file are just a diff without context.
	if h := hunks[0]; len(hunks) == 1 && h.numbered && h.start == 0 && len(h.before()) == 0 && !isBlank(d.body()) &&
		len(h.lines) >= 3 && 2*len(h.lines) >= len(s.lines) {
		p.note(NoteForEmptyFile.With("path", s.path).With("lines", len(s.lines)))
	}
	placements, err := p.locate(s, hunks)
	if err != nil {
		return nil, err
	}
	return p.splices(s, placements)
}

// splices turns placed hunks into splices, which leave context lines alone.
func (p *planner) splices(s *sheet, placements []placement) ([]splice, error) {
	var blocks []block
	for i := range placements {
		h := &placements[i]
		changes := h.blocks(s)
		if h.likeness != exact {
			p.note(noteLoose.With("path", s.path).With("hunk", h.name).With("line", h.places[0]+1).Citing(likenesses[h.likeness].ignoring))
			if changed, err := h.mendIndentation(s, changes); err != nil {
				return nil, err
			} else if changed {
				p.note(noteReindented.With("path", s.path))
			}
		}
		blocks = append(blocks, changes...)
	}
	slices.SortStableFunc(blocks, func(a, b block) int { return cmp.Or(a.from-b.from, a.to-b.to) })

	var splices []splice
	for i, b := range blocks {
		if i > 0 && b.from < blocks[i-1].to {
			return nil, fault.Newf(fault.Invalid, "In %s, %s and %s both change line %d.", s.path, blocks[i-1].by.name, b.by.name, b.from+1).
				Hintf("Join them into one hunk.")
		}
		lines := b.ended(s)
		if last := len(lines) - 1; b.to == len(s.lines) && last >= 0 {
			if i == len(blocks)-1 && !b.endsInNewline(s) {
				if lines[last] = b.lines[last]; !unended(lines[last]) {
					lines[last] = chomp(lines[last])
				}
			}
			if b.from == b.to && s.unfinished() && (i == 0 || blocks[i-1].to < b.to) {
				lines[0] = s.endingNear(b.from) + lines[0]
			}
		}
		splices = append(splices, splice{s.starts[b.from], s.starts[b.to], strings.Join(lines, "")})
	}
	return splices, nil
}

// blocks returns the runs of changes in h.
func (h *placement) blocks(s *sheet) []block {
	at := h.places[0]
	// A hunk that has the file's endings right means its own too: it is git's.
	showsEndings := h.hasCR() || len(h.old) > 0 && strings.ContainsAny(h.old[0], "\r\n")
	literal := showsEndings && slices.Equal(h.old, s.lines[at:at+len(h.old)])
	var blocks []block
	inRun := false
	for _, line := range h.lines {
		if line.kind == kept {
			at, inRun = at+1, false
			continue
		}
		if !inRun {
			blocks, inRun = append(blocks, block{from: at, to: at, by: h, literal: literal}), true
		}
		b := &blocks[len(blocks)-1]
		if line.kind == removed {
			at++
			b.to = at
			continue
		}
		b.lines = append(b.lines, line.text)
	}
	return blocks
}

// ended returns b's lines, each with the ending that it should have in s.
func (b block) ended(s *sheet) []string {
	lines := inheritEndings(b.lines, s.lines[b.from:b.to], s.endingNear(b.from-1))
	for i, line := range b.lines {
		if b.literal && !unended(line) {
			lines[i] = line
		}
	}
	return lines
}

// unended reports whether "\ No newline at end of file" followed a hunk's line.
func unended(line string) bool { return !strings.HasSuffix(line, "\n") }

// unfinished reports whether the last line lacks an ending.
func (s *sheet) unfinished() bool {
	return len(s.lines) > 0 && !s.ends(s.text)
}

// endsInNewline decides the final newline of a file whose last lines b writes.
// It stays as it is, unless the hunk says otherwise.
func (b block) endsInNewline(s *sheet) bool {
	marked := func(side []string) bool { return len(side) > 0 && unended(side[len(side)-1]) }
	oldMarked, newMarked := marked(b.by.old), marked(b.by.after())
	if oldMarked != newMarked {
		return oldMarked
	}
	return !s.unfinished()
}
