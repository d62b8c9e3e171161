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

// negotiate returns the client's version if it is one of ours, else our newest.
func negotiate(wanted string) string {
	if slices.Contains(legacyVersions, wanted) {
		return wanted
	}
	return legacyVersions[0]
}

func (s *Server) initialize(r *http.Request, msg *message) *reply {
	answer := s.answer(r.Context(), r, msg)
	var outcome struct {
		Result *struct {
			Version string `json:"protocolVersion"`
		} `json:"result"`
	}
	if json.Unmarshal(answer.Bytes(), &outcome) == nil && outcome.Result != nil {
		opened := s.sessions.open(access.FromContext(r.Context()), outcome.Result.Version)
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
