package document

import (
	"encoding/json/jsontext"
	"path"
	"strings"
)

// ReplaceInCells replaces text in a notebook's cells, as [ReadNotebook] shows
// them. It returns the notebook's JSON, in which every other byte is kept, and
// how often old was found.
func ReplaceInCells(notebook, old, replacement string) (edited string, found int) {
	start := len(notebook) - len(strings.TrimPrefix(notebook, "\uFEFF"))
	decoder := jsontext.NewDecoder(strings.NewReader(notebook[start:]), lenient)
	var out strings.Builder
	copied := 0
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return out.String() + notebook[copied:], found
		}
		if token.Kind() != '"' || decoder.StackDepth() != 3 || token.String() != "source" {
			continue
		}
		if isSource, _ := path.Match("/cells/*/source", string(decoder.StackPointer())); !isSource {
			continue
		}
		stored, err := decoder.ReadValue()
		if source := joined(stored); err == nil && old != "" && strings.Contains(source, old) {
			found += strings.Count(source, old)
			end := start + int(decoder.InputOffset())
			out.WriteString(notebook[copied : end-len(stored)])
			out.WriteString(storeLike(string(stored), strings.ReplaceAll(source, old, replacement)))
			copied = end
		}
	}
}

// storeLike writes a cell's source in the form and indentation of the stored one.
func storeLike(stored, source string) string {
	quote := func(text string) string {
		quoted, _ := jsontext.AppendQuote(nil, text) // an invalid byte becomes U+FFFD
		return string(quoted)
	}
	if stored[0] == '"' {
		return quote(source)
	}
	opening, closing := stored[:strings.IndexByte(stored, '"')], stored[strings.LastIndexByte(stored, '"')+1:]
	var lines []string
	for line := range strings.Lines(source) {
		lines = append(lines, quote(line))
	}
	return opening + strings.Join(lines, ","+opening[1:]) + closing
}
