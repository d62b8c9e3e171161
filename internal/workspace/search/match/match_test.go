package match

import (
	"bytes"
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
		streamed, err := pattern.IndexStream(func() io.Reader { return bytes.NewReader(line) })
		if err != nil || streamed != int64(at) || pattern.Index(line) != at {
			t.Fatalf("%q in %.200q: streamed to %d (%v), want %d", expression, line, streamed, err, at)
		}
		offset += len(whole)
	}
	if got := slices.Collect(pattern.Lines(text)); !slices.Equal(got, want) {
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
		machine.admits(Trim(line))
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
		if machine.admits([]byte(line)) != want {
			t.Errorf("admits(%q) is not %v", line, want)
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
	at, err := pattern.IndexStream(func() io.Reader {
		return io.MultiReader(strings.NewReader(strings.Repeat("a", 2*streamBuffer)), iotest.ErrReader(broken))
	})
	if at != -1 || !errors.Is(err, broken) {
		t.Errorf("got %d, %v", at, err)
	}
}
