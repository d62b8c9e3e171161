package mask

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

var (
	// insertHead matches from the bracket before an SQL statement's columns up to its first row. Its group is the columns.
	insertHead = regexp.MustCompile(`^\(([\w\s,"\x60\[\]]+)\)\s*(?i:values?)\s*\(`)
	// insertValue matches one value of a row, and the sign after it. Its groups are the text in its quotes, and that sign.
	insertValue = regexp.MustCompile(`^\s*(?:N?'((?:[^'\\]|''|\\.)*)'|(?:[^'(),]|\([^()]*\))*)\s*([,)])`)
	// spliced matches a value that code puts into a statement, as in '".$password."'.
	spliced = regexp.MustCompile(`^".*"$|^\$\w+(?:\[|->)`)
	nextRow = regexp.MustCompile(`^\s*,\s*\(`)
)

// followInsert finds the secrets in the rows of an SQL INSERT, if the name that ends at an offset is one of its columns.
func (s *scanning) followInsert(nameEnd int) {
	_, after, _ := bytes.Cut(s.text[nameEnd:min(nameEnd+maxHeading, len(s.text))], []byte(")"))
	if nameEnd < s.tableEnd || !hasPrefixFold(bytes.TrimSpace(after), "value") {
		return
	}
	from := max(nameEnd-maxHeading, 0)
	bracket := bytes.LastIndexByte(s.text[from:nameEnd], '(')
	if bracket < 0 {
		return
	}
	at := from + bracket
	head := insertHead.FindSubmatch(s.text[at:min(nameEnd+maxHeading, len(s.text))])
	if head == nil {
		return
	}
	var columns []meaning
	for name := range strings.SplitSeq(string(head[1]), ",") {
		columns = append(columns, meaningOf(name))
	}
	if slices.Max(columns) == nothing {
		return
	}
	at += len(head[0])
	for column := 0; column < len(columns); column++ {
		place := insertValue.FindSubmatchIndex(s.text[at:min(at+maxValue, len(s.text))])
		if place == nil {
			break
		}
		if value := (Span{Start: at + place[2], End: at + place[3]}); place[2] >= 0 && columns[column] != nothing &&
			credible(string(s.text[value.Start:value.End]), columns[column], true) && !spliced.Match(s.text[value.Start:value.End]) {
			s.found = append(s.found, value)
		}
		if at += place[1]; s.text[at-1] == ')' {
			next := nextRow.Find(s.text[at:min(at+maxName, len(s.text))])
			if next == nil {
				break
			}
			at, column = at+len(next), -1
		}
	}
	s.tableEnd = at
}
