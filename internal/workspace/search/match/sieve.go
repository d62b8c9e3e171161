package match

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"
)

const streamBuffer = 64 << 10

// A sieve finds the literals of one choice. It looks for each one's rarest
// byte, which the processor does dozens of bytes at a time.
type sieve struct {
	needles  []needle
	longest  int
	foldsOdd bool // text for which HasOddFolds holds can't be sieved
}

type needle struct {
	literal
	rare byte
	at   int // where rare is in the literal
}

func newSieve(options choice) sieve {
	var s sieve
	for _, option := range options {
		at := option.rarest()
		rare := option.text[at]
		s.needles = append(s.needles, needle{option, rare, at})
		if option.fold && 'a' <= rare && rare <= 'z' {
			s.needles = append(s.needles, needle{option, rare - 'a' + 'A', at})
		}
		s.longest = max(s.longest, len(option.text))
		s.foldsOdd = s.foldsOdd || option.fold && strings.ContainsAny(option.text, "ks")
	}
	return s
}

// index returns the first offset of n in text at or after from, or len(text).
func (n *needle) index(text []byte, from int) int {
	for last := len(text) - len(n.text); from <= last; from++ {
		i := bytes.IndexByte(text[from+n.at:last+n.at+1], n.rare)
		if i < 0 {
			break
		}
		if from += i; n.equal(text[from : from+len(n.text)]) {
			return from
		}
	}
	return len(text)
}

// A cursor moves through one text, searching no part twice for one needle.
type cursor struct {
	needles []needle
	text    []byte
	ahead   [2 * maxOptions]int // where each needle was last found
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
