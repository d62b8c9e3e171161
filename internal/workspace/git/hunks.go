package git

import (
	"context"
	"regexp"
	"strconv"
	"strings"
)

var (
	hunkStart = regexp.MustCompile(`^@@ -(\d+)\S* \+(\d+)\S* @@`)
	// keyLine matches what may be a line from the middle of a private key.
	keyLine = regexp.MustCompile(`^\W*[A-Za-z0-9+/=]{40,}(\\r)?(\\n)?\W*$`)
	// continued matches a line that may hold a value whose name is on the line above.
	continued = regexp.MustCompile(`^\s*["'\x60]\S+\s*$|^\s*(?:"?value"? ?[:=]|default +=|<string>)`)
	// tabular matches the names of files in which a row's secrets are known by the table's heading.
	tabular = regexp.MustCompile(`(?i)\.[ct]sv$`)
)

// maskHunks masks each side of a file's hunks as the text that it is, without
// the marks that would keep a secret from being recognised.
func (r *repository) maskHunks(ctx context.Context, file filePatch, from, to string, hide func(path, text string) string) string {
	lines := strings.SplitAfter(file.hunks, "\n")
	before, after := side{table: tabular.MatchString(from)}, side{table: tabular.MatchString(to)}
	for i, line := range lines[:len(lines)-1] {
		if start := hunkStart.FindStringSubmatch(line); start != nil {
			// Git follows this with the start of an earlier line, which may end in the middle of a secret.
			lines[i] = start[0] + "\n"
			before.next, _ = strconv.Atoi(start[1])
			after.next, _ = strconv.Atoi(start[2])
			continue
		}
		if line[0] == ' ' || line[0] == '-' {
			before.add(i, line[1:])
		}
		if line[0] == ' ' || line[0] == '+' {
			after.add(i, line[1:])
		}
	}
	before.mask(lines, func(text string) string { return hide(from, text) }, func() string { return r.content(ctx, file.oldID, from) })
	after.mask(lines, func(text string) string { return hide(to, text) }, func() string { return r.content(ctx, file.newID, to) })
	return strings.Join(lines, "")
}

// A side is the old or the new lines of a file's hunks.
type side struct {
	lines     []sideLine
	next      int  // the number of the next line
	table     bool // any of them may be a row
	needsFile bool // the lines alone may not give a secret away
}

type sideLine struct {
	index, number int // in the hunks, and in the file
	text          string
}

func (s *side) add(index int, text string) {
	afterGap := s.next > 1 && (len(s.lines) == 0 || s.lines[len(s.lines)-1].number != s.next-1)
	s.lines = append(s.lines, sideLine{index, s.next, text})
	s.next++
	s.needsFile = s.needsFile || len(text) >= 40 && keyLine.MatchString(text) ||
		strings.Contains(text, "-----END") || afterGap && (s.table || strings.HasPrefix(text, "|") || continued.MatchString(text))
}

// mask replaces the side's lines among those of the hunks. A secret may be
// known by an earlier line, which the hunks lack; then the whole file is masked.
func (s *side) mask(hunks []string, hide func(string) string, whole func() string) {
	var text strings.Builder
	if s.needsFile {
		text.WriteString(whole())
	} else {
		for _, line := range s.lines {
			text.WriteString(line.text)
		}
	}
	masked := strings.Split(hide(text.String()), "\n")
	for i, line := range s.lines {
		if s.needsFile {
			i = line.number - 1
		}
		shown := "[hidden]"
		if i >= 0 && i < len(masked) && text.Len() > 0 {
			shown = masked[i]
		}
		if strings.TrimSuffix(shown, "\r") != strings.TrimRight(line.text, "\r\n") {
			hunks[line.index] = hunks[line.index][:1] + shown + "\n"
		}
	}
}

// content returns a version of a file by its id. Git stores none for what is only on disk.
func (r *repository) content(ctx context.Context, id, rel string) string {
	if text, err := r.must(ctx, command{args: []string{"cat-file", "blob", id}}); err == nil {
		return text
	}
	file, _ := r.workspace.Load(rel) // without it, the lines are hidden
	return string(file.Data)
}
