package workspace

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Spell returns a path as answers show it. One that is not plain text, such as
// a GBK name out of a zip, is quoted with its bytes escaped. Every method that
// takes an agent's spelling takes that form too.
func Spell(path string) string {
	if needsQuotes(path) {
		return strconv.Quote(path)
	}
	return path
}

func needsQuotes(path string) bool {
	return !utf8.ValidString(path) || strings.ContainsFunc(path, unicode.IsControl)
}

// Two escaped bytes in a row are no Windows path, so their quotes may be left out.
var escapedBytes = regexp.MustCompile(`(\\x[89a-f][0-9a-f]){2}`)

// unspell undoes Spell. More of a path may follow the quotes.
func unspell(name string) string {
	spelled := name
	if !strings.HasPrefix(name, `"`) {
		if !strings.Contains(name, `\x`) || !escapedBytes.MatchString(name) {
			return name
		}
		spelled = `"` + name + `"`
	}
	quoted, _ := strconv.QuotedPrefix(spelled)
	if path, err := strconv.Unquote(quoted); err == nil && needsQuotes(path) {
		return path + spelled[len(quoted):]
	}
	return name
}
