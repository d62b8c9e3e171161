package federation

import (
	"bufio"
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"

	"arenabridge/internal/platform/jsonform"
)

// maxFalseStarts bounds the search of one line for a message.
const maxFalseStarts = 64

// A messageReader reads a child's stdout as one message to a line. Many servers print other things
// there, at times with no newline before the next message. Those go to the log.
type messageReader struct {
	lines *bufio.Reader
	log   io.Writer
	ready []byte
}

func (r *messageReader) Read(p []byte) (int, error) {
	for len(r.ready) == 0 {
		line, err := r.lines.ReadBytes('\n') // its source bounds a line
		if r.ready = r.messagesIn(line); err != nil && len(r.ready) == 0 {
			return 0, err
		}
	}
	n := copy(p, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}

func (r *messageReader) messagesIn(line []byte) (messages []byte) {
	var chatter []byte
	for falseStarts := 0; falseStarts < maxFalseStarts; {
		start := bytes.IndexByte(line, '{')
		if start < 0 {
			break
		}
		var message struct {
			Version string         `json:"jsonrpc"`
			ID      jsontext.Value `json:"id"`
		}
		decoder := jsontext.NewDecoder(bytes.NewReader(line[start:]), jsonform.Tolerant)
		// A line that is one object with an id is a message, even from a server that leaves out the version.
		if json.UnmarshalDecode(decoder, &message) != nil || message.Version == "" && (message.ID == nil || len(bytes.TrimSpace(line)) != int(decoder.InputOffset())) {
			chatter, line = append(chatter, line[:start+1]...), line[start+1:]
			falseStarts++
			continue
		}
		end := start + int(decoder.InputOffset())
		messages = append(append(messages, line[start:end]...), '\n')
		chatter, line = append(chatter, line[:start]...), line[end:]
	}
	if chatter = append(chatter, line...); len(bytes.TrimSpace(chatter)) > 0 {
		_, _ = r.log.Write(chatter) // it is in memory
	}
	return messages
}
