package patch

import "strings"

// rewriteText returns the splices that make content the whole of d. Lines that
// stay keep their bytes, and new ones end as their neighbours do, unless
// content spells out endings of its own.
func rewriteText(d document, content string) []splice {
	if d.text == "" {
		return []splice{{text: content}}
	}
	s := newSheet(d, d.bodyStart(), separatorOf(d.text))
	if d.bodyStart() > 0 {
		content = strings.TrimPrefix(content, bom)
	}
	literal := strings.Contains(content, "\r\n") || separatorOf(content) == "\r"
	old := s.lines
	if !literal {
		old = splitLines(flatten(d.text[d.bodyStart():], s.separator).text, "\n")
	}
	fresh := splitLines(content, "\n")

	var splices []splice
	for _, g := range gapsBetween(old, fresh) {
		text := strings.Join(fresh[g.newFrom:g.newTo], "")
		if !literal {
			text = withEndings(text, s.lines[g.oldFrom:g.oldTo], s.endingNear(g.oldFrom-1))
		}
		splices = append(splices, splice{s.starts[g.oldFrom], s.starts[g.oldTo], text})
	}
	return splices
}
