package gateway

import (
	"bufio"
	"bytes"
	"encoding/json/v2"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"

	"arenabridge/internal/platform/jsonform"
)

const endOfStream = "data: [DONE]\n\n"

// A part is the little that the gateway reads of an answer, or of one chunk of a stream.
type part struct {
	Choices []struct {
		Index        int    `json:"index"`
		FinishReason string `json:"finish_reason"`
	} `json:"choices"`
	Usage  *Usage `json:"usage"`
	Error  any    `json:"error"`
	Object any    `json:"object"` // "error" where a server gives one with no wrapper
}

// inspect notes a part's usage. An error in the place of an answer is returned as one.
func (x *exchange) inspect(data []byte) (part, error) {
	var p part
	err := json.Unmarshal(data, &p, jsonform.Tolerant)
	_, odd := errors.AsType[*json.SemanticError](err)
	if odd { // reading ended at a member of another type, and an error may come after it
		var fields object
		err = json.Unmarshal(data, &fields, jsonform.Tolerant)
		p.Error, p.Object, p.Usage = fields["error"], fields["object"], nil // it is the client's to judge, but its usage is not to be trusted
		if _, odd = errors.AsType[*json.SemanticError](err); odd {
			err = nil // it is no object at all
		}
	}
	if p.Error != nil && p.Error != "" && p.Error != false || p.Object == "error" {
		return p, x.refused(http.StatusBadGateway, nil, data)
	}
	if p.Usage != nil && err == nil {
		x.usage = *p.Usage
	}
	return p, err
}

// passStream emits each server-sent event as it is completed, so that a cut
// never leaves half of one in front of the error. It returns the closing event.
func (x *exchange) passStream(body io.Reader, emit func([]byte) error) ([]byte, error) {
	events := bufio.NewScanner(body)
	events.Buffer(nil, maxAnswer)
	events.Split(splitEvents)
	finished := map[int]bool{} // by choice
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
		chunk, err := x.inspect(data)
		if errors.Is(err, errUpstream) {
			return nil, err
		}
		if eventLength(event) == 0 { // the body ended inside it
			if err != nil && len(bytes.TrimSpace(event)) > 0 {
				return nil, errCutShort.With("host", x.model.Host())
			}
			event = slices.Concat(event, []byte("\n\n"))
		}
		for _, choice := range chunk.Choices {
			finished[choice.Index] = finished[choice.Index] || choice.FinishReason != ""
		}
		if err := emit(event); err != nil {
			return nil, err
		}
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

func splitEvents(data []byte, atEOF bool) (advance int, event []byte, err error) {
	if advance = eventLength(data); advance == 0 && atEOF {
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
