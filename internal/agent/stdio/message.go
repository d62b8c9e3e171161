package stdio

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"regexp"

	"github.com/mark3labs/mcp-go/mcp"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
)

var (
	errNotJSON = fault.Define(fault.Invalid, "relay.not_json",
		"A line on standard input is not JSON: {cause}.", "Send one JSON-RPC message on each line, in UTF-8.")
	errOverlong = fault.Define(fault.TooLarge, "relay.too_large",
		"A message is over the limit of {limit} MiB.", "Send it in smaller parts.")
)

// A message is as much of a client's message as relaying needs. Judging it is
// left to the bridge.
type message struct {
	ID     jsontext.Value `json:"id"`
	Method mcp.MCPMethod  `json:"method"`
	Params struct {
		RequestID mcp.RequestId `json:"requestId"`
		Name      string        `json:"name"`
		URI       string        `json:"uri"`
		Meta      struct {
			Version string `json:"io.modelcontextprotocol/protocolVersion"`
		} `json:"_meta"`
	} `json:"params"`

	raw []byte
}

// An SDK writes a request's id either before or after its params.
const (
	plainMember = `\s*"\w+"\s*:\s*"[^"\\]*"\s*`
	idMember    = `\s*"id"\s*:\s*(0|-?[1-9]\d*|"[\w.:-]*")\s*`
)

var (
	leadingID  = regexp.MustCompile(`^\{(?:` + plainMember + `,)*` + idMember + `,`)
	trailingID = regexp.MustCompile(`,` + idMember + `(?:,` + plainMember + `)*\}$`)
)

// parse returns the line's message. With an error, only its ID may be set.
func (l line) parse() (*message, error) {
	msg := &message{raw: l.text}
	if l.overlong {
		// Without its id, the refusal would leave the client waiting.
		if found := leadingID.FindSubmatch(l.text[:tailSize]); found != nil {
			msg.ID = found[1]
		} else if found := trailingID.FindSubmatch(l.text[len(l.text)-tailSize:]); found != nil {
			msg.ID = found[1]
		}
		return msg, errOverlong.With("limit", maxLine>>20)
	}
	if json.Unmarshal(l.text, msg, jsonform.Tolerant) == nil {
		return msg, nil
	}
	if malformed := json.Unmarshal(l.text, new(jsontext.Value), jsonform.Tolerant); malformed != nil {
		return &message{raw: l.text}, errNotJSON.Because(malformed)
	}
	// Reading ended at a member of another type. The bridge's refusal needs the id, which may come after it.
	var members map[string]jsontext.Value
	if json.Unmarshal(l.text, &members, jsonform.Tolerant) == nil {
		msg.ID = members["id"]
		_ = json.Unmarshal(members["method"], &msg.Method, jsonform.Tolerant) // it may be that member
	}
	return msg, nil
}

func (m *message) isNotification() bool { return m.ID == nil && m.Method != "" }
func (m *message) isModern() bool       { return m.Params.Meta.Version != "" }
func (m *message) opensSession() bool   { return m.Method == mcp.MethodInitialize && !m.isModern() }

func (m *message) cancels(request *message) bool {
	var id mcp.RequestId
	return json.Unmarshal(request.ID, &id, jsonform.Tolerant) == nil && id.String() == m.Params.RequestID.String()
}

// refusal returns the errors that answer m, or nil if it holds only notifications.
func (m *message) refusal(err error) []byte {
	var batch []message
	if json.Unmarshal(m.raw, &batch, jsonform.Tolerant) != nil || len(batch) == 0 {
		if m.isNotification() {
			return nil
		}
		return failure(m.ID, mcp.INTERNAL_ERROR, err)
	}
	var answers [][]byte
	for _, member := range batch {
		if answer := member.refusal(err); answer != nil {
			answers = append(answers, answer)
		}
	}
	if answers == nil {
		return nil
	}
	return fmt.Appendf(nil, "[%s]", bytes.Join(answers, []byte(",")))
}

// failure returns the JSON-RPC error that answers request id.
func failure(id jsontext.Value, code int, err error) []byte {
	data := map[string]any{"arenabridge": map[string]any{"code": fault.CodeOf(err)}}
	return errorAnswer(id, mcp.NewJSONRPCErrorDetails(code, err.Error(), data))
}

func errorAnswer(id jsontext.Value, details mcp.JSONRPCErrorDetails) []byte {
	answer, _ := json.Marshal(struct { // all of it came from valid JSON
		JSONRPC string                  `json:"jsonrpc"`
		ID      jsontext.Value          `json:"id"`
		Error   mcp.JSONRPCErrorDetails `json:"error"`
	}{mcp.JSONRPC_VERSION, id, details}, jsonform.Stable)
	return answer
}
