package patch

import (
	"slices"
	"strings"

	"arenabridge/internal/change"
	"arenabridge/internal/platform/fault"
)

// A sheet is a document seen as lines.
type sheet struct {
	document
	lines     []string // with their endings
	starts    []int    // each line's offset in the text, and then the text's length
	separator string   // LF, or CR if a lone CR ends a line too
	usual     string   // the commonest ending
	indexes   [len(likenesses)]map[string][]int
}

// checkLines refuses to split a text of d's into more lines than there is memory for.
func (d document) checkLines(text string) error {
	if max(strings.Count(text, "\n"), strings.Count(text, "\r")) <= change.MaxLines {
		return nil
	}
	return fault.Newf(fault.TooLarge, "%s has, or would have, over %d lines, which is too many to match one by one.", d.path, change.MaxLines).
		Hintf("Change it with edit_files, and copy old_string exactly.")
}

// newSheet splits d's text from offset start on.
func newSheet(d document, start int, separator string) *sheet {
	s := &sheet{document: d, lines: splitLines(d.text[start:], separator), separator: separator}
	s.usual = usualEnding(d.text, separator)
	s.starts = make([]int, 0, len(s.lines)+1)
	for _, line := range s.lines {
		s.starts = append(s.starts, start)
		start += len(line)
	}
	s.starts = append(s.starts, start)
	return s
}

func separatorOf(text string) string {
	if !strings.Contains(text, "\n") && strings.Contains(text, "\r") {
		return "\r"
	}
	return "\n"
}

func usualEnding(text, separator string) string {
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		return "\r\n"
	}
	return separator
}

func splitLines(text, separator string) []string {
	lines := make([]string, 0, strings.Count(text, separator)+1)
	for line := range strings.Lines(text) {
		for separator == "\r" {
			at := strings.IndexByte(chomp(line), '\r')
			if at < 0 {
				break
			}
			lines, line = append(lines, line[:at+1]), line[at+1:]
		}
		lines = append(lines, line)
	}
	return lines
}

// ends reports whether text ends a line.
func (s *sheet) ends(text string) bool {
	return strings.HasSuffix(text, "\n") || strings.HasSuffix(text, s.separator)
}

// eitherWay calls edit with the separator of text's lines. Among LFs a lone CR
// is text, as it is to git and to a read, unless the edit fits only otherwise.
func eitherWay(text string, edit func(separator string) ([]splice, error)) ([]splice, error) {
	separator := separatorOf(text)
	splices, err := edit(separator)
	if err != nil && separator == "\n" && strings.Count(text, "\r") > strings.Count(text, "\r\n") {
		if splices, again := edit("\r"); again == nil {
			return splices, nil
		}
	}
	return splices, err
}

// chomp returns a line without its ending.
func chomp(line string) string { return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r") }

func endingOf(line string) string { return line[len(chomp(line)):] }

// endingNear returns the ending of line i, or else of the nearest line before.
func (s *sheet) endingNear(i int) string {
	for i = min(max(i, 0), len(s.lines)-1); i >= 0; i-- {
		if s.ends(s.lines[i]) {
			return endingOf(s.lines[i])
		}
	}
	return s.usual
}

// inheritEndings ends each of fresh like the line of old that it replaces: one
// with the same text, else the one in its position, else the last. Failing all
// of those it uses fallback.
func inheritEndings(fresh, old []string, fallback string) []string {
	old = slices.DeleteFunc(slices.Clone(old), func(line string) bool { return endingOf(line) == "" })
	byText := map[string][]string{}
	for _, line := range old {
		byText[chomp(line)] = append(byText[chomp(line)], endingOf(line))
	}
	ended := make([]string, len(fresh))
	for i, line := range fresh {
		text, ending := chomp(line), fallback
		if same := byText[text]; len(same) > 0 {
			ending, byText[text] = same[0], same[1:]
		} else if len(old) > 0 {
			ending = endingOf(old[min(i, len(old)-1)])
		}
		ended[i] = text + ending
	}
	return ended
}
