// Package match finds the lines that match a pattern, many times faster than
// package regexp does alone, and with the same result.
//
// Two steps stand before regexp. The first jumps from one occurrence of a
// literal that every match needs to the next. The second runs a lazily built
// automaton over the line, at one table look-up a byte. Only a line that
// would take that past its bounds is left to regexp.
//
// A line is matched without its LF or CRLF.
package match

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"sync"
)

// ErrLineBreak means that a pattern can only match across lines.
var ErrLineBreak = errors.New("the pattern holds a line break")

// maxProgram bounds the work that one byte of text can cost.
const maxProgram = 5000

// shortLine is the length up to which regexp soon finishes with a line, whatever the pattern.
const shortLine = 1024

// A Pattern is safe for concurrent use.
type Pattern struct {
	regexp   *regexp.Regexp
	needs    []choice
	sieve    sieve
	plain    bool // what passes the sieve is a match
	automata sync.Pool
}

// Compile takes text as a regular expression of package regexp, or literally.
func Compile(text string, regex, ignoreCase bool) (*Pattern, error) {
	if !regex {
		text = regexp.QuoteMeta(text)
	}
	if _, err := syntax.Parse(text, syntax.Perl); err != nil {
		return nil, err // before the flag is added, so that the error quotes the caller's own text
	}
	if ignoreCase {
		text = "(?i)" + text
	}
	tree, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return nil, err
	}
	if needsLineBreak(tree) {
		return nil, ErrLineBreak
	}
	p := &Pattern{needs: needs(tree)}
	if p.regexp, err = regexp.Compile(text); err != nil {
		return nil, err
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, err
	}
	if len(program.Inst) > maxProgram {
		return nil, errors.New("its counted repeats make it too large")
	}
	p.automata.New = func() any { return newAutomaton(program) }
	p.sieve = newSieve(best(p.needs))
	p.plain = tree.Op == syntax.OpLiteral && !slices.ContainsFunc(tree.Rune, func(r rune) bool { return !sievable(r, tree.Flags) })
	return p, nil
}

// Needs returns lists of strings, such that every match holds one string of
// each list. ASCII letters may differ in case, but see [HasOddFolds].
func (p *Pattern) Needs() [][]string {
	lists := make([][]string, len(p.needs))
	for i, options := range p.needs {
		for _, option := range options {
			lists[i] = append(lists[i], option.text)
		}
	}
	return lists
}

// Lines yields the offset at which each matching line of text begins. It may stop early once ctx ends.
func (p *Pattern) Lines(ctx context.Context, text []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		machine := p.automata.Get().(*automaton)
		defer p.automata.Put(machine)
		candidates, sieved := p.sieve.over(text)
		var suspects []int
		if !sieved {
			suspects = machine.suspects(text)
		}
		for start := 0; start < len(text); {
			at := len(text)
			if sieved {
				at = candidates.next(start)
			} else if len(suspects) > 0 {
				at, suspects = suspects[0], suspects[1:]
			}
			if at == len(text) {
				return
			}
			start += bytes.LastIndexByte(text[start:at], '\n') + 1
			end := lineEnd(text, at)
			verdict := matched
			if !sieved || !p.plain {
				line := Trim(text[start:end])
				if verdict = machine.run(line); verdict == unsure && ctx.Err() != nil {
					return
				} else if verdict == unsure && p.Index(ctx, line) >= 0 {
					verdict = matched
				}
			}
			if verdict == matched && !yield(start) {
				return
			}
			start = end
		}
	}
}

// Trim returns line without its LF or CRLF.
func Trim(line []byte) []byte {
	n := len(line)
	if n > 0 && line[n-1] == '\n' {
		n--
	}
	if n > 0 && line[n-1] == '\r' {
		n--
	}
	return line[:n]
}

// Index returns the offset of the first match in one trimmed line, or -1.
// Once ctx has ended, its answer means nothing.
func (p *Pattern) Index(ctx context.Context, line []byte) int {
	var found []int
	if len(line) <= shortLine {
		found = p.regexp.FindIndex(line)
	} else {
		found = p.regexp.FindReaderIndex(&runeReader{ctx: ctx, runes: bytes.NewReader(line)})
	}
	if found == nil {
		return -1
	}
	return found[0]
}

// IndexStream is Index for a line too long to hold. Each call of open reads
// the line from its start.
func (p *Pattern) IndexStream(ctx context.Context, open func() io.Reader) (int64, error) {
	at, sieved, err := p.sieve.first(open())
	if err != nil || sieved && (at < 0 || p.plain) {
		return at, err
	}
	line := &runeReader{ctx: ctx, runes: bufio.NewReader(open())}
	found := p.regexp.FindReaderIndex(line)
	if line.err != nil || found == nil {
		return -1, line.err
	}
	return int64(found[0]), nil
}

// A runeReader ends with ctx, and keeps the error that package regexp takes for the end of text.
type runeReader struct {
	ctx   context.Context
	runes io.RuneReader
	err   error
}

func (r *runeReader) ReadRune() (rune, int, error) {
	if err := r.ctx.Err(); err != nil {
		r.err = err
		return 0, 0, err
	}
	char, size, err := r.runes.ReadRune()
	if err != nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	return char, size, err
}
