package cli

import (
	"strings"

	"arenabridge/internal/action"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
)

type pendingCmd struct{}

func (pendingCmd) Run(e *env) error {
	return list(e, e.bridge.Pending, func(actions []operator.Action) string { return actionTable(actions, "Nothing waits.") })
}

type showCmd struct {
	ID actionID `arg:"" help:"An action's id, from pending or log."`
}

func (c showCmd) Run(e *env) error {
	shown, err := e.bridge.Show(string(c.ID))
	if err != nil {
		return err
	}
	shown.Diffs = nil // they are for the window; the diff is here
	text := actionText(shown)
	if shown.Command != nil {
		output, err := e.bridge.Output(operator.OutputRequest{ID: shown.ID})
		if err != nil {
			return err
		}
		text = words("\n", text, outputText(output))
	}
	return e.print(shown, text)
}

type approveCmd struct {
	ID       actionID   `arg:"" help:"An action's id, from pending or log."`
	Tier     tier       `placeholder:"TIER" help:"For a pairing: a lower tier than it asked for."`
	Remember bool       `help:"For a command: allow exactly this one again for this grant. For a call: always allow its tool."`
	Always   bool       `help:"For a command: always allow exactly this one in this folder, for later grants too."`
	Digest   string     `help:"Approve only if the action still has this digest (default: the one last shown)."`
	Only     []hunkFlag `sep:"none" placeholder:"PATH[:HUNK]" help:"Write only this file of a patch, or this hunk of it, counted from 1. Repeat it for more."`
	Message  string     `placeholder:"TEXT" help:"For a commit: use this message in place of the proposed one."`
	Note     string     `placeholder:"TEXT" help:"Words for the agent."`
	Commenting
}

func (c approveCmd) Run(e *env) error {
	approved, err := e.bridge.Approve(operator.ApproveRequest{
		ID: string(c.ID), Tier: string(c.Tier), Remember: c.Remember, Always: c.Always, Digest: c.Digest,
		Note: c.Note, Message: c.Message, Comments: c.comments(), Only: selection(c.Only),
	})
	if err != nil {
		return err
	}
	if approved.Error != nil && approved.Status.IsError() {
		return approved.Error
	}
	if approved.Status == action.Pending {
		return fault.Newf(fault.Conflict, "Its files changed first, so %s was computed again.", c.ID).Hintf("Look at it again, then decide.")
	}
	return e.print(approved, outcomeText(approved))
}

type denyCmd struct {
	ID     actionID `arg:"" help:"An action's id, from pending or log."`
	Reason string   `placeholder:"TEXT" help:"Tell the agent why."`
	Commenting
}

func (c denyCmd) Run(e *env) error {
	return show(e, e.bridge.Deny, operator.DenyRequest{ID: string(c.ID), Reason: c.Reason, Comments: c.comments()}, outcomeText)
}

type cancelCmd struct {
	ID actionID `arg:"" help:"An action's id, from pending or log."`
}

func (c cancelCmd) Run(e *env) error { return show(e, e.bridge.Cancel, string(c.ID), outcomeText) }

type unattendedCmd struct {
	On  unattendedOnCmd  `cmd:"" help:"Write the patches of the grants alive now without approval, sensitive files aside."`
	Off unattendedOffCmd `cmd:"" help:"Ask for approval again."`
}

type unattendedOnCmd struct {
	Confirm bool     `help:"You accept that patches are written unseen."`
	Grant   string   `placeholder:"ID" help:"Cover only this grant."`
	For     duration `placeholder:"1h" help:"Turn it off again after this long."`
}

func (c unattendedOnCmd) Run(e *env) error {
	request := operator.UnattendedRequest{Confirm: c.Confirm, Grant: c.Grant, For: string(c.For)}
	return show(e, e.bridge.UnattendedOn, request, func(u action.Unattended) string { return "Unattended mode is " + unattendedText(u) + "." })
}

type unattendedOffCmd struct{}

func (unattendedOffCmd) Run(e *env) error {
	return e.done(e.bridge.UnattendedOff(), "Unattended mode is off.")
}

func unattendedText(u action.Unattended) string {
	if !u.On {
		return "off"
	}
	return "on for " + strings.Join(u.Grants, ", ") + " until " + localTime(u.Until, "you turn it off")
}
