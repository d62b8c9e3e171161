package mcpserver

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"net/http"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"arenabridge/internal/access"
)

// maxBatch matches the number of calls that a grant may have in flight.
const maxBatch = 32

// negotiate returns the client's version if it is one of ours, else our newest.
func negotiate(wanted any) string {
	if version, _ := wanted.(string); slices.Contains(legacyVersions, version) {
		return version
	}
	return legacyVersions[0]
}

func (s *Server) initialize(r *http.Request, msg *message) *reply {
	answer := s.answer(r.Context(), r, msg)
	var outcome struct {
		Result *struct{} `json:"result"`
	}
	if json.Unmarshal(answer.Bytes(), &outcome) == nil && outcome.Result != nil {
		opened := s.sessions.open(access.FromContext(r.Context()), negotiate(msg.Params.ProtocolVersion))
		answer.Header().Set(mcp.HeaderSessionID, opened.id)
	}
	return answer
}

// sessionOf returns the request's session, or else the refusal for request id.
func (s *Server) sessionOf(r *http.Request, id jsontext.Value) (*session, *reply) {
	if version := r.Header.Get(mcp.HeaderProtocolVersion); version != "" && !slices.Contains(legacyVersions, version) {
		return nil, refuse(http.StatusBadRequest, id, mcp.INVALID_REQUEST,
			"Protocol version %q is not supported. Use one of %s.", version, strings.Join(versions, ", "))
	}
	name := r.Header.Get(mcp.HeaderSessionID)
	if name == "" {
		// The spec lets a server do without sessions, and some clients drop the header.
		// Such a request stands alone, so nothing can cancel it.
		return &session{}, nil
	}
	found := s.sessions.find(access.FromContext(r.Context()), name)
	if found == nil {
		return nil, refuse(http.StatusNotFound, id, mcp.INVALID_REQUEST, "This session is unknown or has ended. Send initialize again.")
	}
	return found, nil
}

func (s *Server) legacy(r *http.Request, session *session, msg *message) *reply {
	if msg.isNotification() {
		if msg.Method == mcp.MethodNotificationCancelled {
			session.cancel(msg.Params.RequestID)
		}
		return accepted()
	}
	// In this era a lost connection is not a cancellation.
	ctx, finish := session.begin(context.WithoutCancel(r.Context()), msg.ID)
	defer finish()
	return s.answer(ctx, r, msg)
}

func (s *Server) endSession(r *http.Request) *reply {
	session, refusal := s.sessionOf(r, nil)
	if refusal != nil {
		return refusal
	}
	if session.id == "" {
		return refuse(http.StatusBadRequest, nil, mcp.INVALID_REQUEST, "Name the session to end in the %s header.", mcp.HeaderSessionID)
	}
	s.sessions.end(session)
	return newReply(http.StatusOK)
}

// batch answers an array of messages in turn. Only 2025-03-26 has batches.
func (s *Server) batch(r *http.Request, body []byte) *reply {
	var items []jsontext.Value
	if err := json.Unmarshal(body, &items); err != nil {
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
	for _, msg := range messages {
		if answer := s.legacy(r, session, msg); msg.isRequest() {
			answers = append(answers, answer.Bytes())
		}
	}
	if answers == nil {
		return accepted()
	}
	return jsonReply(http.StatusOK, answers)
}
