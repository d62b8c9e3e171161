package patch

import (
	"strings"

	"arenabridge/internal/change"
)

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
	for _, g := range change.Gaps(old, fresh) {
		text := strings.Join(fresh[g.NewFrom:g.NewTo], "")
		if !literal {
			text = withEndings(text, s.lines[g.OldFrom:g.OldTo], s.endingNear(g.OldFrom-1))
		}
		splices = append(splices, splice{s.starts[g.OldFrom], s.starts[g.OldTo], text})
	}
	return splices
}
