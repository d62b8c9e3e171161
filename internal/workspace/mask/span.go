package mask

import (
	"bytes"
	"cmp"
	"slices"
)

// A Span is the place of one secret in a text, or of one line of a private key.
type Span struct {
	Start, End int
	Mask       string // what stands in for it, in the text's own encoding

	form  form
	later bool // it is a private key's, and not on its first line
	bare  bool // nothing in this text gives it away: it was found in another
}

// merge sorts spans, and makes one of any that overlap.
func merge(spans []Span) []Span {
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	merged := spans[:0]
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && s.Start < merged[last].End {
			merged[last].End = max(merged[last].End, s.End)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// covering returns the one of some merged spans that holds an offset.
func covering(spans []Span, offset int) (Span, bool) {
	i, _ := slices.BinarySearchFunc(spans, offset, func(s Span, offset int) int { return s.End - 1 - offset })
	if i == len(spans) || spans[i].Start > offset {
		return Span{}, false
	}
	return spans[i], true
}

// splits reports whether a cut before an offset would part one of some merged spans.
func splits(spans []Span, offset int) bool {
	span, ok := covering(spans, offset)
	return ok && span.Start < offset
}

// outsideMasks drops the spans that begin or end in a mask, so that masking twice changes nothing.
func outsideMasks(text []byte, spans []Span) []Span {
	inMask := func(offset int) bool {
		from := max(offset-maskLen+1, 0)
		at := bytes.LastIndexByte(text[from:offset+1], opening[0])
		return at >= 0 && startsWithMask(text[from+at:])
	}
	return slices.DeleteFunc(spans, func(s Span) bool { return inMask(s.Start) || inMask(s.End-1) })
}

// Append appends text[from:to] to out, with a whole mask for each span that it has any of.
func Append(out, text []byte, spans []Span, from, to int) []byte {
	first, _ := slices.BinarySearchFunc(spans, from, func(s Span, from int) int { return s.End - 1 - from })
	for _, s := range spans[first:] {
		if s.Start >= to || from >= to {
			break
		}
		out = append(append(out, text[from:max(from, s.Start)]...), s.Mask...)
		from = min(s.End, to)
	}
	return append(out, text[from:to]...)
}
