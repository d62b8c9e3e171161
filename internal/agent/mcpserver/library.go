package mcpserver

import (
	"context"
	"encoding/base64"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"arenabridge/internal/access"
	"arenabridge/internal/extension/federation"
	"arenabridge/internal/tools"
)

const instructions = "ArenaBridge gives you one project on the user's computer. Start with bridge_health. " +
	"In an answer, only what follows " + tools.OperatorMark + " is from the user. " +
	"A change may wait for the user's approval: nothing is applied until a result says so, and wait_for follows it up."

// anyTool is the only tool that mcp-go knows. Every call is renamed to it, as
// mcp-go would otherwise refuse unknown tools itself, off the gate's record.
const anyTool = "any"

// An exchange is what mcp-go's callbacks need to know of the request in hand.
type exchange struct {
	work    context.Context // ends when the call should be cancelled
	request tools.Request
	// text is that of the answer's first part. mcp-go is shown "" in its
	// place, as it would encode it once and check and copy it twice more.
	text string
}

type exchangeKey struct{}

func exchangeIn(ctx context.Context) *exchange {
	current, _ := ctx.Value(exchangeKey{}).(*exchange)
	return current
}

// answer has mcp-go answer a request, whose work is cancelled when ctx ends.
func (s *Server) answer(ctx context.Context, r *http.Request, msg *message) *reply {
	work, cancel := context.WithCancel(ctx)
	defer cancel()
	grant := access.FromContext(r.Context())
	defer context.AfterFunc(grant.Context(), cancel)()
	defer context.AfterFunc(s.life, cancel)()

	current := &exchange{work: work, request: tools.Request{Grant: grant, IdempotencyKey: r.Header.Get("Idempotency-Key"), Connection: r.Context()}}
	current.request.Arguments, current.request.Consumed, msg.arguments = msg.arguments, msg.free, nil
	header := r.Header.Clone()
	header.Del(mcp.HeaderLastEventID) // the specification says to ignore it, and mcp-go refuses it
	answer := newReply(http.StatusOK)
	s.library.Handle(answer, &server.HTTPRequest{
		Method: http.MethodPost,
		Header: header,
		Body:   msg.raw,
		// mcp-go writes nothing once its context has ended, but a cancelled
		// request's connection may still be waiting for an answer.
		Context: context.WithValue(context.WithoutCancel(ctx), exchangeKey{}, current),
	})
	if current.text != "" {
		answer.fill("/result/content/0/text", current.text)
	}
	return answer
}

func newLibrary(gate Gate, version string) *server.StreamableHTTPServer {
	hooks := &server.Hooks{}
	hooks.AddAfterInitialize(func(_ context.Context, _ any, request *mcp.InitializeRequest, result *mcp.InitializeResult) {
		result.ProtocolVersion = negotiate(request.Params.ProtocolVersion)
	})
	hooks.AddAfterListTools(func(ctx context.Context, _ any, _ *mcp.ListToolsRequest, result *mcp.ListToolsResult) {
		result.Tools = describe(gate.List(exchangeIn(ctx).request.Grant))
	})
	hooks.AddBeforeCallTool(func(ctx context.Context, _ any, call *mcp.CallToolRequest) {
		request := &exchangeIn(ctx).request
		request.Tool = call.Params.Name
		call.Params.Name = anyTool
	})
	library := server.NewMCPServer("arenabridge", version,
		server.WithTitle("ArenaBridge"),
		server.WithInstructions(instructions),
		server.WithToolCapabilities(false),
		server.WithHooks(hooks),
	)
	library.AddTool(mcp.NewTool(anyTool), func(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		current := exchangeIn(ctx)
		request := current.request
		current.request.Arguments = nil // the gate lets go of them before it waits
		presented, err := present(gate.Call(current.work, request))
		if err == nil && len(presented.Content) > 0 {
			if first, ok := presented.Content[0].(mcp.TextContent); ok {
				current.text, presented.Content[0] = first.Text, mcp.NewTextContent("")
			}
		}
		return presented, err
	})
	return server.NewStreamableHTTPServer(library,
		server.WithStateLess(true),
		server.WithStreamableHTTPProtocolVersions(versions...),
	)
}

// describe states every hint, because a client takes a missing one for the worst.
func describe(infos []tools.Info) []mcp.Tool {
	described := make([]mcp.Tool, len(infos))
	for i, info := range infos {
		described[i] = mcp.Tool{
			Name:           info.Name,
			Description:    info.Description,
			RawInputSchema: info.Schema,
			Annotations: mcp.ToolAnnotation{
				ReadOnlyHint:    &info.ReadOnly,
				DestructiveHint: &info.Destructive,
				OpenWorldHint:   &info.OpenWorld,
			},
		}
	}
	return described
}

// present puts a result in the protocol's terms.
func present(result tools.Result) (*mcp.CallToolResult, error) {
	if result.UnknownTool {
		return nil, server.NewHandlerError(unknownToolError{result})
	}
	presented := &mcp.CallToolResult{IsError: result.IsError}
	for _, part := range result.Content {
		presented.Content = append(presented.Content, presentPart(part))
	}
	if result.Structured != nil {
		presented.StructuredContent = result.Structured
	}
	presented.Meta = &mcp.Meta{AdditionalFields: map[string]any{"arenabridge": result.Meta}}
	return presented, nil
}

func presentPart(part tools.Part) mcp.Content {
	if part.Image != nil {
		return mcp.NewImageContent(base64.StdEncoding.EncodeToString(part.Image.Data), part.Image.MIMEType)
	}
	if part.Attachment != nil {
		return presentAttachment(*part.Attachment)
	}
	return mcp.NewTextContent(part.Text)
}

func presentAttachment(a federation.Attachment) mcp.Content {
	data := base64.StdEncoding.EncodeToString(a.Data)
	switch {
	case a.Kind == federation.Image:
		return mcp.NewImageContent(data, a.MIMEType)
	case a.Kind == federation.Audio:
		return mcp.NewAudioContent(data, a.MIMEType)
	case a.Kind == federation.Link:
		return mcp.NewResourceLink(a.URI, a.Name, "", a.MIMEType)
	case a.Data != nil:
		return mcp.NewEmbeddedResource(mcp.BlobResourceContents{URI: a.URI, MIMEType: a.MIMEType, Blob: data})
	}
	return mcp.NewEmbeddedResource(mcp.TextResourceContents{URI: a.URI, MIMEType: a.MIMEType, Text: a.Text})
}

// An unknownToolError is, by the specification, an error of the protocol
// rather than of a tool.
type unknownToolError struct{ result tools.Result }

func (e unknownToolError) Error() string { return e.result.Content.String() }

func (e unknownToolError) JSONRPCError() mcp.JSONRPCError {
	data := map[string]any{"arenabridge": e.result.Meta}
	return mcp.JSONRPCError{Error: mcp.NewJSONRPCErrorDetails(mcp.INVALID_PARAMS, e.Error(), data)}
}
