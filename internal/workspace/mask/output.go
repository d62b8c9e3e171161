package mask

import (
	"bytes"
	"context"
	"regexp"
	"strings"
	"unicode/utf8"

	"arenabridge/internal/platform/charset"
)

// FindInOutput is [Masker.Find] for what a command has printed so far. It also
// returns how much of the end may be the start of a secret that can't be
// recognised until more has come.
func (m *Masker) FindInOutput(text []byte) (spans []Span, unfinished int, err error) {
	if len(text) < minSecret {
		return nil, 0, nil
	}
	if err := m.Refresh(context.Background()); err != nil {
		return nil, 0, err
	}
	s := m.state.Load()
	unfinished = max(m.known.begun(text), s.project.values.begun(text), s.learned.begun(text))
	word := text[max(len(text)-maxValue, 0):]
	word = word[bytes.LastIndexAny(word, " \t\r\n\"'")+1:]
	run := 0
	for run < len(word) && is(word[len(word)-run-1], keyByte) {
		run++
	}
	if run >= 8 && random(string(word[len(word)-run:])) {
		unfinished = max(unfinished, len(word))
	}
	spans, err = m.find(text, settings) // it may be printing any file, so a doubt counts as a secret
	return spans, unfinished, err
}

// FindInDecoded returns [Masker.FindInOutput] for output that was decoded from a
// charset. A wrong one can turn a secret into other characters, or join its first
// letter to the byte before it, so the secrets are also sought in the bytes that were printed.
func (m *Masker) FindInDecoded(set charset.Charset) func(text []byte) ([]Span, int, error) {
	return func(text []byte) ([]Span, int, error) {
		spans, unfinished, err := m.FindInOutput(text)
		if err != nil || set.IsUTF8() || !bytes.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
			return spans, unfinished, err
		}
		printed, characters := reencode(text, set)
		more, begun, err := m.FindInOutput(printed)
		for _, s := range more {
			if s.form == narrow {
				s.Start, s.End = characters[s.Start].start, characters[s.End-1].end
				spans = append(spans, s)
			}
		}
		for _, place := range afterLoss.FindAllSubmatchIndex(text, -1) {
			if random(string(text[place[2]:place[3]])) {
				spans = append(spans, Span{Start: place[2], End: place[3], Mask: m.key.mask(text[place[2]:place[3]], false)})
			}
		}
		if begun > 0 {
			unfinished = max(unfinished, len(text)-characters[len(printed)-begun].start)
		}
		return merge(spans), unfinished, err
	}
}

// afterLoss matches a word whose first letter may have gone into a character that was not valid.
var afterLoss = regexp.MustCompile(`\x{FFFD}([\w+/-]{10,})`)

type character struct{ start, end int }

// reencode returns text in a charset, and for each of those bytes, its character's place in text.
func reencode(text []byte, set charset.Charset) (printed []byte, characters []character) {
	encoder := set.NewEncoder()
	for at := 0; at < len(text); {
		_, size := utf8.DecodeRune(text[at:])
		var buffer [16]byte
		n, _, err := encoder.Transform(buffer[:], text[at:at+size], true)
		if err != nil {
			n = copy(buffer[:], " ") // it stood for bytes that were not valid
		}
		printed = append(printed, buffer[:n]...)
		for range n {
			characters = append(characters, character{at, at + size})
		}
		at += size
	}
	return printed, characters
}

// AddTyped makes known what was typed at a password prompt, and returns its mask.
func (m *Masker) AddTyped(text string) string {
	m.known.Add(text)
	return m.key.Mask(strings.TrimSpace(text))
}
