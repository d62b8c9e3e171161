package trigram

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func letters(dice *rand.Rand, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = byte('a' + dice.IntN(26))
	}
	return string(text)
}

func TestRulesOutMostStrangersAndNoMember(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 1))
	var builder Builder
	for _, size := range []int{2000, 8, 100} { // the largest first, to show that a Builder starts afresh
		text := letters(dice, size)
		builder.Add([]byte(text[:size/2]))
		builder.Add([]byte(text[size/2:]))
		filter, passed := builder.Filter(), 0
		for at := range size - 5 {
			member := strings.ToUpper(text[at : at+6])
			if filter.RulesOut(NewQuery([][]string{{"no such text", member}, {"z"}, {member[:2]}})) {
				t.Fatalf("%q was ruled out of %q", member, text)
			}
		}
		for range 1000 {
			if !filter.RulesOut(NewQuery([][]string{{text[:4]}, {letters(dice, 8)}})) {
				passed++
			}
		}
		if passed > 20 || filter.Size() > size*3/2+32 {
			t.Errorf("a filter of %d bytes for %d passed %d strangers in 1000", filter.Size(), size, passed)
		}
	}
}

func TestRulesOutMostPairsThatTheTextLacks(t *testing.T) {
	dice := rand.New(rand.NewPCG(2, 2))
	var builder Builder
	text := letters(dice, 100)
	builder.Add([]byte(text))
	filter, passed := builder.Filter(), 0
	for range 1000 {
		if pair := letters(dice, 2); !strings.Contains(text, pair) && !filter.RulesOut(NewQuery([][]string{{pair}})) {
			passed++
		}
	}
	if passed > 350 {
		t.Errorf("got %d strangers in 1000 passed, want a third at most", passed)
	}
}

func TestNilFilterRulesNothingOut(t *testing.T) {
	if Filter(nil).RulesOut(NewQuery([][]string{{"anything"}})) {
		t.Error("it was ruled out")
	}
}
