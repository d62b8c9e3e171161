package operator

import (
	"fmt"
	"slices"

	"arenabridge/internal/extension/federation"
	"arenabridge/internal/platform/settings"
)

// A ToolChoice makes or withdraws one of the operator's choices for a server's tool.
type ToolChoice struct {
	Server string `json:"server"`
	Tool   string `json:"tool"`         // its own name, or SERVER__TOOL
	Off    bool   `json:"off,omitzero"` // withdraw it
	// Digest is the tool's as the operator saw it; "" is the present one. The choice lapses when it changes.
	Digest string `json:"digest,omitempty"`
}

// MarkReadOnly offers a tool to the ask and plan grants issued from now on. Its calls still wait for approval.
func (o *Operator) MarkReadOnly(choice ToolChoice) (federation.Status, error) {
	return o.choose(choice, "read-only", func(s *settings.Server) *map[string]string { return &s.ReadOnly })
}

// AlwaysAllow lets every grant that has a tool call it without approval, or withdraws that.
func (o *Operator) AlwaysAllow(choice ToolChoice) (federation.Status, error) {
	return o.choose(choice, "always allow", func(s *settings.Server) *map[string]string { return &s.AlwaysAllow })
}

func (o *Operator) choose(choice ToolChoice, what string, field func(*settings.Server) *map[string]string) (federation.Status, error) {
	if err := o.mayWiden(); err != nil && !choice.Off {
		return federation.Status{}, err
	}
	tool, err := o.chosenTool(choice, field)
	if err != nil {
		return federation.Status{}, err
	}
	local := o.localGrant()
	what = fmt.Sprintf("%s %s__%s: %t", what, choice.Server, tool.Name, !choice.Off)
	err = o.host.ChangeServer(choice.Server, what, o.by, func(s *settings.Server) {
		digests := field(s)
		if *digests == nil {
			*digests = map[string]string{}
		}
		if delete(*digests, tool.Name); !choice.Off {
			(*digests)[tool.Name] = tool.Digest
		}
	})
	if err != nil {
		return federation.Status{}, err
	}
	return o.statusAfter(choice.Server, local)
}

func (o *Operator) chosenTool(choice ToolChoice, field func(*settings.Server) *map[string]string) (federation.Definition, error) {
	status, err := o.host.Servers.Status(choice.Server)
	if err != nil {
		return federation.Definition{}, err
	}
	// A choice can be withdrawn even if its tool is no longer listed.
	if saved := o.host.Settings.Get().Servers[choice.Server]; choice.Off && (*field(&saved))[choice.Tool] != "" {
		return federation.Definition{Name: choice.Tool}, nil
	}
	i := slices.IndexFunc(status.Tools, func(t federation.Tool) bool { return t.Name == choice.Tool || t.FullName == choice.Tool })
	if i < 0 {
		return federation.Definition{}, federation.ErrNoTool.With("name", choice.Server).With("tool", choice.Tool)
	}
	tool := status.Tools[i].Definition
	if !choice.Off && choice.Digest != "" && choice.Digest != tool.Digest {
		return tool, federation.ErrChanged.With("tool", tool.FullName)
	}
	return tool, nil
}

// callOf returns what an action calls, or nil if it is not a federated call.
func (o *Operator) callOf(id string) *federation.CallDetail {
	b, err := o.host.Bridge()
	if err != nil {
		return nil
	}
	view, err := b.Actions.Get(id)
	if err != nil {
		return nil
	}
	described, _ := describe(b, view) // what can't be described has no call
	return described.Call
}

// approveAlways approves a call, and then always allows its tool as the call showed it.
func (o *Operator) approveAlways(request ApproveRequest) (Action, error) {
	request.Remember = false
	approved, err := o.Approve(request)
	if err != nil {
		return Action{}, err
	}
	call := approved.Call
	_, err = o.AlwaysAllow(ToolChoice{Server: call.Server, Tool: call.Tool, Digest: call.ToolDigest})
	return approved, err
}
