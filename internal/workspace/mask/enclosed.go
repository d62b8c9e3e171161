package mask

import (
	"iter"
	"regexp"
	"strings"
)

const (
	minWord     = 20 // the shortest key that is tried out of its line
	minDataLine = 60 // the shortest line of wrapped base64
)

// escape matches the sign before a word, and the rest of the escape or the colour that the word begins with.
var escape = regexp.MustCompile(`^(?:\\[nrt]|(?:%|\\u00)[[:xdigit:]]{2}|[\[;]\d+m|\x1b\[[mK])`)

// enclosedWords yields the long words that the rules would pass over where they stand. Most
// want a space or a quote after a key, and no letter before it, as the n of \n is.
func enclosedWords(line string) iter.Seq[Span] {
	inWord := func(b byte) bool { return is(b, alphanumeric) || b == '_' || b == '-' || b == '.' }
	return func(yield func(Span) bool) {
		for start, end := 0, 0; start < len(line); start = end + 1 {
			for end = start; end < len(line) && inWord(line[end]); {
				end++
			}
			if end-start < minWord {
				continue
			}
			sign := max(start-1, 0)
			if strings.HasSuffix(line[:start], "\x1b[") && !is(line[start], digit) {
				sign--
			}
			word := Span{Start: max(start, sign+len(escape.FindString(line[sign:end]))), End: start + len(strings.TrimRight(line[start:end], "."))}
			enclosed := word.Start > start || word.End < len(line) && !strings.Contains(" \t\r\"'", line[word.End:word.End+1])
			if enclosed && word.End-word.Start >= minWord && !inWrappedData(line, word) && !yield(word) {
				return
			}
		}
	}
}

// inWrappedData reports whether a word is only what lies between two signs in some base64.
func inWrappedData(line string, word Span) bool {
	inData := func(at int) bool { return at >= 0 && at < len(line) && inBase64(line[at]) && line[at] != '=' }
	start, end := word.Start, word.Start
	for word.Start-start < minDataLine && inData(start-1) {
		start--
	}
	for end-word.End < minDataLine && inData(end) {
		end++
	}
	return end > word.End && end-start >= minDataLine
}
