package federation

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/memory"
)

// mcp-go decodes an answer whole or not at all, so each is sifted on its way there. It finds a
// transport's optional methods by type assertion, so each kind needs a wrapper of its own.
type (
	siftedStdio struct {
		*transport.Stdio
		link *link
	}
	siftedSSE struct {
		*transport.SSE
		link *link
	}
	siftedHTTP struct {
		*transport.StreamableHTTP
		link *link
	}
)

func (t siftedStdio) SendRequest(ctx context.Context, request transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
	return t.link.sift(ctx, t.Stdio, request)
}

func (t siftedSSE) SendRequest(ctx context.Context, request transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
	return t.link.sift(ctx, t.SSE, request)
}

func (t siftedHTTP) SendRequest(ctx context.Context, request transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
	return t.link.sift(ctx, t.StreamableHTTP, request)
}

// answerKey finds, in a call's context, where its answer goes.
type answerKey struct{}

// A listRefusal is a live server's own answer that it has no list of tools to give.
type listRefusal struct{ error }

func (r listRefusal) Unwrap() error { return r.error }

// sift sends a request. Of a listing it leaves the tools that can be decoded, and it reads a call's result itself.
func (l *link) sift(ctx context.Context, carrier transport.Interface, request transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
	response, err := carrier.SendRequest(ctx, request)
	if err == nil {
		err = memory.Reserve(ctx, answerCost*int64(len(response.Result)))
	}
	if err != nil {
		return nil, err
	}
	var result map[string]jsontext.Value
	readable := response.Error == nil && json.Unmarshal(response.Result, &result, jsonform.Tolerant) == nil && result != nil
	switch method := mcp.MCPMethod(request.Method); {
	case method == mcp.MethodToolsList && response.Error != nil:
		return nil, listRefusal{response.Error.AsError()}
	case method == mcp.MethodToolsList:
		var tools []jsontext.Value
		if !readable || json.Unmarshal(result["tools"], &tools, jsonform.Tolerant) != nil {
			return nil, listRefusal{errNoList}
		}
		result["tools"], err = json.Marshal(soundTools(ctx, tools), jsonform.Stable)
	case method == mcp.MethodToolsCall && readable:
		if answer, ok := ctx.Value(answerKey{}).(*Answer); ok {
			*answer = readAnswer(result["content"], result["structuredContent"], l.log.masking())
		}
		delete(result, "structuredContent")
		result["content"] = jsontext.Value("[]")
	default:
		return response, nil
	}
	if err != nil {
		return nil, err
	}
	delete(result, "_meta")
	response.Result, err = json.Marshal(result, jsonform.Stable)
	return response, err
}

// soundTools returns the tools that can be decoded, with only the fields that we use.
func soundTools(ctx context.Context, listed []jsontext.Value) []any {
	sound := []any{}
	for _, raw := range listed[:min(len(listed), maxTools+1)] { // one more shows that there are too many
		var tool struct {
			Name        string         `json:"name"`
			Description string         `json:"description"`
			InputSchema jsontext.Value `json:"inputSchema,omitzero"`
		}
		err := json.Unmarshal(raw, &tool, jsonform.Tolerant)
		if err == nil && tool.InputSchema != nil {
			err = json.Unmarshal(tool.InputSchema, new(mcp.ToolInputSchema), jsonform.Tolerant)
		}
		if err != nil || tool.Name == "" {
			noteMalformed(ctx, mcp.Tool{Name: tool.Name}, err)
		} else {
			sound = append(sound, tool)
		}
	}
	return sound
}

// malformedKey finds, in a listing's context, the names of the tools that were left out of its page.
type malformedKey struct{}

func noteMalformed(ctx context.Context, tool mcp.Tool, _ error) {
	if names, ok := ctx.Value(malformedKey{}).(*[]string); ok {
		*names = append(*names, tool.Name)
	}
}
