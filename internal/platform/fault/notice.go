package fault

import (
	"fmt"
	"maps"
	"strings"
)

// A Notice is something to tell the operator that is no failure, such as a
// warning on a patch. Its key and arguments let the window show it in another
// language. Its methods return copies, so a defined Notice can be shared.
type Notice struct {
	Message string            `json:"message"`
	Hint    string            `json:"hint"` // the next step, if there is one
	Key     string            `json:"key,omitempty"`
	Args    map[string]string `json:"args,omitempty"`
	// Cause is what filled {cause}, if that can be translated too.
	Cause *Notice `json:"cause,omitzero"`

	template *Notice // the definition, with its placeholders unfilled
}

// DefineNotice declares a translatable notice. Message and hint may hold
// {name} placeholders, which [Notice.With] fills.
func DefineNotice(key, message, hint string) *Notice {
	return &Notice{Key: key, Message: message, Hint: hint, template: &Notice{Message: message, Hint: hint}}
}

// With returns n with the placeholder {name} filled.
func (n *Notice) With(name string, value any) *Notice {
	filled := *n
	filled.Args = map[string]string{}
	maps.Copy(filled.Args, n.Args)
	filled.Args[name] = fmt.Sprint(value)
	if n.template != nil {
		// One pass over the template, so that braces in a value stay text.
		var pairs []string
		for name, value := range filled.Args {
			pairs = append(pairs, "{"+name+"}", value)
		}
		fill := strings.NewReplacer(pairs...)
		filled.Message, filled.Hint = fill.Replace(n.template.Message), fill.Replace(n.template.Hint)
	}
	return &filled
}

// Because returns n with an error's text in the placeholder {cause}.
func (n *Notice) Because(cause error) *Notice {
	filled := n.With("cause", cause)
	filled.Cause = translation(cause)
	return filled
}

// Citing returns n with another notice in the placeholder {cause}.
func (n *Notice) Citing(cause *Notice) *Notice {
	filled := n.With("cause", cause)
	filled.Cause = cause
	return filled
}

// String returns the message followed by the hint.
func (n *Notice) String() string { return strings.TrimSpace(n.Message + " " + n.Hint) }
