package gateway

import (
	"bufio"
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"

	"arenabridge/internal/platform/jsonform"
)

const endOfStream = "data: [DONE]\n\n"

// A choiceState is the little that the gateway reads of one choice of an answer, or of a chunk of a stream.
type choiceState struct {
	Index        any `json:"index"`
	FinishReason any `json:"finish_reason"`
}

// inspect notes the usage of an answer or a chunk, and returns its choices. An error in the place of an
// answer is returned as one. A member of an odd type is the client's to judge, and hides no other.
func (x *exchange) inspect(data []byte) (choices []choiceState, _ error) {
	var part struct {
		Choices jsontext.Value `json:"choices"`
		Usage   jsontext.Value `json:"usage"`
		Error   any            `json:"error"`
		Object  any            `json:"object"` // "error" where a server gives one with no wrapper
	}
	err := json.Unmarshal(data, &part, jsonform.Tolerant)
	if part.Error != nil && part.Error != "" && part.Error != false || part.Object == "error" {
		return nil, x.refused(http.StatusBadGateway, nil, data)
	}
	if _, odd := errors.AsType[*json.SemanticError](err); err != nil && !odd {
		return nil, err
	}
	var usage Usage
	if part.Usage.Kind() == '{' && json.Unmarshal(part.Usage, &usage, jsonform.Tolerant) == nil {
		x.usage = usage
	}
	_ = json.Unmarshal(part.Choices, &choices, jsonform.Tolerant) // a chunk may have none
	return choices, nil
}

// passStream emits each server-sent event as it is completed, so that a cut
// never leaves half of one in front of the error. It returns the closing event.
func (x *exchange) passStream(body io.Reader, emit func([]byte) error) ([]byte, error) {
	events := bufio.NewScanner(body)
	events.Buffer(nil, maxAnswer)
	events.Split(new(splitter).split)
	finished := map[float64]bool{} // by choice
	for events.Scan() {
		event := events.Bytes()
		data := fieldOf(event, "data:")
		if string(fieldOf(event, "event:")) == "error" {
			return nil, x.refused(http.StatusBadGateway, nil, data)
		}
		if bare := fieldOf(event, "error:"); len(bare) > 0 {
			return nil, x.refused(http.StatusBadGateway, nil, bare)
		}
		if string(data) == "[DONE]" {
			return []byte(endOfStream), nil
		}
		choices, err := x.inspect(data)
		if errors.Is(err, errUpstream) {
			return nil, err
		}
		if eventLength(event) == 0 { // the body ended inside it
			if err != nil && len(bytes.TrimSpace(event)) > 0 {
				return nil, errCutShort.With("host", x.model.Host())
			}
			event = slices.Concat(event, []byte("\n\n"))
		}
		for _, choice := range choices {
			index, _ := choice.Index.(float64)
			reason, _ := choice.FinishReason.(string)
			finished[index] = finished[index] || reason != ""
		}
		if err := emit(event); err != nil {
			return nil, err
		}
		x.claim.ShrinkTo(answerCost * int64(x.gathered))
	}
	if errors.Is(events.Err(), bufio.ErrTooLong) {
		return nil, errAnswerTooLarge.With("host", x.model.Host())
	}
	// Some servers never say [DONE]. Their answer is whole if each choice has said why it ended.
	if events.Err() != nil || len(finished) == 0 || slices.Contains(slices.Collect(maps.Values(finished)), false) {
		return nil, errCutShort.With("host", x.model.Host())
	}
	return []byte(endOfStream), nil
}

// A splitter cuts a stream into events. It searches a long line only once that has ended.
type splitter struct{ searched int }

func (s *splitter) split(data []byte, atEOF bool) (advance int, event []byte, err error) {
	if bytes.IndexByte(data[min(s.searched, len(data)):], '\n') >= 0 {
		advance = eventLength(data)
	}
	if s.searched = len(data); advance > 0 {
		s.searched = 0
	} else if atEOF {
		advance = len(data)
	}
	if advance == 0 {
		return 0, nil, nil
	}
	return advance, data[:advance], nil
}

// eventLength returns the length of data up to the end of its first blank line, or 0 if it has none.
func eventLength(data []byte) int {
	length := 0
	for line := range bytes.Lines(data) {
		length += len(line)
		if string(line) == "\n" || string(line) == "\r\n" {
			return length
		}
	}
	return 0
}

func fieldOf(event []byte, prefix string) (data []byte) {
	for line := range bytes.Lines(event) {
		if value, ok := bytes.CutPrefix(line, []byte(prefix)); ok {
			data = append(data, value...)
		}
	}
	return bytes.TrimSpace(data)
}
