package patch

import (
	"path"
	"slices"
	"strings"

	"arenabridge/internal/platform/fault"
)

// indentedLanguages are the extensions of files in which indentation decides a line's block.
var indentedLanguages = []string{".py", ".pyi", ".pyw", ".pyx", ".yaml", ".yml", ".gd", ".nim", ".coffee", ".sass", ".pug", ".star", ".bzl"}

// mendIndentation fits the added lines of a loose match to the file, and reports whether it changed any.
func (h *placement) mendIndentation(s *sheet, blocks []block) (changed bool, err error) {
	if !goesByIndentation(s.path) {
		return h.reindent(s, blocks), nil
	}
	changed, sure := h.keepInBlock(s, blocks)
	if !sure {
		return false, unclearBlock(s.path, h.name, h.places[0]+1)
	}
	return changed, nil
}

func goesByIndentation(name string) bool {
	return slices.Contains(indentedLanguages, strings.ToLower(path.Ext(name)))
}

func unclearBlock(name, hunk string, line int) error {
	return fault.Newf(fault.Invalid, "In %s, %s matches at line %d only with other indentation, so it is not clear which block its new lines belong to.",
		name, hunk, line).Hintf("Copy the lines with the indentation that the file has, and indent the new ones to fit.")
}

// leavesBlock reports whether an edit of one line, found after the text before,
// left out some of its indentation and puts the next line further out. As part
// of the line it matches exactly, but it is as loose as any.
func leavesBlock(before string, edit Edit) bool {
	omitted := before[len(strings.TrimRight(before, " \t")):]
	before = strings.TrimSuffix(before, omitted)
	if omitted == "" || before != "" && !strings.HasSuffix(before, "\n") || strings.Contains(strings.TrimSuffix(edit.Old, "\n"), "\n") {
		return false
	}
	_, rest, _ := strings.Cut(edit.New, "\n")
	next, _, _ := strings.Cut(rest, "\n")
	return !isBlank(edit.Old) && !isBlank(next) && len(indentOf(next)) < len(omitted)+len(indentOf(edit.Old))
}

// keepInBlock gives each added line the indentation that the file has where the
// hunk wrote the same. A line that is deeper than an added one above it keeps
// its distance from that. For any other line the file gives no answer.
func (h *placement) keepInBlock(s *sheet, blocks []block) (changed, sure bool) {
	actual := map[string]string{} // by the indentation as written
	shifted, consistent := false, true
	for i, line := range h.old {
		if isBlank(line) {
			continue
		}
		written, meant := indentOf(line), indentOf(s.lines[h.places[0]+i])
		if known, ok := actual[written]; ok && known != meant {
			consistent = false
		}
		actual[written], shifted = meant, shifted || written != meant
	}
	if !shifted {
		return false, true
	}
	for _, b := range blocks {
		parent, hasParent := "", false // the last added line's indentation that the file knows
		for i, line := range b.lines {
			if isBlank(line) {
				continue
			}
			written := indentOf(line)
			meant, known := actual[written]
			if known {
				parent, hasParent = written, true
			} else if deeper, ok := strings.CutPrefix(written, parent); ok && hasParent {
				meant = actual[parent] + deeper
				known = !strings.Contains(meant, " ") || !strings.Contains(meant, "\t")
			}
			if !known || !consistent {
				return false, false
			}
			b.lines[i], changed = meant+line[len(written):], changed || meant != written
		}
	}
	return changed, true
}
