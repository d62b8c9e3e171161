package mcpserver

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"net/http"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
)

// The protocol versions, newest first.
var (
	legacyVersions = []string{mcp.ProtocolVersion20251125, mcp.ProtocolVersion20250618, mcp.ProtocolVersion20250326}
	versions       = slices.Concat([]string{mcp.ProtocolVersion20260728}, legacyVersions)
)

// A message is as much of a JSON-RPC message as routing needs.
type message struct {
	JSONRPC string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id"`
	Method  mcp.MCPMethod  `json:"method"`
	Params  struct {
		RequestID jsontext.Value `json:"requestId"`
		Meta      struct {
			Version string `json:"io.modelcontextprotocol/protocolVersion"`
		} `json:"_meta"`
	} `json:"params"`

	raw       []byte // with {} for its arguments
	arguments []byte
	free      func() // if set, says that the arguments are no longer held
}

// parse reads a message strictly. A repeated member could mean one thing here
// and another to mcp-go, and invalid UTF-8 would reach a file as U+FFFD.
func parse(body []byte) (*message, *reply) {
	msg := &message{raw: body}
	err := json.Unmarshal(body, msg)
	if _, malformed := errors.AsType[*jsontext.SyntacticError](err); malformed {
		return nil, refuse(http.StatusBadRequest, nil, mcp.PARSE_ERROR, "The body is not valid JSON in UTF-8: %v.", err)
	}
	if kind := msg.ID.Kind(); msg.ID != nil && kind != '"' && kind != '0' {
		return nil, refuse(http.StatusBadRequest, nil, mcp.INVALID_REQUEST, "An id must be a string or a number.")
	}
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && jsontext.Pointer("/params").Contains(wrong.JSONPointer) {
		return nil, refuse(http.StatusBadRequest, msg.ID, mcp.INVALID_PARAMS, "The value at %s has the wrong type.", wrong.JSONPointer)
	}
	if err != nil || msg.JSONRPC != mcp.JSONRPC_VERSION || msg.Method == "" {
		// That covers responses too: this server asks nothing of a client.
		return nil, refuse(http.StatusBadRequest, msg.ID, mcp.INVALID_REQUEST,
			`Send a JSON-RPC request or notification, with "jsonrpc": "2.0" and a "method".`)
	}
	if msg.Method == mcp.MethodToolsCall {
		msg.raw, msg.arguments = cutArguments(body)
	}
	if !fitsEnvelope(msg.raw) {
		return nil, refuse(http.StatusRequestEntityTooLarge, msg.ID, mcp.INVALID_REQUEST,
			"Apart from a tool's arguments, a message may hold %d KiB, in %d JSON tokens. Send less.", maxEnvelope>>10, maxTokens)
	}
	return msg, nil
}

func isBatch(body []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) }

func (m *message) isRequest() bool      { return m.ID != nil }
func (m *message) isNotification() bool { return m.ID == nil }

// isModern reports whether the header or the body claims the modern era. One
// claim is enough: if the other disagrees, the answer is that era's error.
func (m *message) isModern(header http.Header) bool {
	claimed := m.Params.Meta.Version
	return mcp.IsModernProtocol(header.Get(mcp.HeaderProtocolVersion)) ||
		claimed != "" && !slices.Contains(mcp.LegacyProtocolVersions(), claimed)
}

// sameID compares request ids by value, however each was spelled.
func sameID(a, b jsontext.Value) bool {
	var first, second mcp.RequestId
	return json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil && first.String() == second.String()
}
