package modelrun

import (
	"encoding/json/v2"

	"arenabridge/internal/agent/gateway"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
)

const (
	bytesPerToken = 4 // for the token limit, where a model reports no usage
	// noticeableGrowth is more text than a chat template leaves out from one step to the next.
	noticeableGrowth = 2 << 10
)

var noticePromptCut = fault.DefineNotice("runner.prompt_cut",
	"The model read only {tokens} tokens of a longer prompt: its server seems to have cut the rest, so it may not have seen its task or what it read.",
	"Give it a larger context (in Ollama, OLLAMA_CONTEXT_LENGTH), then check its work.")

// count adds a step's tokens to the progress, and warns if they show that the prompt was cut.
func (r *run) count(fields object, answer []byte, usage gateway.Usage) {
	if usage.Input == nil || usage.Output == nil || *usage.Input+*usage.Output <= 0 {
		request, _ := json.Marshal(fields, jsonform.Stable) // it has just been sent
		r.progress.Tokens += (len(request) + len(answer)) / bytesPerToken
		r.progress.Estimated = true
		return
	}
	r.progress.Tokens += *usage.Input + *usage.Output
	// A conversation only grows. A count that stands still means that its older messages were dropped.
	size := 0
	for _, message := range r.messages {
		size += len(textOf(message["content"]))
	}
	if usage.PromptCut || *usage.Input > 0 && *usage.Input <= r.lastInput && size-r.lastSize >= noticeableGrowth {
		r.progress.Warning = noticePromptCut.With("tokens", *usage.Input)
	}
	r.lastInput, r.lastSize = *usage.Input, size
}
