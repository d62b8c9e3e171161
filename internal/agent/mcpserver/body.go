package mcpserver

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"arenabridge/internal/platform/httpguard"
	"arenabridge/internal/platform/memory"
)

const (
	maxBodies    = 3 * httpguard.MaxBody // of all the large requests in hand
	bodyPatience = 5 * time.Second
	maxEnvelope  = 256 << 10 // a message without its tool's arguments
	maxTokens    = 1000      // of JSON in that, as mcp-go holds hundreds of bytes for each
)

// readBody reads a request once there is room for it. The caller must call free when the bytes are no longer needed.
func (s *Server) readBody(w http.ResponseWriter, r *http.Request) (body []byte, free func(), refusal *reply) {
	body, free, err := s.bodies.Read(w, r)
	if errors.Is(err, memory.ErrBusy) {
		return nil, free, busy("%v", err)
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, free, refuse(http.StatusRequestEntityTooLarge, nil, mcp.INVALID_REQUEST,
			"The request is over the limit of %d MiB. Send it in smaller parts.", tooLarge.Limit>>20)
	} else if err != nil {
		return nil, free, refuse(http.StatusBadRequest, nil, mcp.PARSE_ERROR, "The request was cut short: %v. Send it again.", err)
	}
	return body, free, nil
}

// fitsEnvelope reports whether a message without its tool's arguments is small enough to decode.
func fitsEnvelope(envelope []byte) bool {
	if len(envelope) > maxEnvelope {
		return false
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(envelope))
	for range maxTokens + 1 {
		if _, err := decoder.ReadToken(); err != nil { // its end
			return true
		}
	}
	return false
}

// cutArguments splits a valid message into a tool's arguments and the rest.
// mcp-go is shown only the rest, as it would make several copies of them.
func cutArguments(body []byte) (envelope, arguments []byte) {
	before, arguments, after := cutMember(body, "/params/arguments")
	if arguments == nil {
		return body, nil
	}
	return slices.Concat(before, []byte("{}"), after), arguments
}

// cutMember splits a message round the value of one member, which is nil if there is none.
func cutMember(message []byte, member jsontext.Pointer) (before, value, after []byte) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(message)) // it reads a Buffer in place
	depth := strings.Count(string(member), "/")
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return message, nil, nil
		}
		if decoder.StackDepth() != depth || token.Kind() != '"' || decoder.StackPointer() != member {
			continue
		}
		value, err := decoder.ReadValue()
		if err != nil {
			return message, nil, nil
		}
		end := int(decoder.InputOffset())
		return message[:end-len(value)], message[end-len(value) : end], message[end:]
	}
}
