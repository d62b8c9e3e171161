package modelrun

import (
	"context"
	"slices"

	"arenabridge/internal/agent/gateway"
	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/tools"
)

var errNoToolCall = fault.Define(fault.Unavailable, "runner.no_tool_call",
	"The model answered, but did not make the tool call that it was asked for, so it can't do tasks. It said: \"{reply}\"",
	"Choose a model that supports tool calls, and check that its server has them turned on. An editor can still chat with this one.")

// Probe asks a model to call a tool, just as a task would, and fails unless it does. Nothing is executed.
// It returns what the model said, or if it only made the call, that.
func Probe(ctx context.Context, g *gateway.Gateway, alias string, by ledger.By) (reply string, _ gateway.Usage, _ error) {
	answer, usage, err := g.Complete(ctx, gateway.Caller{By: by}, alias, object{
		"messages": []object{{"role": "user", "content": "Call the tool report_ready, with the word OK."}},
		"tools": functions([]tools.Info{{
			Name: "report_ready", Description: "Reports that you are ready.",
			Schema: []byte(`{"type":"object","properties":{"word":{"type":"string"}},"required":["word"]}`),
		}}),
	})
	if err != nil {
		return "", usage, err
	}
	t := readTurn(answer)
	i := slices.IndexFunc(t.calls, func(call toolCall) bool { return call.name != "" && call.arguments.IsValid(jsonform.Tolerant) })
	if i < 0 {
		return "", usage, errNoToolCall.With("reply", charset.Clip(t.text, 200, "…"))
	}
	if t.text == "" {
		t.text = t.calls[i].name + " " + string(t.calls[i].arguments)
	}
	return charset.Clip(t.text, maxMessage, "…"), usage, nil
}
