package mask

import (
	"iter"
	"regexp"
	"strings"
)

// minDataLine is the length of a line of wrapped base64, at the least.
const minDataLine = 60

// longWord matches what could be a key, with any escape or colour that stands before it.
var longWord = regexp.MustCompile(`(?:\\[nrt]|(?:%|\\u00)[[:xdigit:]]{2}|\x1b\[[\d;]*[mK]|\[[\d;]+m)?([\w-][\w.-]{18,}[\w-])`)

// enclosedWords yields the long words that the rules would pass over where they stand. Most
// want a space or a quote after a key, and no letter before it, as the n of \n is.
func enclosedWords(line string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for _, place := range longWord.FindAllStringSubmatchIndex(line, -1) {
			word := Span{Start: place[2], End: place[3]}
			enclosed := word.Start > place[0] || word.End < len(line) && !strings.Contains(" \t\r\"'", line[word.End:word.End+1])
			if enclosed && !inWrappedData(line, word) && !yield(word) {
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
