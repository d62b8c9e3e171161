package mask

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/betterleaks/betterleaks/config"
	"github.com/betterleaks/betterleaks/detect"
	"pgregory.net/rapid"
)

// Each line is made from a rule's own pattern, so the test follows the library's updates.
func TestRulesFindWhatTheLibrarysDetectorFinds(t *testing.T) {
	c, err := providerConfig()
	if err != nil {
		t.Fatal(err)
	}
	ours, err := newRuleSet(c)
	if err != nil {
		t.Fatal(err)
	}
	theirs := detect.NewDetectorContext(t.Context(), c, detect.ValidationOptions{})
	anchors := strings.NewReplacer(`\b`, "", `\B`, "")
	lines, withFindings := 0, 0
	for _, r := range ours.rules {
		sample := rapid.StringMatching(anchors.Replace(r.pattern.String()))
		for seed := range 3 {
			// The generator likes letters that only fold to ASCII, which no key has.
			line := strings.NewReplacer("\n", " ", "\u017f", "s", "\u212a", "k").Replace(sample.Example(seed))
			if keywords := c.Rules[r.id].Keywords; seed == 1 && len(keywords) > 0 {
				line = "api_key = " + line + " # " + keywords[0]
			}
			var got, want []string
			for _, f := range ours.find(line) {
				got = append(got, f.rule.id, f.match, f.secret)
			}
			for _, f := range theirs.DetectString(line) {
				want = append(want, f.RuleID, f.Match, f.Secret)
			}
			if !slices.Equal(got, want) {
				t.Errorf("in %q: got %q, want %q", line, got, want)
			}
			if lines++; len(want) > 0 {
				withFindings++
			}
		}
	}
	if withFindings < lines/4 {
		t.Errorf("%d of %d lines had a finding, want a quarter at least", withFindings, lines)
	}
	t.Logf("%d of %d lines had a finding", withFindings, lines)
}

func TestFiltersAreGivenEveryFieldThatTheyUse(t *testing.T) {
	c, err := providerConfig()
	if err != nil {
		t.Fatal(err)
	}
	var given map[string]any
	note := func(fields map[string]any) (bool, error) { given = fields; return false, nil }
	(&ruleSet{discards: note}).falseAlarm(finding{rule: &rule{discards: note}}, "", 0, 0)
	field := regexp.MustCompile(`finding(?:\["|\.)(\w+)`)
	for _, r := range append(c.GetOrderedRules(), config.Rule{RuleID: "all rules", Filter: c.Filter}) {
		for _, use := range field.FindAllStringSubmatch(r.Filter, -1) {
			if _, ok := given[use[1]]; !ok && !r.SkipReport {
				t.Errorf("the filter of %s uses %s, which it is not given", r.RuleID, use[1])
			}
		}
	}
}
