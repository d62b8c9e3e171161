package mask

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

const maxHeading = 512 // the longest first row of a table

var (
	// A table of credentials says whose they are. One that only describes a field called password doesn't.
	ownerTitle = regexp.MustCompile(`(?i)^((login_)?user[ _]?(name|id)?|login|e-?mail|account|name|id|url|host|site|server|service|[账帐][号户]|用户名?|姓名|邮箱)$`)
	tableRule  = regexp.MustCompile(`^[-+|: ]*--[-+|: ]*\r?\n?$`)
)

// followHeading finds the secrets in the columns of a table, if the name that ends at an
// offset is in its heading. The table may be CSV, Markdown or a database client's.
func (s *scanning) followHeading(nameEnd int) {
	after := bytes.TrimLeft(s.text[nameEnd:min(nameEnd+maxName, len(s.text))], `"* `)
	if nameEnd < max(s.tableEnd, s.lineEnd) || len(after) == 0 || strings.IndexByte(",;\t|\r\n", after[0]) < 0 {
		return
	}
	from := max(nameEnd-maxHeading, 0)
	start := from + bytes.LastIndexByte(s.text[from:nameEnd], '\n') + 1
	heading, _, whole := bytes.Cut(s.text[start:min(start+maxHeading, len(s.text))], []byte("\n"))
	at := bytes.IndexAny(heading, ",;\t|")
	if at < 0 || !whole && start+len(heading) < len(s.text) || heading[at] != '|' && is(heading[0], space) { // the last is code
		return
	}
	s.lineEnd = start + len(heading)
	columns := columnsOf(heading, heading[at])
	if columns == nil || !whole {
		s.followRow(start, heading, heading[at])
		return
	}
	s.tableEnd = start + len(heading) + 1
	for row := range bytes.Lines(s.text[s.tableEnd:]) {
		cells := cellsOf(row, heading[at])
		if len(cells) == 1 && !tableRule.Match(row) {
			return
		}
		for i, cell := range cells[:min(len(cells), len(columns))] {
			if columns[i] != nothing && credible(string(row[cell.Start:cell.End]), columns[i], true) {
				s.found = append(s.found, Span{Start: s.tableEnd + cell.Start, End: s.tableEnd + cell.End})
			}
		}
		s.tableEnd += len(row)
	}
}

// followRow finds a password in a row that begins with its title, as in a table of settings. The row begins at start.
func (s *scanning) followRow(start int, row []byte, delimiter byte) {
	cells := slices.DeleteFunc(cellsOf(row, delimiter), func(cell Span) bool { // a sheet's rows begin with their numbers
		return len(bytes.Trim(row[cell.Start:cell.End], "0123456789")) == 0
	})
	if len(cells) < 2 || len(cells) > 2 && delimiter != '|' { // a longer one may be a list of names
		return
	}
	title, value := strings.Trim(string(row[cells[0].Start:cells[0].End]), "*"), cells[1]
	if meaningOfTitle(title) == password && !strings.ContainsAny(title, "=:{(") && looksChosen(string(row[value.Start:value.End])) {
		s.found = append(s.found, Span{Start: start + value.Start, End: start + value.End})
	}
}

func meaningOfTitle(title string) meaning {
	return max(meaningOf(title), chineseNames[chineseName([]byte(title))])
}

// columnsOf returns what each title of a heading says of its column, or nil if the line heads no credentials.
func columnsOf(heading []byte, delimiter byte) (columns []meaning) {
	owned := false
	for _, cell := range cellsOf(heading, delimiter) {
		name := strings.Trim(string(heading[cell.Start:cell.End]), "\ufeff\"*")
		if strings.ContainsAny(name, "=:{") {
			return nil
		}
		owned = owned || ownerTitle.MatchString(name)
		columns = append(columns, meaningOfTitle(name))
	}
	if !owned || slices.Max(columns) == nothing {
		return nil
	}
	return columns
}

// cellsOf returns the places of a row's cells, without the spaces and quotes round them.
func cellsOf(row []byte, delimiter byte) (cells []Span) {
	start, quoted := 0, false
	for i := range len(row) + 1 {
		if i < len(row) && (row[i] != delimiter || quoted || delimiter == '|' && i > 0 && row[i-1] == '\\') {
			quoted = quoted != (row[i] == '"' && delimiter != '|' && row[start] == '"')
			continue
		}
		const around = " \r\n\"`"
		cell := bytes.TrimLeft(row[start:i], around)
		cells = append(cells, Span{Start: i - len(cell), End: i - len(cell) + len(bytes.TrimRight(cell, around))})
		start = i + 1
	}
	return cells
}
