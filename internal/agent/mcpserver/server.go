// Package mcpserver offers the bridge's tools as MCP over HTTP, in two eras
// that share one address and nothing else.
//
// A modern request (2026-07-28) stands alone: it names its version in its
// header and its body, and closing its connection cancels it. A legacy request
// (2025-11-25, 2025-06-18, 2025-03-26) belongs to a session that `initialize`
// opened, or if it names none, to one of its own; it survives its connection, and only notifications/cancelled from
// the same session cancels it. Every answer is plain JSON, never a stream,
// because tunnels buffer streams.
//
// mcp-go validates requests and shapes answers. It runs stateless and is never
// shown a notification: sessions and cancellation, where one caller could reach
// another's work, are kept here. Host, Origin, credential and size are checked
// before a request arrives, by httpguard.
package mcpserver

import (
	"context"
	"mime"
	"net/http"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"arenabridge/internal/access"
	"arenabridge/internal/platform/httpguard"
	"arenabridge/internal/tools"
)

// A Gate knows which tools a grant may call, and decides and records each call.
type Gate interface {
	List(grant *access.Grant) []tools.Info
	Call(ctx context.Context, request tools.Request) tools.Result
}

// A Server is the handler for /mcp. A request's context must carry its grant.
type Server struct {
	library  *server.StreamableHTTPServer
	sessions sessions
	bodies   *httpguard.Bodies
	unread   unread
	life     context.Context
	end      context.CancelFunc
}

// New returns a Server for gate's tools, which reports version as its own.
func New(gate Gate, version string) *Server {
	life, end := context.WithCancel(context.Background())
	return &Server{library: newLibrary(gate, version), bodies: httpguard.NewBodies(maxBodies, bodyPatience), life: life, end: end}
}

// Close cancels the calls in flight and refuses further requests.
func (s *Server) Close() { s.end() }

// ServeHTTP answers one MCP request.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.unread.send(w, access.FromContext(r.Context()), s.route(w, r))
}

func (s *Server) route(w http.ResponseWriter, r *http.Request) *reply {
	switch {
	case access.FromContext(r.Context()) == nil:
		return refuse(http.StatusUnauthorized, nil, mcp.INVALID_REQUEST, "This request has no grant. Pair first.")
	case s.life.Err() != nil:
		return refuse(http.StatusServiceUnavailable, nil, mcp.INTERNAL_ERROR, "This folder has been closed. Connect again.")
	case r.Method == http.MethodPost:
		return s.post(w, r)
	case r.Method == http.MethodDelete && !mcp.IsModernProtocol(r.Header.Get(mcp.HeaderProtocolVersion)):
		return s.endSession(r)
	}
	refusal := refuse(http.StatusMethodNotAllowed, nil, mcp.INVALID_REQUEST,
		"This server has no event stream. Send each message with POST (Streamable HTTP).")
	refusal.Header().Set("Allow", http.MethodPost)
	return refusal
}

func (s *Server) post(w http.ResponseWriter, r *http.Request) *reply {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		return refuse(http.StatusUnsupportedMediaType, nil, mcp.INVALID_REQUEST, "Send Content-Type: application/json.")
	}
	if s.unread.behind(access.FromContext(r.Context())) {
		httpguard.Discard(w, r)
		return busy("You have yet to read over %d MiB of earlier answers, so nothing was done. Read them, and try again in 5 seconds.", maxUnread/2>>20)
	}
	body, free, refusal := s.readBody(w, r)
	free = sync.OnceFunc(free)
	defer free()
	if refusal != nil {
		return refusal
	}
	if isBatch(body) {
		return s.batch(r, body)
	}
	msg, refusal := parse(body)
	if refusal != nil {
		return refusal
	}
	switch msg.free = free; {
	case msg.isModern(r.Header):
		return s.modern(r, msg)
	case msg.Method == mcp.MethodInitialize && msg.isRequest():
		return s.initialize(r, msg)
	}
	session, refusal := s.sessionOf(r, msg.ID)
	if refusal != nil {
		return refusal
	}
	return s.legacy(r, session, msg)
}

func (s *Server) modern(r *http.Request, msg *message) *reply {
	switch {
	case msg.isNotification():
		// This era defines none over HTTP. Obeying notifications/cancelled would
		// let one client cancel another's request that happens to have its id.
		return accepted()
	case msg.Method == mcp.MethodSubscriptionsListen:
		return refuse(http.StatusNotFound, msg.ID, mcp.METHOD_NOT_FOUND,
			"This server sends no notifications. Call tools/list again to see changes.")
	}
	return s.answer(r.Context(), r, msg)
}
