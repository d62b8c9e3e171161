package match

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
)

// agree checks every way into a Pattern against package regexp alone.
func agree(t *testing.T, expression string, ignoreCase bool, text []byte) {
	t.Helper()
	pattern, err := Compile(expression, true, ignoreCase)
	if err != nil {
		return
	}
	if ignoreCase {
		expression = "(?i)" + expression
	}
	judge := regexp.MustCompile(expression)
	var want []int
	offset := 0
	for whole := range bytes.Lines(text) {
		line, at := Trim(whole), -1
		if found := judge.FindIndex(line); found != nil {
			at, want = found[0], append(want, offset)
			if !HasOddFolds(line) && !holds(line, pattern.Needs()) {
				t.Fatalf("%q matches %q, which lacks %q", expression, line, pattern.Needs())
			}
		}
		streamed, err := pattern.IndexStream(t.Context(), func() io.Reader { return bytes.NewReader(line) })
		if err != nil || streamed != int64(at) || pattern.Index(t.Context(), line) != at {
			t.Fatalf("%q in %.200q: streamed to %d (%v), want %d", expression, line, streamed, err, at)
		}
		offset += len(whole)
	}
	if got := slices.Collect(pattern.Lines(t.Context(), text)); !slices.Equal(got, want) {
		t.Fatalf("%q in %.200q: got lines at %v, want %v", expression, text, got, want)
	}
}

func holds(line []byte, needs [][]string) bool {
	return !slices.ContainsFunc(needs, func(options []string) bool {
		return !slices.ContainsFunc(options, func(option string) bool {
			return strings.Contains(strings.ToLower(string(line)), strings.ToLower(option))
		})
	})
}

func draw(dice *rand.Rand, most int, pieces ...string) string {
	var drawn strings.Builder
	for range 1 + dice.IntN(most) {
		drawn.WriteString(pieces[dice.IntN(len(pieces))])
	}
	return drawn.String()
}

func TestAgreesWithRegexp(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		expression := draw(dice, 5, "a", "b", "ab", "K", "s", "é", "天", " ", ".", `\w`, `\s`, `\b`, `\B`, "^", "$", "[^a]", `\r`,
			"*", "+", "?", "{2}", "{0,2}", "|", "(a|bs)", "(?i:ak)", "\uFFFD", "(|é)")
		text := draw(dice, 40, "a", "A", "b", "ab", "k", "K", "\u212A", "s", "\u017F", "é", "É", "天", " ", "\n", "\r\n", "\r", "\xff")
		agree(t, expression, dice.IntN(2) == 0, []byte(text))
	}
}

// Patterns with no literal, and texts long enough to fill the lanes.
func TestLanesAgreeWithRegexp(t *testing.T) {
	dice := rand.New(rand.NewPCG(7, 8))
	for range 1000 {
		expression := draw(dice, 5, "[ab]", "[ac]{2}", "[^a]", ".", `\s`, `[\r天]`, `\b`, `\B`, "^", "$", "$", "*", "?", "|")
		text := draw(dice, 200, "a", "a", "b", "c", "ab", "cc", "xyz", " ", "\n", "\n", "\r\n", "\r\n", "\r", "天")
		agree(t, expression, false, []byte(text))
	}
}

func TestLanesRuleLinesOut(t *testing.T) {
	pattern, _ := Compile(`[A-Z]{2}[0-9]$`, true, false)
	filler := strings.Repeat("AB1 is not at the end\r\nnor is AB\n", 100)
	text := []byte(filler + "AB1\r\n" + filler)
	if got := pattern.automata.Get().(*automaton).suspects(text); len(got) > 12 || !slices.Contains(got, len(filler)+len("AB1")) {
		t.Errorf("got suspects at %v, want one at %d and a few at the lanes' ends", got, len(filler)+len("AB1"))
	}
}

func TestCostlyPatternIsBoundedAndEndsWithItsContext(t *testing.T) {
	dice := rand.New(rand.NewPCG(9, 10))
	pattern, err := Compile(`[ac][ab]{1000}[ab]{1000}[ab]{1000}$`, true, false)
	if err != nil {
		t.Fatal(err)
	}
	line := []byte(strings.Repeat(draw(dice, 200, "a", "b")+"a", 4000)[:4000] + strings.Repeat("a", 4000))
	machine := pattern.automata.Get().(*automaton)
	if got := machine.run(line); got != unsure || machine.waiting > maxWaiting+maxProgram {
		t.Errorf("got state %d with %d instructions kept, want unsure with about %d at most", got, machine.waiting, maxWaiting)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if at, lines := pattern.Index(ctx, line), slices.Collect(pattern.Lines(ctx, line)); at != -1 || len(lines) > 0 {
		t.Errorf("got a match at %d and lines %v, want the work to stop before the match", at, lines)
	}
}

func FuzzAgreesWithRegexp(f *testing.F) {
	f.Add(`func \w+Context\(`, false, []byte("func WithContext(\r\nfunc Context("))
	f.Add(`^(kelvin|é+)\b.$`, true, []byte("\u212Aelvin.\nÉ"))
	f.Fuzz(agree)
}

func TestFullAutomatonMissesNothing(t *testing.T) {
	dice := rand.New(rand.NewPCG(5, 6))
	var text []byte
	for range 300 {
		text = append(text, draw(dice, 200, "a", "b")+"\n"...)
	}
	const explosive = `[ac][ab]{14}$` // it must remember the last 15 characters
	agree(t, explosive, false, text)

	pattern, _ := Compile(explosive, true, false)
	machine := pattern.automata.Get().(*automaton)
	for line := range bytes.Lines(text) {
		machine.run(Trim(line))
	}
	if len(machine.positions) != maxStates {
		t.Errorf("the automaton has %d states", len(machine.positions))
	}
}

func TestSievesRuleLinesOut(t *testing.T) {
	pattern, _ := Compile(`\bfunc (?:Read|Write)\w*(At)?\(`, true, false)
	if diff := cmp.Diff([][]string{{"func "}, {"Read", "Write"}, {"("}}, pattern.Needs()); diff != "" {
		t.Error(diff)
	}
	machine := pattern.automata.Get().(*automaton)
	for line, want := range map[string]bool{"天 func ReadAt(": true, "xfunc Read(": false, "func Read (": false} {
		if got := machine.run([]byte(line)) == matched; got != want {
			t.Errorf("%q: got %v, want %v", line, got, want)
		}
	}
}

func TestLiteralAcrossTwoReadsOfAStream(t *testing.T) {
	for before := streamBuffer - 10; before < streamBuffer+20; before++ {
		agree(t, "needle", true, []byte(strings.Repeat("x", before)+"NEEDLE"+strings.Repeat("x", 30)))
	}
}

func TestBrokenStreamIsNotTheEndOfTheLine(t *testing.T) {
	pattern, _ := Compile(`\w$`, true, false)
	broken := errors.New("broken")
	at, err := pattern.IndexStream(t.Context(), func() io.Reader {
		return io.MultiReader(strings.NewReader(strings.Repeat("a", 2*streamBuffer)), iotest.ErrReader(broken))
	})
	if at != -1 || !errors.Is(err, broken) {
		t.Errorf("got %d, %v", at, err)
	}
}
