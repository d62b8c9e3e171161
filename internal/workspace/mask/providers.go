package mask

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/betterleaks/betterleaks/config"

	"arenabridge/internal/platform/fault"
)

// ErrScanner is why an answer is withheld when it can't be checked.
var ErrScanner = fault.Define(fault.Unavailable, "mask.scanner",
	"The check for secrets failed ({cause}), so this was withheld.", "Try again. If it keeps happening, restart ArenaBridge.")

// genericRule finds any value after a word such as "key". The others each know one provider's keys.
const genericRule = "generic-api-key"

var (
	// Rules that need a file's name or several lines, or that this package has its own for.
	replacedRules = regexp.MustCompile(`^(generic-(password|username|credential-uri)|private-key|curl-auth-user)$`)
	secretHalf    = regexp.MustCompile(`secret|passphrase|security-token`)
	namesAHash    = regexp.MustCompile(`(?i)sha\d|hash|digest|checksum|fingerprint|public|\d\s+h1:`)
	hashOrUUID    = regexp.MustCompile(`^(0x)?[0-9a-fA-F-]+$`)

	// These tests load a tokenizer of 19 MB, to tell words from noise. [random] does that here.
	withoutTokenizer = strings.NewReplacer(
		`filter.failsTokenEfficiency(finding["secret"])`, "false",
		`failsTokenEfficiency(finding["secret"])`, "false",
		`filter.tokenRatio(finding["secret"])`, "1.0",
	)
)

// providerRules are betterleaks' built-in rules, and none of a project's. They are loaded at first need.
var providerRules = sync.OnceValues(func() (*ruleSet, error) {
	c, err := providerConfig()
	if err != nil {
		return nil, err
	}
	return newRuleSet(c)
})

func providerConfig() (*config.Config, error) {
	c, err := config.Default()
	if err != nil {
		return nil, err
	}
	for id, rule := range c.Rules {
		// Half of a pair of credentials is hidden even when the other half is out of sight.
		rule.Components = nil
		rule.SkipReport = rule.SkipReport && !secretHalf.MatchString(id) || replacedRules.MatchString(id) || rule.Path != nil
		rule.Filter = withoutTokenizer.Replace(rule.Filter)
		c.Rules[id] = rule
	}
	return c, nil
}

// providerKeys returns the places of the keys that betterleaks or [ownRules] know in part of a line.
func providerKeys(line string) (keys []Span, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			keys, err = nil, ErrScanner.With("cause", fmt.Sprintf("%T", failure)) // its text may quote the line
		}
	}()
	rules, err := providerRules()
	if err != nil {
		return nil, ErrScanner.Because(err)
	}
	keys = keysByRules(rules, line)
	for word := range enclosedWords(line) {
		for _, key := range keysByRules(rules, line[word.Start:word.End]) {
			key.Start, key.End = word.Start+key.Start, word.Start+key.End
			// Out of its line, a name such as s.field can have the shape of a key.
			if value := line[key.Start:key.End]; (random(value) || !strings.Contains(value, ".")) && !inData(line[:key.Start]) {
				keys = append(keys, key)
			}
		}
	}
	return keys, nil
}

func keysByRules(rules *ruleSet, line string) (keys []Span) {
	var values []string
	for _, finding := range rules.find(line) {
		value := finding.secret
		if len(value) < minSecret || filler.MatchString(value) && (finding.rule.id == genericRule || !random(value) || strings.Contains(value, "EXAMPLE")) {
			continue
		}
		if finding.rule.id == genericRule && (hashOrUUID.MatchString(value) || namesAHash.MatchString(finding.match[:len(finding.match)-len(value)]) || classesIn(value)&digit == 0 || !credible(value, token, false)) {
			continue
		}
		if !slices.Contains(values, value) && (couldBeKey([]byte(value)) || strings.Contains(value, "://")) {
			values, keys = append(values, value), append(keys, placesOf(value, line)...)
		}
	}
	return append(keys, keysByOwnRules(line)...)
}

// placesOf returns every place of a key in a line, which may repeat it, as an error that quotes its request does.
func placesOf(key, line string) (places []Span) {
	for end := 0; ; {
		at := strings.Index(line[end:], key)
		if at < 0 {
			return places
		}
		start := end + at
		if end = start + len(key); !inData(line[:start]) {
			places = append(places, Span{Start: start, End: end})
		}
	}
}

var dataEnd = regexp.MustCompile(`[A-Za-z0-9+/]{12}[+/]$`)

// inData reports whether what follows before is the middle of some base64, which looks like a key now and then.
func inData(before string) bool {
	end := dataEnd.FindString(before[max(len(before)-minKey, 0):])
	return end != "" && classesIn(end)&letter == letter && random(end)
}
