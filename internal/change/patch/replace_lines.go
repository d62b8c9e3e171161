package patch

import (
	"strings"

	"arenabridge/internal/platform/charset"
)

// A LineEdit puts Lines, which have no endings, in the place of a file's lines from index From up to To.
type LineEdit struct {
	From, To int
	Lines    []string
}

// ReplaceLines returns a text file's bytes after edits, which are in order and
// apart. The file keeps its encoding, its line endings and every other byte.
func ReplaceLines(path string, data []byte, encoding string, edits []LineEdit) ([]byte, error) {
	named, err := charset.Named(encoding)
	if err != nil {
		return nil, err
	}
	d := decode(path, data, named)
	s := newSheet(d, d.bodyStart(), separatorOf(d.text))
	var splices []splice
	for _, e := range edits {
		from, to := min(e.From, len(s.lines)), min(e.To, len(s.lines))
		lines := inheritEndings(e.Lines, s.lines[from:to], s.endingNear(from-1))
		if last := len(lines) - 1; to == len(s.lines) && s.unfinished() && last >= 0 {
			if lines[last] = chomp(lines[last]); from == to {
				lines[0] = s.endingNear(from) + lines[0]
			}
		}
		splices = append(splices, splice{s.starts[from], s.starts[to], strings.Join(lines, "")})
	}
	return d.apply(splices)
}
