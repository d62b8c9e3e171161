package mcpserver

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
)

const (
	// maxBatch matches the number of calls that a grant may have in flight.
	maxBatch = 32
	// maxBatchAnswers is the size of a batch's answers past which it makes no further call.
	maxBatchAnswers = 2 << 20
)

// batch answers an array of messages in turn. Only 2025-03-26 has batches.
func (s *Server) batch(r *http.Request, body []byte) *reply {
	items, err := splitBatch(body)
	if err != nil {
		return refuse(http.StatusBadRequest, nil, mcp.PARSE_ERROR, "The body is not valid JSON in UTF-8: %v.", err)
	}
	unbatched := refuse(http.StatusBadRequest, nil, mcp.INVALID_REQUEST,
		"A batch needs a %s session, and holds 1 to %d of its messages. Send one message at a time.",
		mcp.ProtocolVersion20250326, maxBatch)
	if len(items) == 0 || len(items) > maxBatch || r.Header.Get(mcp.HeaderSessionID) == "" {
		return unbatched
	}
	session, refusal := s.sessionOf(r, nil)
	if refusal != nil {
		return refusal
	} else if session.version != mcp.ProtocolVersion20250326 {
		return unbatched
	}
	messages := make([]*message, len(items))
	for i, item := range items {
		if messages[i], refusal = parse(item); refusal != nil {
			return refusal
		} else if messages[i].isModern(r.Header) || messages[i].Method == mcp.MethodInitialize {
			return unbatched
		}
	}
	var answers []jsontext.Value
	size := 0
	for _, msg := range messages {
		if size > maxBatchAnswers && msg.isRequest() {
			answers = append(answers, refuse(http.StatusOK, msg.ID, mcp.INTERNAL_ERROR,
				"The batch's answers are over %d MiB already, so this request was not carried out. Send it again by itself.", maxBatchAnswers>>20).Bytes())
		} else if answer := s.legacy(r, session, msg); msg.isRequest() {
			answers, size = append(answers, answer.Bytes()), size+answer.Len()
		}
	}
	if answers == nil {
		return accepted()
	}
	return jsonReply(http.StatusOK, answers)
}

// splitBatch returns an array's items, but at most one more than a batch may hold.
func splitBatch(body []byte) (items []jsontext.Value, err error) {
	if err := json.Unmarshal(body, new(jsontext.Value)); err != nil {
		return nil, err
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(body))
	for _, err = decoder.ReadToken(); err == nil && decoder.PeekKind() != ']' && len(items) <= maxBatch; {
		var item jsontext.Value
		item, err = decoder.ReadValue()
		items = append(items, item.Clone())
	}
	return items, err
}
