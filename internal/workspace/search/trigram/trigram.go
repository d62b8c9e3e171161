// Package trigram sums up a text in a small Bloom filter of its three-byte
// sequences, and for short strings its pairs of bytes too. The filter can prove that a string
// is not in the text, whatever the case of its ASCII letters. It can never prove that one is.
package trigram

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

const (
	hashBits = 17
	minWords = 4
	maxWords = 1 << hashBits / 64

	caseBits   = 0x202020
	multiplier = 0x9E3779B1
)

// hash takes the three bytes at the low end of window.
func hash(window uint32) uint32 {
	return ((window&0xFFFFFF | caseBits) * multiplier) >> (32 - hashBits)
}

// hashPair takes the two bytes at the low end of window, as if a byte that UTF-8 never holds came before.
func hashPair(window uint32) uint32 { return hash(window | 0xFF0000) }

// A Builder makes one Filter after another. The zero value is ready.
type Builder struct {
	// A byte for each bit, since a store is faster than setting a bit.
	seen   [1 << hashBits]byte
	window uint32
}

// Add takes the next part of the text.
func (b *Builder) Add(text []byte) {
	window, seen := b.window, &b.seen
	for _, next := range text {
		window = window<<8 | uint32(next)
		seen[hash(window)], seen[hashPair(window)] = 1, 1
	}
	b.window = window
}

// Filter returns the filter of all that was added, and starts afresh.
func (b *Builder) Filter() Filter {
	var words [maxWords]uint64
	set := 0
	for i := range words {
		words[i] = pack(b.seen[i*64:][:64])
		set += bits.OnesCount64(words[i])
	}
	*b = Builder{}
	// Folding in half keeps every member. It stops while a third or less is set.
	filter := words[:]
	for half := len(filter) / 2; half >= minWords && set*5 <= half*64*2; half /= 2 {
		for i, word := range filter[half:] {
			filter[i] |= word
		}
		filter = filter[:half]
	}
	return slices.Clone(filter)
}

// pack turns 64 bytes that are each 0 or 1 into as many bits.
func pack(flags []byte) (word uint64) {
	const gather = 0x0102040810204080 // moves the low bit of each byte into the top byte
	for i := 0; i < 64; i += 8 {
		word |= binary.LittleEndian.Uint64(flags[i:]) * gather >> 56 << i
	}
	return word
}

// A Filter stands for one text. The nil Filter rules nothing out.
type Filter []uint64

// Size returns the bytes that f takes.
func (f Filter) Size() int { return 8 * len(f) }

// A Query asks for a text that holds one string from each of some lists.
type Query [][][]uint32

// NewQuery hashes the strings once, for use on many filters.
func NewQuery(lists [][]string) Query {
	var query Query
	for _, list := range lists {
		if slices.ContainsFunc(list, func(text string) bool { return len(text) < 2 }) {
			continue // any text may hold that one
		}
		options := make([][]uint32, len(list))
		for i, text := range list {
			if len(text) == 2 {
				options[i] = []uint32{hashPair(uint32(text[0])<<8 | uint32(text[1]))}
			}
			for at := range len(text) - 2 {
				options[i] = append(options[i], hash(uint32(text[at])<<16|uint32(text[at+1])<<8|uint32(text[at+2])))
			}
		}
		query = append(query, options)
	}
	return query
}

// RulesOut reports whether the text of f surely fails the query.
func (f Filter) RulesOut(query Query) bool {
	return f != nil && slices.ContainsFunc(query, func(options [][]uint32) bool { return !slices.ContainsFunc(options, f.hasAll) })
}

func (f Filter) hasAll(hashes []uint32) bool {
	return !slices.ContainsFunc(hashes, func(h uint32) bool { return f[int(h/64)&(len(f)-1)]>>(h%64)&1 == 0 })
}
