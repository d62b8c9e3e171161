package mask

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// A syntax says what a word without quotes may be in some text.
type syntax bool

const (
	anyText  syntax = false // it may be the name of a variable or a type
	settings syntax = true  // it is a value, as in YAML
)

var (
	settingsKinds = strings.Fields(`yml yaml properties ini env cfg conf cnf`)
	// What a copy or a template adds to a name.
	copyEndings = strings.Fields(`bak old orig example sample template dist default local j2`)

	identifier = regexp.MustCompile(`^[A-Za-z_]\w*[!?]*$`)
	// The name of a variable that holds the password, such as DB_PASSWORD_2, or of its type.
	reference = regexp.MustCompile(`(?i)_(pass|passwd|password|pwd|secret)(_?v?\d)?$|^u?int\d+(array)?$`)
)

// syntaxOf judges a file by its name.
func syntaxOf(file string) syntax {
	endings := strings.Split(strings.ToLower(strings.TrimSuffix(path.Base(file), "~")), ".")[1:]
	for _, ending := range slices.Backward(endings) {
		if !slices.Contains(copyEndings, ending) {
			return syntax(slices.Contains(settingsKinds, ending))
		}
	}
	return anyText
}

// chosenWord reports whether a setting's value, which in code would be a name, is a password such as Monkey123.
func chosenWord(value string, means meaning) bool {
	return classesIn(value)&(digit|symbol) != 0 && identifier.MatchString(value) && !reference.MatchString(value) &&
		(means == password || means == passcode && !aboutSecrets.MatchString(value))
}
