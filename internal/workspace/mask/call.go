package mask

import (
	"regexp"
	"slices"
)

const maxCall = 320 // from a function's name to the end of its password

// argument matches one that is simple, with its comma.
const argument = `\s*(?:"[^"\n]*"|'[^'\n]*'|\{[^{}\n]*\}|[\w$.>-]+(?:\(\)|\[[^\]\n]*\])?)\s*,`

var (
	// The calls that take a password as their third argument, and those that take it as their second.
	takesThird  = regexp.MustCompile(`(?i)(?:connect|connection|\bpdo|mysqli|sequelize|plainauth|secretcredential)\($`)
	takesSecond = regexp.MustCompile(`(?i)(?:credentials?|auth(?: ?= ?)?|authenticat(?:e|ion)|login|jwt\.(?:sign|verify|encode|decode))\($`)
	// How the names of both end. It spares most calls the expressions.
	callEndings = []string{"ect", "ion", "pdo", "qli", "ize", "uth", "th=", "ial", "als", "ate", "gin", "ign", "ify", "ode"} //nolint:misspell // parts of words

	thirdArgument  = regexp.MustCompile(`^\(` + argument + argument + `\s*[b@]?["']([^"'\s]+)["']`)
	secondArgument = regexp.MustCompile(`^\(` + argument + `\s*[b@]?["']([^"'\s]+)["']`)
)

// followCall finds a password that only its place in a call gives away, as in login("bob", "x").
// It is given the offset of the bracket, and the three bytes before that in lower case.
func (s *scanning) followCall(bracket int, ending string) {
	if !slices.Contains(callEndings, ending) {
		return
	}
	call := s.text[bracket:min(bracket+maxCall, len(s.text))]
	rule, name := thirdArgument, s.text[max(bracket-2*minKey, 0):bracket+1]
	if !secondArgument.Match(call) && !rule.Match(call) {
		return
	} else if !takesThird.Match(name) {
		if rule = secondArgument; !takesSecond.Match(name) {
			return
		}
	}
	if place := rule.FindSubmatchIndex(call); place != nil {
		if value := string(call[place[2]:place[3]]); credible(value, passcode, true) && !fileName.MatchString(value) {
			s.found = append(s.found, Span{Start: bracket + place[2], End: bracket + place[3]})
		}
	}
}

var fileName = regexp.MustCompile(`^[\w/-]+\.[a-z]{2,5}$`)
