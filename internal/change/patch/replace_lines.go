package patch

import (
	"strings"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
)

var errSpelledOut = fault.Define(fault.Invalid, "patch.spelled_out",
	"Line {line} of {path} holds bytes that the diff can only spell out, so editing it here would damage them.",
	"Leave that line as it is and change it in your editor afterwards, or have the agent name the file's encoding.")

// A LineEdit puts Lines in the place of a file's lines from index From on, which a person saw as Shown. None has an ending.
type LineEdit struct {
	From         int
	Shown, Lines []string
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
		from, to := min(e.From, len(s.lines)), min(e.From+len(e.Shown), len(s.lines))
		for i, line := range s.lines[from:to] {
			if len(e.Lines) > 0 && strings.TrimRight(line, "\r\n") != e.Shown[i] {
				return nil, errSpelledOut.With("path", path).With("line", from+i+1)
			}
		}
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
