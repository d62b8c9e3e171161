package federation

import (
	"crypto/rand"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"arenabridge/internal/platform/secrets"
	"arenabridge/internal/platform/settings"
)

// reference matches ${NAME}, ${env:NAME} and ${keyring:ID}.
var reference = regexp.MustCompile(`\$\{(?:(env|keyring):)?(\w+)\}`)

func secretName(id string) string { return "server/" + id }

// KeepsIn reports whether a name in the keyring is that of a server's setting.
func KeepsIn(name string) bool { return strings.HasPrefix(name, secretName("")) }

// rewrite returns s with change applied to each value that goes to the keyring.
func rewrite(s settings.Server, change func(string) string) settings.Server {
	s.Env, s.Headers = maps.Clone(s.Env), maps.Clone(s.Headers)
	for _, values := range []map[string]string{s.Env, s.Headers} {
		for key, value := range values {
			values[key] = change(value)
		}
	}
	if address, query, ok := strings.Cut(s.URL, "?"); ok {
		s.URL = address + "?" + change(query)
	}
	return s
}

// Seal moves a server's variables, headers and URL query into the keyring, and
// returns it as it may be saved. Nobody can tell which values are secrets, so
// all go but those that refer to an environment variable.
func Seal(store secrets.Store, s settings.Server) (settings.Server, error) {
	var failure error
	var stored []string
	sealed := rewrite(s, func(value string) string {
		if failure != nil || !sealable(value) {
			return value
		}
		id := strings.ToLower(rand.Text())
		if failure = store.Set(secretName(id), value); failure == nil {
			stored = append(stored, id)
		}
		return "${keyring:" + id + "}"
	})
	if failure == nil {
		return sealed, nil
	}
	for _, id := range stored {
		_ = store.Delete(secretName(id)) // the first failure is the one to tell
	}
	return settings.Server{}, failure
}

func sealable(value string) bool { return value != "" && !reference.MatchString(value) }

// references returns the matches of [reference] in all the parts of a server that are filled.
func references(s settings.Server) (matches [][]string) {
	for _, text := range slices.Concat(s.Command, []string{s.URL}, slices.Collect(maps.Values(s.Env)), slices.Collect(maps.Values(s.Headers))) {
		matches = append(matches, reference.FindAllStringSubmatch(text, -1)...)
	}
	return matches
}

// Variables returns the environment variables that servers take secrets from, which commands should not see.
func Variables(servers map[string]settings.Server) (variables []string) {
	for _, s := range servers {
		for _, match := range references(s) {
			if secretVariable(match) {
				variables = append(variables, match[2])
			}
		}
	}
	return variables
}

// secretVariable reports whether a reference is to an environment variable, and not one such as HOME.
func secretVariable(match []string) bool {
	return match[1] != "keyring" && !inherited.MatchString(match[2]+"=")
}

// unseal fills in a server's references, and returns the secrets that it took from the environment.
func unseal(store secrets.Store, s settings.Server) (_ settings.Server, filled []string, err error) {
	fill := func(text string) string {
		return reference.ReplaceAllStringFunc(text, func(found string) (value string) {
			match := reference.FindStringSubmatch(found)
			if err != nil {
				return ""
			} else if match[1] == "keyring" {
				value, err = store.Get(secretName(match[2]))
			} else if value = os.Getenv(match[2]); value == "" {
				err = errUnset.With("variable", match[2])
			} else if secretVariable(match) {
				filled = append(filled, value)
			}
			return value
		})
	}
	address := fill(s.URL)
	s.URL = ""
	s = rewrite(s, fill)
	s.URL, s.Command = address, slices.Clone(s.Command)
	for i, argument := range s.Command {
		s.Command[i] = fill(argument)
	}
	return s, filled, err
}
