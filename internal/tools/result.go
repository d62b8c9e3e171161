package tools

import (
	"encoding/json/jsontext"

	"arenabridge/internal/action"
	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
)

// maxText is the most text in one answer, command output aside.
const maxText = 64 << 10

// A Result is a tool's answer. Its text suffices alone; Meta is for programs.
type Result struct {
	Content     Content
	Structured  jsontext.Value // another server's structuredContent
	IsError     bool
	Meta        Meta
	UnknownTool bool

	// follow, if set, says that the answer is an action's, and is yet to be waited for.
	follow *follow
	// remarks are the operator's words about that action.
	remarks []Part
	// delivered, if set, is called when the answer goes to a caller that is still there.
	delivered func()
}

// Meta is _meta.arenabridge. Each field is there where it applies, zero or not.
type Meta struct {
	ID        string        `json:"id,omitempty"`
	Status    action.Status `json:"status,omitempty"`
	Code      fault.Code    `json:"code,omitempty"`
	ExitCode  *int          `json:"exit_code,omitzero"`
	Total     *int          `json:"total,omitzero"`
	Truncated *bool         `json:"truncated,omitzero"`
	Masked    *int          `json:"masked,omitzero"`   // how many secret values are hidden
	Partial   bool          `json:"partial,omitzero"`  // the operator approved only part of a patch
	Messages  int           `json:"messages,omitzero"` // how many of the operator's are in the text
}

func failure(err error) Result {
	refusal := fault.From(err)
	return Result{Content: Text(charset.Clip(refusal.Error(), maxText-16, " [cut]")), IsError: true, Meta: Meta{Code: refusal.Code}}
}

// clip cuts text to at most limit bytes, between characters.
func clip(text string, limit int) (clipped string, cut bool) {
	return charset.Clip(text, limit, ""), len(text) > limit
}
