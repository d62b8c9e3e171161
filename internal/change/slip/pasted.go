package slip

import (
	"path"
	"regexp"
	"strconv"
	"strings"

	"arenabridge/internal/platform/fault"
)

var (
	noticeHeader = fault.DefineNotice("slip.read_header",
		"{path}:{line} is the heading that a read puts above a file, not part of the file.", "Leave that line out.")
	noticeCut = fault.DefineNotice("slip.cut_note",
		"{path}:{line} is the note that ends a shortened answer, so the rest of the file may be missing.", "Read the rest, and leave that line out.")
	noticeNumbers = fault.DefineNotice("slip.line_numbers",
		"From {path}:{line} on, lines begin with line numbers, as a listing shows them.", "Send the lines without their numbers.")
	noticeMarker = fault.DefineNotice("slip.marker",
		"{path}:{line} is a marker of a merge conflict or of an edit format.", "Send only the text that the file should hold.")
	noticeFence = fault.DefineNotice("slip.fence",
		"{path}:{line} is a Markdown fence round the file's content.", "Send the content without the fence.")
)

var (
	readHeader = regexp.MustCompile(`^==> (.+?)( \((?:lines \d+-\d+|empty)[^)]*\)|: not read)? <==$`)
	cutNote    = regexp.MustCompile(`(?i)^\[(?:Cut(?: inside a line)?; the file has \d+ bytes\..*|The reply is full\..*|(?:The diff|It) goes on: .*|` +
		`This file is not valid .*|[^\]]*\bcut here\b[^\]]*|… .*bytes omitted …)\]$`)
	marker = regexp.MustCompile(`^(?:<{7}|>{7}|\|{7})(?: |$)|^\s*(?:[<-]{3,9} ?(?:SEARCH|ORIGINAL)|[>+]{3,9} ?(?:REPLACE|UPDATED))\s*$` +
		`|^\s*</?(?:old_str|new_str|old_string|new_string)>\s*$`)
	diffMarker = regexp.MustCompile(`^\*\*\* (?:Begin Patch|End Patch|End of File|(?:Update|Add|Delete) File: )|^@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@` +
		`|^\\ No newline at end of file`)
	numbered     = regexp.MustCompile(`^\s*L?(\d{1,7})(\t|→| ?[|│]|:| |$)(.*)`)
	openingFence = regexp.MustCompile("^(?:```+|~~~+) ?([\\w+#./-]*)\\s*$")
)

// toolOutput finds what read_files puts round a file. It is certain at the very
// place where a read of this file would have had it.
func toolOutput(t *text) []Slip {
	first, last := t.span()
	headers := t.where(noticeHeader, func(line addition) bool { return readHeader.MatchString(line.text) })
	for i, slip := range headers {
		named := readHeader.FindStringSubmatch(t.lines[slip.Line-1])[1]
		headers[i].Certain = slip.Line == first && path.Base(named) == path.Base(t.Path)
	}
	notes := t.where(noticeCut, func(line addition) bool { return cutNote.MatchString(line.text) })
	for i, slip := range notes {
		notes[i].Certain = slip.Line == last && t.Rewritten && t.Before != "" && t.is(source)
	}
	return append(headers, notes...)
}

func markers(t *text) []Slip {
	return t.where(noticeMarker, func(line addition) bool {
		if line.text == "=======" { // elsewhere it underlines a heading
			return t.is(source) && (line.number == 1 || len(t.lines[line.number-2]) != len(line.text))
		}
		trimmed := strings.TrimSpace(line.text)
		if trimmed == "" || isWordStart(trimmed[0]) {
			return false
		}
		return marker.MatchString(line.text) || !t.is(diffs) && diffMarker.MatchString(line.text)
	})
}

// A listing is added lines that begin with numbers which count up by one.
type listing struct {
	line, number, length int
	familiar             int  // how many of them the file had without the number
	gutter               bool // the numbers end as no language ends a number
}

// lineNumbers finds a listing with numbers pasted back. Lists and tables count
// up too, so it takes more: the old lines behind the numbers, or source code.
func lineNumbers(t *text) []Slip {
	if t.is(tables) {
		return nil
	}
	var l listing
	for line := range t.additions() {
		digits := strings.TrimLeft(line.text, " \tL")
		if digits == "" || digits[0] < '0' || digits[0] > '9' {
			continue
		}
		parts := numbered.FindStringSubmatch(line.text)
		if parts == nil || t.held(line.text) {
			continue
		}
		number, _ := strconv.Atoi(parts[1]) // at most seven digits
		if line.number != l.line+l.length || number != l.number+l.length {
			l = listing{line: line.number, number: number, gutter: strings.ContainsAny(parts[2], "\t→|│")}
		}
		if l.length++; t.held(parts[3]) {
			l.familiar++
		}
		inPlace := l.number == l.line
		if l.familiar >= 2 || t.is(source) && (l.gutter && (inPlace || l.length >= 3) || inPlace && l.length >= 3 && !t.is(".yaml .yml")) {
			return []Slip{{Notice: noticeNumbers, Line: l.line}}
		}
	}
	return nil
}

// fence finds a code block's fence at a file's very ends.
func fence(t *text) []Slip {
	first, last := t.span()
	if first == last {
		return nil
	}
	opening := openingFence.FindStringSubmatch(t.lines[first-1])
	opens := opening != nil && t.added(first) && !t.held(t.lines[first-1])
	closes := openingFence.MatchString(t.lines[last-1]) && t.added(last)
	switch {
	case t.is(markdown): // it may well begin and end with samples of code
		if opens && closes && (opening[1] == "markdown" || opening[1] == "md") {
			return []Slip{{Notice: noticeFence, Line: first}}
		}
	case opens && (closes || t.is(source)):
		return []Slip{{Notice: noticeFence, Line: first, Certain: closes && t.is(source)}}
	case closes && t.is(source) && !t.held(t.lines[last-1]):
		return []Slip{{Notice: noticeFence, Line: last}}
	}
	return nil
}
