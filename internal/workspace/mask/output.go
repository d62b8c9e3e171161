package mask

import (
	"bytes"
	"context"
	"strings"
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
	spans, err = m.Find(text)
	return spans, unfinished, err
}

// AddTyped makes known what was typed at a password prompt, and returns its mask.
func (m *Masker) AddTyped(text string) string {
	m.known.Add(text)
	return m.key.Mask(strings.TrimSpace(text))
}
