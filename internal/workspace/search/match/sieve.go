package match

import (
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"strings"
	"unicode/utf8"
)

const streamBuffer = 64 << 10

// A sieve finds the literals of one choice. It looks for the two rarest bytes
// of each, at eight places at a time.
type sieve struct {
	needles  []needle
	longest  int
	foldsOdd bool // text for which HasOddFolds holds can't be sieved
}

type needle struct {
	literal
	rarest, second clue
}

// A clue is one byte of a literal, repeated through a word.
type clue struct {
	at             int // in the literal
	want, caseBits uint64
}

const (
	lowBits  = 0x0101010101010101
	highBits = 0x80 * lowBits
)

func newSieve(options choice) sieve {
	var s sieve
	for _, option := range options {
		rarest := option.rarest(-1)
		s.needles = append(s.needles, needle{option, newClue(option, rarest), newClue(option, option.rarest(rarest))})
		s.longest = max(s.longest, len(option.text))
		s.foldsOdd = s.foldsOdd || option.fold && strings.ContainsAny(option.text, "ks")
	}
	return s
}

func newClue(l literal, at int) clue {
	c := clue{at: at, want: uint64(l.text[at]) * lowBits}
	if l.fold && 'a' <= l.text[at] && l.text[at] <= 'z' {
		c.caseBits = ('a' - 'A') * lowBits
	}
	return c
}

// index returns the first offset of n in text at or after from, or len(text).
func (n *needle) index(text []byte, from int) int {
	for last := len(text) - len(n.text); from <= last; from++ {
		from += n.skip(text[from+n.rarest.at:last+n.rarest.at+1], text[from+n.second.at:])
		if from <= last && n.equal(text[from:from+len(n.text)]) {
			return from
		}
	}
	return len(text)
}

// skip returns how many places it can rule out, given the text as it lies under each clue.
// It leaves the last few to its caller.
func (n *needle) skip(a, b []byte) int {
	wantA, caseA, wantB, caseB := n.rarest.want, n.rarest.caseBits, n.second.want, n.second.caseBits
	b = b[:len(a)]
	i := 0
	for ; i < len(a)-7; i += 8 {
		// This has a zero byte where both clues fit.
		misfit := (binary.LittleEndian.Uint64(a[i:i+8]) | caseA ^ wantA) | (binary.LittleEndian.Uint64(b[i:i+8]) | caseB ^ wantB)
		if zeros := (misfit - lowBits) &^ misfit & highBits; zeros != 0 {
			return i + bits.TrailingZeros64(zeros)/8
		}
	}
	return i
}

// A cursor moves through one text, searching no part twice for one needle.
type cursor struct {
	needles []needle
	text    []byte
	ahead   [maxOptions]int // where each needle was last found
}

// over returns a cursor over text, if text can be sieved.
func (s *sieve) over(text []byte) (cursor, bool) {
	c := cursor{needles: s.needles, text: text}
	for i := range s.needles {
		c.ahead[i] = -1
	}
	return c, len(s.needles) > 0 && (!s.foldsOdd || !HasOddFolds(text))
}

// next returns the first offset of any needle at or after from, or len(text).
func (c *cursor) next(from int) int {
	nearest := len(c.text)
	for i := range c.needles {
		if c.ahead[i] < from {
			c.ahead[i] = c.needles[i].index(c.text, from)
		}
		nearest = min(nearest, c.ahead[i])
	}
	return nearest
}

// first returns the offset of a needle in a stream, or -1, if it can be sieved.
func (s *sieve) first(stream io.Reader) (at int64, sieved bool, err error) {
	overlap := s.longest + utf8.UTFMax // so that nothing hides across two reads
	buffer := make([]byte, streamBuffer+overlap)
	for kept, offset := 0, int64(0); ; {
		n, err := io.ReadFull(stream, buffer[kept:])
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return -1, false, err
		}
		text := buffer[:kept+n]
		candidates, sieved := s.over(text)
		if !sieved {
			return -1, false, nil
		}
		if i := candidates.next(0); i < len(text) {
			return offset + int64(i), true, nil
		}
		if err != nil {
			return -1, true, nil
		}
		kept = copy(buffer, text[streamBuffer:])
		offset += streamBuffer
	}
}
