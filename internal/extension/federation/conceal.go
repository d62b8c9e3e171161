package federation

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"arenabridge/internal/platform/settings"
)

// masked stands for a secret in what the operator is shown of a server's settings.
const masked = "[secret]"

var (
	inKeyring     = regexp.MustCompile(`\$\{keyring:\w+\}`)
	plainPassword = regexp.MustCompile(`^([\w+]+://[\w.%-]*:)[\w.%!*+=~^-]+@`)
)

// concealed returns a server's command and URL for the screen, without their likely secrets.
func concealed(s settings.Server) (command []string, address string) {
	command, address = slices.Clone(s.Command), s.URL
	suspects := likelySecrets(s)
	slices.SortFunc(suspects, func(a, b suspect) int { return cmp.Compare(len(b.value), len(a.value)) }) // one may hold another
	for _, found := range suspects {
		written, shown := s.URL, &address
		if found.argument > 0 {
			written, shown = s.Command[found.argument], &command[found.argument]
		}
		if strings.Contains(written, found.value) {
			*shown = strings.ReplaceAll(*shown, found.value, masked)
		} else { // it is escaped there
			*shown = masked
		}
	}
	return command, inKeyring.ReplaceAllLiteralString(address, masked)
}

// previewEnv returns a server's variables as NAME=VALUE. One such as NODE_OPTIONS decides what runs, so a value's
// own shape never hides it: only a secret's name does, and not if the command or another variable could expand it.
func previewEnv(s settings.Server) []string {
	texts := slices.Clone(s.Command)
	for _, value := range s.Env {
		texts = append(texts, value)
	}
	shown := names(s.Env)
	for i, name := range shown {
		value := s.Env[name]
		// An argument that is the name alone, as in docker's -e NAME, only passes it on.
		use := regexp.MustCompile(`(?i)[\s$%{.:!'"]` + regexp.QuoteMeta(name) + `\b`)
		switch {
		case slices.ContainsFunc(texts, use.MatchString), reference.MatchString(value):
		case namesASecret(name, value):
			value = masked
		default:
			value = plainPassword.ReplaceAllString(value, "${1}"+masked+"@")
		}
		shown[i] += "=" + value
	}
	return shown
}
