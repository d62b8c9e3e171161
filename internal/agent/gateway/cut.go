package gateway

import (
	"encoding/json/v2"
	"slices"
	"strings"

	"arenabridge/internal/platform/jsonform"
)

// ReasonPromptCut is the Reason of a [Finished] event whose model read only part of its prompt.
const ReasonPromptCut = "prompt_cut"

// smallestContext is fewer tokens than any model's context holds, so no prompt under it was cut.
const smallestContext = 1000

// promptFields hold the text of a request that every model reads. Images and earlier reasoning may not count as tokens.
var promptFields = []string{"content", "text", "arguments", "description"}

// promptWasCut reports whether a model counted fewer tokens than the request can possibly have had.
// Ollama drops what does not fit its context, and this is the only sign that it gives.
func promptWasCut(body []byte, usage Usage) bool {
	// Most requests are cleared by their length alone: text has three or four bytes to a token.
	if usage.Input == nil || *usage.Input == 0 || len(body) < 5**usage.Input {
		return false
	}
	var request any
	if json.Unmarshal(body, &request, jsonform.Tolerant) != nil {
		return false
	}
	least := leastTokens("", request)
	return least > smallestContext && *usage.Input < least
}

// leastTokens counts one token for a word, and one for every eight bytes of a long one. Tokenizers need more.
func leastTokens(name string, value any) (count int) {
	switch value := value.(type) {
	case string:
		if slices.Contains(promptFields, name) {
			for word := range strings.FieldsSeq(value) {
				count += max(1, len(word)/8)
			}
		}
	case []any:
		for _, item := range value {
			count += leastTokens(name, item)
		}
	case object:
		for name, item := range value {
			count += leastTokens(name, item)
		}
	}
	return count
}
