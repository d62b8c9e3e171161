// Package modeltest stands in for a model's server, on loopback. It plays a
// script: there is no model in it. Its answers have the members that the
// official OpenAI SDK's types require.
package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Object is a JSON object.
type Object = map[string]any

// A Request is one that the server got.
type Request struct {
	*http.Request `json:"-"`
	Raw           string `json:"-"`
	Turn          int    `json:"-"` // how many came before it

	Streamed bool `json:"stream"`
	Messages []Object
	Tools    []struct{ Function struct{ Name string } }
}

// A Server is a scripted upstream.
type Server struct {
	BaseURL string

	mu   sync.Mutex
	seen []Request
}

// Start answers chat completions with script, until the test ends.
func Start(t testing.TB, script func(http.ResponseWriter, Request)) *Server {
	s, mux := &Server{}, http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // what is cut short is not JSON
		request := Request{Request: r, Raw: string(body)}
		if err := json.Unmarshal(body, &request); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		s.mu.Lock()
		request.Turn = len(s.seen)
		s.seen = append(s.seen, request)
		s.mu.Unlock()
		script(w, request)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.BaseURL = server.URL + "/v1"
	return s
}

// Seen returns the requests so far.
func (s *Server) Seen() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.seen)
}

// Call is a proposed tool call.
func Call(id, name, arguments string) Object {
	return Object{"id": id, "type": "function", "function": Object{"name": name, "arguments": arguments}}
}

// Answer says text and proposes calls, whole or in pieces as the request asked. It reports 7 and 3 tokens.
func (r Request) Answer(w http.ResponseWriter, text string, calls ...Object) {
	message, reason := Object{"role": "assistant", "content": text, "refusal": nil, "reasoning_content": "thinking"}, "stop"
	if len(calls) > 0 {
		message["tool_calls"], reason = calls, "tool_calls"
	}
	usage := Object{"prompt_tokens": 7, "completion_tokens": 3, "total_tokens": 10}
	if !r.Streamed {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, envelope("chat.completion", usage, Object{"index": 0, "message": message, "logprobs": nil, "finish_reason": reason}))
		return
	}
	Send(w, Chunk(Object{"role": "assistant", "reasoning_content": "thinking"}, nil))
	for _, letter := range text {
		Send(w, Chunk(Object{"content": string(letter)}, nil))
	}
	for i, call := range calls {
		function, sound := call["function"].(Object)
		if !sound { // a model's mistake, which comes in one piece
			Send(w, Chunk(Object{"tool_calls": []Object{call}}, nil))
			continue
		}
		opening := Object{"index": i, "id": call["id"], "type": "function", "function": Object{"name": function["name"], "arguments": ""}}
		Send(w, Chunk(Object{"tool_calls": []Object{opening}}, nil))
		for _, letter := range function["arguments"].(string) {
			Send(w, Chunk(Object{"tool_calls": []Object{{"index": i, "function": Object{"arguments": string(letter)}}}}, nil))
		}
	}
	Send(w, Chunk(Object{}, reason)+fmt.Sprintf("data: %s\n\ndata: [DONE]\n\n", envelope("chat.completion.chunk", usage)))
}

// Chunk returns one event of a stream. reason is nil but in a choice's last.
func Chunk(delta Object, reason any) string {
	return fmt.Sprintf("data: %s\n\n", envelope("chat.completion.chunk", nil, Object{"index": 0, "delta": delta, "finish_reason": reason}))
}

// Send writes part of a stream at once.
func Send(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(w, text) // a script that cares watches its request's context
	_ = http.NewResponseController(w).Flush()
}

func envelope(kind string, usage Object, choices ...Object) string {
	encoded, err := json.Marshal(Object{"id": "chatcmpl-1", "object": kind, "created": 1, "model": "real-id", "choices": append([]Object{}, choices...), "usage": usage})
	if err != nil {
		panic(err)
	}
	return string(encoded)
}
