package mcpserver

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"maps"
	"net/http"
	"strconv"

	"github.com/mark3labs/mcp-go/mcp"
)

// A reply is a whole HTTP answer, held until it is complete. mcp-go writes into
// one, and since a reply cannot stream, it never turns the answer into SSE.
type reply struct {
	bytes.Buffer

	status int
	header http.Header
}

func newReply(status int) *reply { return &reply{status: status, header: http.Header{}} }

func accepted() *reply { return newReply(http.StatusAccepted) }

// refuse returns a JSON-RPC error. The id is nil if the request's is unknown.
func refuse(status int, id jsontext.Value, code int, format string, args ...any) *reply {
	return jsonReply(status, struct {
		JSONRPC string                  `json:"jsonrpc"`
		ID      jsontext.Value          `json:"id,omitzero"`
		Error   mcp.JSONRPCErrorDetails `json:"error"`
	}{mcp.JSONRPC_VERSION, id, mcp.JSONRPCErrorDetails{Code: code, Message: fmt.Sprintf(format, args...)}})
}

// busy returns the refusal of a request that may be sent again shortly.
func busy(format string, args ...any) *reply {
	refusal := refuse(http.StatusTooManyRequests, nil, mcp.INTERNAL_ERROR, format, args...)
	refusal.Header().Set("Retry-After", "5")
	return refusal
}

func jsonReply(status int, value any) *reply {
	r := newReply(status)
	r.header.Set("Content-Type", "application/json")
	if err := json.MarshalWrite(r, value, jsontext.AllowInvalidUTF8(true)); err != nil {
		return newReply(http.StatusInternalServerError)
	}
	return r
}

// fill makes text the value of a member, if the reply has that member.
func (r *reply) fill(member jsontext.Pointer, text string) {
	before, value, after := cutMember(r.Bytes(), member)
	if value == nil {
		return
	}
	const escapes = 8 // room for one in this many characters
	whole := append(make([]byte, 0, r.Len()+len(text)+len(text)/escapes), before...)
	whole, _ = jsontext.AppendQuote(whole, text) // an invalid byte becomes U+FFFD
	r.Buffer = *bytes.NewBuffer(append(whole, after...))
}

func (r *reply) Header() http.Header    { return r.header }
func (r *reply) WriteHeader(status int) { r.status = status }
func (*reply) Flush()                   {}
func (*reply) CanStream() bool          { return false }

func (r *reply) send(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	// With a length, a client can tell a cut answer from a whole one.
	w.Header().Set("Content-Length", strconv.Itoa(r.Len()))
	w.WriteHeader(r.status)
	_, _ = r.WriteTo(w) // a client that has left needs no answer
}
