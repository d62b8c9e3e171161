package git

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
)

const (
	// pageBytes leaves room for the notes within the 64 KiB of a reply.
	pageBytes = 58 << 10
	lineBytes = 2000
)

// An Answer is one page of what git said, with its secrets masked.
type Answer struct {
	Text      string
	Paths     []string // the files whose content was shown
	Truncated bool
}

// A report is the whole answer to a query, before it is paged.
type report struct {
	sections []section
	notes    []string
	cut      bool // git had more to say than we take
	// paged says that git has applied the query's offset, and that more may follow. It is for a log, whose lines are commits.
	paged bool
}

// A section is some whole lines. Masking them takes time, so it waits until they are on the page.
type section struct {
	path   string // the file whose content they are, if any
	lines  int
	masked func() string
}

// add appends whole lines that hold no file's content.
func (r *report) add(query Query, text string) {
	r.sections = append(r.sections, section{lines: strings.Count(text, "\n"), masked: func() string { return query.Hide("", text) }})
}

func (r *report) notef(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

func (r report) page(query Query) (Answer, error) {
	total, skip := 0, query.Offset
	for _, s := range r.sections {
		total += s.lines
	}
	if r.paged {
		skip = 0
	} else if skip > 0 && skip >= total {
		return Answer{}, fault.Newf(fault.Invalid, "offset is %d, and the answer has only %d lines.", skip, total).Hintf("Give a smaller one.")
	}
	answer, shown := r.fill(skip, cmp.Or(query.Limit, total))
	if answer.Truncated = skip+shown < total; answer.Truncated && r.paged {
		r.notef("For older commits, repeat with offset=%d.", query.Offset+shown)
	} else if answer.Truncated {
		r.notef("Shown: lines %d-%d of %d. For more, repeat with offset=%d.", skip+1, skip+shown, total, skip+shown)
	}
	if r.cut {
		answer.Truncated = true
		r.notef("Git's output passed %d MiB, and the rest was not read. Narrow it with path.", maxOutput>>20)
	}
	if !utf8.ValidString(answer.Text) {
		answer.Text = strings.ToValidUTF8(answer.Text, "\uFFFD")
		r.notef("Bytes that are not UTF-8 show as \\uFFFD. read_files takes an encoding.")
	}
	for _, note := range r.notes {
		answer.Text += "[" + query.Hide("", note) + "]\n"
	}
	answer.Text = strings.TrimSuffix(answer.Text, "\n")
	return answer, nil
}

// fill takes up to limit lines, after skipping some, as long as they fit a page.
func (r report) fill(skip, limit int) (answer Answer, shown int) {
	var text strings.Builder
	size := 0
	for _, s := range r.sections {
		if skip >= s.lines {
			skip -= s.lines
			continue
		}
		if shown == limit || size > pageBytes {
			break
		}
		for line := range strings.Lines(s.masked()) {
			if skip > 0 {
				skip--
				continue
			}
			line = charset.Clip(line, lineBytes, " [the line is cut]\n")
			if size += len(strings.ToValidUTF8(line, "\uFFFD")); shown == limit || size > pageBytes {
				break
			}
			text.WriteString(line)
			if shown++; s.path != "" && !slices.Contains(answer.Paths, s.path) {
				answer.Paths = append(answer.Paths, s.path)
			}
		}
	}
	answer.Text = text.String()
	return answer, shown
}
