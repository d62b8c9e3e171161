package federation

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/settings"
)

var (
	secretLabel = regexp.MustCompile(`(?i)(key|token|secret|password|passwd|credentials?|authorization|[-_]pat)$`)
	labelled    = regexp.MustCompile(`^([\w.-]+)(?:=|: ?)(.+)`) // --key=VALUE, KEY=VALUE or Header: VALUE
	keyPrefix   = regexp.MustCompile(`^(sk[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|eyJ)[\w.-]{12,}$`)
	keyShape    = regexp.MustCompile(`^[\w=-]{20,}$`)
	digitRuns   = regexp.MustCompile(`\d+`)
)

// A suspect is text in a server's arguments or URL that looks like a secret.
type suspect struct {
	argument int // from 1; 0 is the URL
	value    string
}

// likelySecrets guesses at the secrets in the parts of a server that don't go to the keyring.
func likelySecrets(s settings.Server) (found []suspect) {
	note := func(argument int, values ...string) {
		for _, value := range values {
			if !reference.MatchString(value) && !localPath(value) {
				found = append(found, suspect{argument, value})
			}
		}
	}
	note(0, secretsInURL(s.URL)...)
	for i := 1; i < len(s.Command); i++ {
		label, value := "", s.Command[i]
		if match := labelled.FindStringSubmatch(value); match != nil && !strings.HasPrefix(match[2], "//") {
			label, value = match[1], match[2]
		}
		flag := s.Command[i-1]
		switch {
		case namesASecret(label, value), looksLikeKey(value), credentials.MatchString(value):
			note(i, value)
		case strings.HasPrefix(flag, "-") && !strings.Contains(flag, "=") && namesASecret(flag, s.Command[i]):
			note(i, s.Command[i])
		default:
			note(i, secretsInURL(value)...)
		}
	}
	return found
}

func secretsInURL(address string) (found []string) {
	u, err := url.Parse(reference.ReplaceAllString(address, "0"))
	if err != nil || u.Host == "" {
		return nil
	}
	if password, _ := u.User.Password(); len(password) >= minNamedSecret {
		found = append(found, password)
	}
	for name, values := range u.Query() {
		found = append(found, slices.DeleteFunc(values, func(value string) bool { return !namesASecret(name, value) && !looksLikeKey(value) })...)
	}
	return append(found, slices.DeleteFunc(strings.Split(u.Path, "/"), func(segment string) bool { return !looksLikeKey(segment) })...)
}

// namesASecret reports whether a variable, header or flag is one for a secret, and value could be that.
func namesASecret(label, value string) bool {
	_, notBool := strconv.ParseBool(value)
	return secretLabel.MatchString(label) && len(value) >= minNamedSecret && notBool != nil && !strings.HasPrefix(value, "-")
}

// looksLikeKey tells a random string from a long name by the digits that are scattered through it.
func looksLikeKey(text string) bool {
	return keyPrefix.MatchString(text) || keyShape.MatchString(text) && len(digitRuns.FindAllString(text, 3)) == 3
}

// exposures warns of the likely secrets that a server's saved settings hold in plain text. It quotes none.
func exposures(s settings.Server) (warnings []*fault.Error) {
	if address, query, _ := strings.Cut(s.URL, "?"); !reference.MatchString(query) {
		s.URL = address // Seal takes the query
	}
	for _, found := range slices.CompactFunc(likelySecrets(s), func(a, b suspect) bool { return a.argument == b.argument }) {
		if found.argument == 0 {
			warnings = append(warnings, errSecretInURL)
		} else {
			warnings = append(warnings, errSecretInArgument.With("position", found.argument))
		}
	}
	return warnings
}
