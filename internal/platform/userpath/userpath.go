// Package userpath reads a path as a person types or pastes it into a field,
// where no shell has taken off its quotes or expanded its ~.
package userpath

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	quotes = [][2]string{{`"`, `"`}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}, {"「", "」"}}
	home   = regexp.MustCompile(`^(~|\$HOME|\$\{HOME\}|(?i:%USERPROFILE%|\$env:USERPROFILE))([/\\]|$)`)
)

// Parse returns the path that text stands for. A file that really has that name, quotes and all, is taken at its word.
func Parse(text string) string {
	path := ExpandHome(Unquote(text))
	if path != text {
		if _, err := os.Lstat(text); err == nil && filepath.IsAbs(text) {
			return text
		}
	}
	return path
}

// ParseCommand is Parse for the program of a command. Its arguments stay as they are.
func ParseCommand(command []string) []string {
	if len(command) == 0 {
		return command
	}
	return append([]string{Parse(command[0])}, command[1:]...)
}

// Unquote removes the space round text, one pair of quotes, and the direction mark that Windows puts before a copied path.
func Unquote(text string) string {
	text = strings.TrimSpace(strings.TrimLeft(text, "\u202a\ufeff"))
	for _, pair := range quotes {
		inner, opened := strings.CutPrefix(text, pair[0])
		if inner, closed := strings.CutSuffix(inner, pair[1]); opened && closed && !strings.Contains(inner, pair[0]) {
			return inner
		}
	}
	return text
}

// ExpandHome puts the home folder in place of a leading ~, $HOME or %USERPROFILE%.
func ExpandHome(path string) string {
	found := home.FindString(path)
	dir, err := os.UserHomeDir()
	if found == "" || err != nil {
		return path
	}
	return filepath.Join(dir, path[len(found):])
}
