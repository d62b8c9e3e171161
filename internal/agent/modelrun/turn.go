package modelrun

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"strings"

	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/tools"
)

type object = map[string]any

// A turn is what a model said at one step.
type turn struct {
	message object // to send back, with whatever its provider added, such as reasoning_content
	text    string
	calls   []toolCall
	reason  string
}

// final reports whether the model wants no tool called.
func (t turn) final() bool { return len(t.calls) == 0 && t.reason != "tool_calls" }

// whole reports whether the model stopped because it had said all. Servers spell that in several ways.
func (t turn) whole() bool {
	return slices.Contains([]string{"", "stop", "eos", "eos_token", "end_turn", "stop_sequence"}, strings.ToLower(t.reason))
}

type toolCall struct {
	id, name  string
	arguments jsontext.Value // as given, valid or not: the gate judges them
}

func (c toolCall) equal(other toolCall) bool {
	return c.id == other.id && c.name == other.name && bytes.Equal(c.arguments, other.arguments)
}

// functions describes tools as the Chat Completions protocol does.
func functions(infos []tools.Info) []object {
	var described []object
	for _, info := range infos {
		described = append(described, object{
			"type": "function", "function": object{"name": info.Name, "description": info.Description, "parameters": info.Schema},
		})
	}
	return described
}

// readTurn takes what it can from an answer. An unreadable one is an empty turn.
func readTurn(answer []byte) turn {
	var completion struct {
		Choices []struct {
			Message      object `json:"message"`
			FinishReason string `json:"finish_reason"`
		} `json:"choices"`
	}
	if json.Unmarshal(answer, &completion, jsonform.Tolerant) != nil || len(completion.Choices) == 0 || completion.Choices[0].Message == nil {
		return turn{}
	}
	choice := completion.Choices[0]
	t := turn{message: choice.Message, text: strings.TrimSpace(textOf(choice.Message["content"])), reason: choice.FinishReason}
	proposed, isList := t.message["tool_calls"].([]any)
	if lone := t.message["tool_calls"]; !isList && lone != nil {
		proposed = []any{lone}
	}
	for i, given := range proposed {
		var call toolCall
		call, proposed[i] = readCall(given)
		t.calls = append(t.calls, call)
	}
	t.message["role"], t.message["tool_calls"] = "assistant", proposed
	if len(proposed) == 0 { // servers refuse an empty list
		delete(t.message, "tool_calls")
		t.message["content"] = t.text
	}
	return t
}

// textOf reads a message's content, which is a string or a list of parts.
func textOf(content any) string {
	text, _ := content.(string)
	parts, _ := content.([]any)
	for _, part := range parts {
		fields, _ := part.(object)
		text += textOf(fields["text"])
	}
	return text
}

// readCall returns a proposed call, and a well-formed copy for the
// conversation: servers refuse a history that holds their own model's mistakes.
func readCall(given any) (toolCall, object) {
	fields, ok := given.(object)
	if !ok {
		fields = object{}
	}
	function, _ := fields["function"].(object)
	id, _ := fields["id"].(string)
	name, _ := function["name"].(string)
	call := toolCall{id: cmp.Or(id, ledger.NewID("call")), name: name}
	if text, ok := function["arguments"].(string); ok {
		call.arguments = jsontext.Value(strings.TrimSpace(text))
	} else {
		call.arguments, _ = json.Marshal(function["arguments"], jsonform.Stable) // it came from JSON
	}
	echoed := string(call.arguments)
	if !strings.HasPrefix(echoed, "{") || !call.arguments.IsValid(jsonform.Tolerant) {
		echoed = "{}"
	}
	fields["id"], fields["type"], fields["function"] = call.id, "function", object{"name": cmp.Or(name, "unnamed"), "arguments": echoed}
	return call, fields
}
