package match

import (
	"bytes"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Past this many options, a pass over the text for each costs more than the automaton.
const maxOptions = 8

type literal struct {
	text string
	fold bool // ASCII letters match in either case; text is in lower case
}

// A choice is a set of literals, of which a match holds at least one.
type choice []literal

// needs returns choices that every match of tree satisfies.
func needs(tree *syntax.Regexp) []choice {
	switch tree.Op {
	case syntax.OpLiteral:
		return literals(tree)
	case syntax.OpAlternate:
		var options choice
		for _, branch := range tree.Sub {
			own := best(needs(branch))
			if options = append(options, own...); own == nil || len(options) > maxOptions {
				return nil
			}
		}
		return []choice{options}
	default:
		var all []choice
		for _, part := range requiredParts(tree) {
			all = append(all, needs(part)...)
		}
		return all
	}
}

// requiredParts returns the children of tree that every match passes through.
func requiredParts(tree *syntax.Regexp) []*syntax.Regexp {
	if tree.Op == syntax.OpConcat || tree.Op == syntax.OpCapture || tree.Op == syntax.OpPlus || tree.Op == syntax.OpRepeat && tree.Min > 0 {
		return tree.Sub
	}
	return nil
}

func needsLineBreak(tree *syntax.Regexp) bool {
	return tree.Op == syntax.OpLiteral && slices.Contains(tree.Rune, '\n') || slices.ContainsFunc(requiredParts(tree), needsLineBreak)
}

// literals splits a literal at the characters that bytes can't stand for.
func literals(tree *syntax.Regexp) []choice {
	var runs []choice
	fold := tree.Flags&syntax.FoldCase != 0
	for rest := tree.Rune; len(rest) > 0; {
		n := slices.IndexFunc(rest, func(r rune) bool { return !sievable(r, tree.Flags) })
		if n < 0 {
			n = len(rest)
		}
		if text := string(rest[:n]); fold && n > 0 {
			runs = append(runs, choice{{strings.ToLower(text), true}})
		} else if n > 0 {
			runs = append(runs, choice{{text, false}})
		}
		rest = rest[min(n+1, len(rest)):]
	}
	return runs
}

func sievable(r rune, flags syntax.Flags) bool {
	switch {
	case r == utf8.RuneError, !utf8.ValidRune(r): // the first matches any invalid byte
		return false
	case r < utf8.RuneSelf:
		return r != '\r' && r != '\n'
	default:
		return flags&syntax.FoldCase == 0 || unicode.SimpleFold(r) == r && unicode.ToLower(r) == r
	}
}

// HasOddFolds reports whether text holds the Kelvin sign or the long s. They
// are the only characters beyond ASCII that match an ASCII letter when case is
// ignored, and no comparison of bytes will find them.
func HasOddFolds(text []byte) bool {
	return bytes.Contains(text, []byte("\u212A")) || bytes.Contains(text, []byte("\u017F"))
}

// best returns the choice that is likely to pass the fewest lines, or nil.
func best(choices []choice) choice {
	if len(choices) == 0 {
		return nil
	}
	return slices.MaxFunc(choices, func(a, b choice) int { return a.strength() - b.strength() })
}

// strength is that of the weakest option: longer is better, then rarer.
func (c choice) strength() int {
	const longEnough = 5
	weakest := longEnough << 9
	for _, option := range c {
		weakest = min(weakest, min(len(option.text), longEnough)<<8+rarity(option.text[option.rarest(-1)]))
	}
	return weakest - len(c)
}

// commonBytes lists the bytes of source code, roughly from the most frequent.
const commonBytes = " et\tr,naiso0c.l/ud)(pfm1\"xg=h_2b:vy-ASTER}{CIN3O84PLD6wMFk*5[]79BUVG'H;<>W\\X&!+z#KY|qj%`$Z@QJ?^~"

func rarity(b byte) int {
	if rank := strings.IndexByte(commonBytes, b); rank >= 0 {
		return rank
	}
	if b >= utf8.RuneSelf && utf8.RuneStart(b) {
		return 0 // a whole script shares a few leading bytes
	}
	return len(commonBytes)
}

// rarest returns the offset of the byte that is best to look for, other than the one at taken if there is a choice.
func (l literal) rarest(taken int) int {
	at := 0
	for i := range len(l.text) {
		if at == taken || i != taken && rarity(l.text[i]) > rarity(l.text[at]) {
			at = i
		}
	}
	return at
}

// equal reports whether text, which is as long as l, is l.
func (l literal) equal(text []byte) bool {
	for i, b := range text {
		if l.fold && 'A' <= b && b <= 'Z' {
			b += 'a' - 'A'
		}
		if b != l.text[i] {
			return false
		}
	}
	return true
}
