package patch

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const contextLines = 3

// hunksBetween returns the unified diff of two texts, without file headers.
func hunksBetween(before, after string) string {
	// Most of a large file is the same, and need not be split into lines.
	head, tail := sharedEnds(before, after)
	skipped := strings.Count(before[:head], "\n")
	old, fresh := splitLines(before[head:len(before)-tail], "\n"), splitLines(after[head:len(after)-tail], "\n")
	span := func(from, to int) string {
		if from == to { // an empty range names the line before it
			return fmt.Sprintf("%d,0", skipped+from)
		}
		return fmt.Sprintf("%d,%d", skipped+from+1, to-from)
	}

	var hunks strings.Builder
	for gaps := gapsBetween(old, fresh); len(gaps) > 0; {
		n := 1
		for n < len(gaps) && gaps[n].oldFrom-gaps[n-1].oldTo <= 2*contextLines {
			n++
		}
		first, last := gaps[0], gaps[n-1]
		above, below := min(contextLines, first.oldFrom), min(contextLines, len(old)-last.oldTo)
		from, to := first.oldFrom-above, last.oldTo+below
		fmt.Fprintf(&hunks, "@@ -%s +%s @@\n", span(from, to), span(first.newFrom-above, last.newTo+below))
		for line := range interleave(old[:to], fresh, from, gaps[:n]) {
			hunks.WriteByte(line.kind)
			if hunks.WriteString(line.text); unended(line.text) {
				hunks.WriteString("\n\\ No newline at end of file\n")
			}
		}
		gaps = gaps[n:]
	}
	return hunks.String()
}

// interleave yields old from index at on as a hunk's lines, with gaps as its changes.
func interleave(old, fresh []string, at int, gaps []gap) iter.Seq[hunkLine] {
	return func(yield func(hunkLine) bool) {
		all := func(kind byte, lines []string) bool {
			return !slices.ContainsFunc(lines, func(text string) bool { return !yield(hunkLine{kind: kind, text: text}) })
		}
		for _, g := range gaps {
			if !all(kept, old[at:g.oldFrom]) || !all(removed, old[g.oldFrom:g.oldTo]) || !all(added, fresh[g.newFrom:g.newTo]) {
				return
			}
			at = g.oldTo
		}
		all(kept, old[at:])
	}
}

// sharedEnds returns the lengths of the whole lines with which a and b both
// begin and end, less the few that a diff shows as context.
func sharedEnds(a, b string) (head, tail int) {
	const margin = contextLines + 1 // with the line that differs
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for range margin {
		head = max(strings.LastIndexByte(a[:head], '\n'), 0)
		_, rest, _ := strings.Cut(a[len(a)-tail:], "\n")
		tail = len(rest)
	}
	if head > 0 {
		head++
	}
	return head, tail
}

// display returns d's text for comparing with other's. What can't be seen is
// spelled out where it may be the difference: bad bytes, NULs, a byte order mark
// that only one has, and CRs unless both use CRLF throughout.
func display(d, other document) string {
	text := d.body()
	if !d.valid && d.charset.IsUTF8() {
		text = escapeBadBytes(d.raw[len(d.charset.BOM):])
	}
	if d.charset.BOM != "" && d.charset.BOM != other.charset.BOM && len(other.raw) > 0 || text == "" && d.charset.BOM != "" {
		text = "<" + d.charset.Name + " BOM>" + text
	}
	switch text = strings.ReplaceAll(text, "\x00", "␀"); {
	case allCRLF(d.text) && allCRLF(other.text):
		return text
	case separatorOf(text) == "\r" && strings.Contains(other.text, "\n"):
		return strings.ReplaceAll(text, "\r", "<CR only>\n")
	case separatorOf(text) == "\r":
		return strings.ReplaceAll(text, "\r", "␍\n")
	}
	return strings.ReplaceAll(text, "\r", "␍")
}

func allCRLF(text string) bool {
	pairs := strings.Count(text, "\r\n")
	return pairs == strings.Count(text, "\n") && pairs == strings.Count(text, "\r")
}

func escapeBadBytes(raw []byte) string {
	const digits = "0123456789ABCDEF"
	text := make([]byte, 0, len(raw))
	for len(raw) > 0 {
		_, size := utf8.DecodeRune(raw)
		if startsBad(raw) {
			text = append(text, '\\', 'x', digits[raw[0]>>4], digits[raw[0]&0xf])
		} else {
			text = append(text, raw[:size]...)
		}
		raw = raw[size:]
	}
	return string(text)
}

// quote keeps a name from passing for more lines of the diff.
func quote(name string) string {
	if !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}
