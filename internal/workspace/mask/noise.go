package mask

import (
	"slices"
	"unicode/utf8"
)

// noiseReach is how far round a value to look for signs of binary data.
const noiseReach = 64

// withoutNoise ends each value that runs into binary data at its first byte that is not
// plain ASCII, and drops it if too little is left. Compressed data spells PW= now and then.
func withoutNoise(text []byte, spans []Span) []Span {
	kept := spans[:0]
	for _, s := range spans {
		value, near := text[s.Start:s.End], text[max(s.Start-noiseReach, 0):min(s.End+noiseReach, len(text))]
		if slices.ContainsFunc(value, isControl) || !utf8.Valid(value) && slices.ContainsFunc(near, isControl) {
			value = value[:slices.IndexFunc(value, func(b byte) bool { return isControl(b) || is(b, foreign) })]
			if s.End = s.Start + len(value); !distinctive(string(value)) {
				continue
			}
		}
		kept = append(kept, s)
	}
	return kept
}

// isControl reports whether text has no use for a byte, even in colour.
func isControl(b byte) bool { return b < ' ' && !is(b, space) && b != '\x1b' }
