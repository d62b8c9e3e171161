package slip

import (
	"strings"

	"arenabridge/internal/platform/fault"
)

var noticeEscapes = fault.DefineNotice("slip.escaped_newlines",
	"{path}:{line} has a backslash and an n where line breaks seem to be meant.", "Send real line breaks: the text was escaped twice.")

// escapes finds lines that were joined by the two characters \n.
func escapes(t *text) []Slip {
	if t.is(".tex .sty .cls .sed .awk .vim " + tables) { // where \n is ordinary outside quotes
		return nil
	}
	first, last := t.span()
	slips := t.where(noticeEscapes, func(line addition) bool {
		if !strings.Contains(line.text, `\n`) {
			return false
		}
		count, indented := bareEscapes(line.text)
		if first == last {
			return count >= 2 || indented || count == 1 && strings.HasSuffix(line.text, `\n`)
		}
		if isComment(line.text) || t.is(prose) {
			return count >= 3
		}
		return count >= 2 || indented || count == 1 && t.joinsOldLine(line.text)
	})
	if len(slips) == 1 && first == last && len(t.old) >= 3 {
		slips[0].Certain = t.share(strings.Split(t.lines[first-1], `\n`)) >= 0.5
	}
	return slips
}

// joinsOldLine reports whether a line of the old text stands beside the escape.
func (t *text) joinsOldLine(line string) bool {
	left, right, _ := strings.Cut(line, `\n`)
	return t.held(left) || t.held(right)
}

// bareEscapes counts the \n that are outside any string or regular expression
// of the line, and reports whether indentation follows one.
func bareEscapes(line string) (count int, indented bool) {
	unclosed := "" // quotes that have no partner further on, so that none is sought twice
	for i := 0; i < len(line); i++ {
		c := line[i]
		switch {
		case strings.HasPrefix(line[i:], `\n`):
			count++
			indented = indented || strings.HasPrefix(line[i+2:], "  ") || strings.HasPrefix(line[i+2:], "\t") || strings.HasPrefix(line[i+2:], `\t`)
			i++
		case c == '\\':
			i++
		case opensLiteral(line, i) && strings.IndexByte(unclosed, c) < 0:
			if end := closing(line, i); end > 0 {
				i = end
			} else {
				unclosed += string(c)
			}
		}
	}
	return count, indented
}

func opensLiteral(line string, at int) bool {
	if line[at] == '/' { // a regular expression, if no value or slash is beside it
		before := strings.TrimRight(line[:at], " ")
		return before != "" && strings.ContainsAny(before[len(before)-1:], "(=,:~s") && !strings.HasPrefix(line[at:], "//")
	}
	return strings.IndexByte("\"'`", line[at]) >= 0
}

// closing returns the index of the quote that ends the literal begun at open, or 0.
func closing(line string, open int) int {
	for i := open + 1; i < len(line); i++ {
		switch line[i] {
		case '\\':
			i++
		case line[open]:
			return i
		}
	}
	return 0
}

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "*")
}
