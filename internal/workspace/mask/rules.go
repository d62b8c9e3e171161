package mask

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/betterleaks/betterleaks/config"
	lazyregexp "github.com/betterleaks/betterleaks/regexp"
)

// A ruleSet applies betterleaks' rules to a line. The library's own detector finds
// the same, but links readers of archives and clients of code hosts into every
// process. This one can neither validate a key nor obey a gitleaks:allow comment.
type ruleSet struct {
	rules    []rule                // the most specific first
	keywords map[[2]byte][]keyword // by their first bytes
	discards filter                // for all rules
}

type rule struct {
	id          string
	pattern     *lazyregexp.Regexp
	group       int // holds the secret; with 0, the first that is not empty does
	specificity int
	discards    filter
	always      bool // it has no keyword to look for first
}

// A keyword, in lower case, must be in a line for a rule to be tried.
type keyword struct {
	text string
	rule int
}

// A filter reports whether a match is a false alarm. It is given the fields that betterleaks' expressions use.
type filter func(fields map[string]any) (bool, error)

// A finding is a secret, with all that its rule matched.
type finding struct {
	rule          *rule
	match, secret string
}

func newRuleSet(c *config.Config) (*ruleSet, error) {
	// The library gives out its interpreter of expressions only here. No validation is compiled yet, or ever.
	interpreter, err := c.CompileValidation()
	if err != nil {
		return nil, err
	}
	lazily := func(expression string) filter {
		compiled := sync.OnceValue(func() filter {
			program, err := interpreter.CompileFilter(cmp.Or(expression, "false"), nil)
			return func(fields map[string]any) (bool, error) {
				if err != nil {
					return false, err
				}
				return interpreter.EvalFilter(program, fields, nil)
			}
		})
		return func(fields map[string]any) (bool, error) { return compiled()(fields) }
	}
	ordered := slices.DeleteFunc(c.GetOrderedRules(), func(r config.Rule) bool { return r.SkipReport })
	slices.SortStableFunc(ordered, func(a, b config.Rule) int { return b.Specificity - a.Specificity })
	set := &ruleSet{keywords: map[[2]byte][]keyword{}, discards: lazily(c.Filter)}
	for i, r := range ordered {
		always := len(r.Keywords) == 0
		for _, text := range r.Keywords {
			if always = always || len(text) < 2; !always {
				start := [2]byte{text[0], text[1]}
				set.keywords[start] = append(set.keywords[start], keyword{text, i})
			}
		}
		set.rules = append(set.rules, rule{r.RuleID, r.Regex, r.SecretGroup, r.Specificity, lazily(r.Filter), always})
	}
	return set, nil
}

func (s *ruleSet) find(line string) (found []finding) {
	hinted, lower := make([]bool, len(s.rules)), strings.ToLower(line)
	for i := range len(lower) - 1 {
		for _, k := range s.keywords[[2]byte{lower[i], lower[i+1]}] {
			hinted[k.rule] = hinted[k.rule] || strings.HasPrefix(lower[i:], k.text)
		}
	}
	for i := range s.rules {
		r := &s.rules[i]
		if !hinted[i] && !r.always {
			continue
		}
		for _, place := range r.pattern.FindAllStringIndex(line, -1) {
			f := finding{rule: r, match: strings.Trim(line[place[0]:place[1]], "\n")}
			f.secret = r.secretIn(f.match)
			if !slices.ContainsFunc(found, f.yieldsTo) && !s.falseAlarm(f, line, place[0], place[1]) {
				found = append(found, f)
			}
		}
	}
	return found
}

func (r *rule) secretIn(match string) string {
	groups := r.pattern.FindStringSubmatch(match)
	switch {
	case len(groups) < 2:
		return match
	case r.group > 0:
		return groups[r.group]
	}
	return cmp.Or(cmp.Or(groups[1:]...), match)
}

// yieldsTo reports whether a more specific rule has found the same secret.
func (f finding) yieldsTo(other finding) bool {
	return other.rule.specificity > f.rule.specificity && strings.Contains(other.secret, f.secret)
}

// falseAlarm asks the filters about what matched line[start:end]. One that fails lets nothing off.
func (s *ruleSet) falseAlarm(f finding, line string, start, end int) bool {
	lineEnd := len(line)
	if at := strings.IndexAny(line[end:], "\r\n"); at >= 0 {
		lineEnd = end + at
	}
	fields := map[string]any{
		"secret": f.secret, "match": f.match, "line": line, "rule_id": f.rule.id, "fragment_raw": line,
		"match_start_idx": start, "match_end_idx": end,
		"match_line_start_idx": strings.LastIndexAny(line[:start], "\r\n") + 1, "match_line_end_idx": lineEnd,
	}
	return slices.ContainsFunc([]filter{s.discards, f.rule.discards}, func(discards filter) bool {
		discard, err := discards(fields)
		return discard && err == nil
	})
}
