package operator

import (
	"arenabridge/internal/command"
	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/fault"
)

var errAlwaysKind = fault.Define(fault.Invalid, "operator.always_kind",
	"Action {id} is a {kind}, and only a command can be always allowed in this project.", "Approve it without that option.")

// A RememberedCommand is a command that runs without asking.
type RememberedCommand struct {
	ID       string `json:"id"`
	Command  string `json:"command"`
	Cwd      string `json:"cwd"`
	Terminal bool   `json:"terminal"`
	Since    string `json:"since"`
	// GrantID names the one grant that may repeat it. With none, it is always allowed in this project.
	GrantID string `json:"grant_id,omitempty"`
}

func rememberedOf(p command.Permit) RememberedCommand {
	return RememberedCommand{ID: p.ID, Command: p.Command, Cwd: p.Cwd, Terminal: p.Terminal, Since: p.Since, GrantID: p.GrantID}
}

// RememberedCommands returns the commands that run without asking: those always allowed in
// this folder, and those allowed for one live grant. The list changes with the topics "remembered" and "grants".
func (o *Operator) RememberedCommands() ([]RememberedCommand, error) {
	return list(o, func(b *bridge.Bridge) ([]RememberedCommand, error) {
		permits, err := b.Commands.Remembered.List()
		return each(permits, rememberedOf), err
	})
}

// ForgetCommand has a remembered command ask again.
func (o *Operator) ForgetCommand(id string) error {
	b, err := o.host.Bridge()
	if err != nil {
		return err
	}
	return b.Commands.Remembered.Forget(id, o.by)
}

// approveForProject approves a command, and then always allows exactly it in this folder.
func (o *Operator) approveForProject(request ApproveRequest) (Action, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return Action{}, err
	}
	view, err := b.Actions.Get(request.ID)
	if err != nil {
		return Action{}, err
	}
	asked, err := describe(b, view)
	if err != nil {
		return Action{}, err
	}
	if asked.Command == nil {
		return Action{}, errAlwaysKind.With("id", view.ID).With("kind", view.Kind)
	}
	if err := command.CheckRemember(asked.Command.Detail); err != nil {
		return Action{}, err
	}
	request.Always, request.Remember = false, false
	approved, err := o.Approve(request)
	if err != nil {
		return Action{}, err
	}
	return approved, b.Commands.Remembered.AllowAlways(asked.Command.Detail, o.by)
}
