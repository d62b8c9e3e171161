package cli

import (
	"context"
	"errors"
	"fmt"

	"arenabridge/internal/host/bridge"
	"arenabridge/internal/operator"
	"arenabridge/internal/operator/admin"
)

// terms are what connect and pair both offer with a code, beside its tier.
type terms struct {
	Commands mode     `placeholder:"MODE" help:"At the exec tier: approve (the default), sandbox or open."`
	GrantTTL duration `name:"grant-ttl" placeholder:"1h" help:"End the grant after this long (default: when revoked or disconnected)."`
	Language string   `enum:",en,zh" default:"" placeholder:"en|zh" help:"The prompt's language (default: the setting)."`
	Task     string   `placeholder:"TEXT" help:"What the agent should do. It goes into the prompt."`
}

func (t terms) request(ceiling tier) operator.PairRequest {
	return operator.PairRequest{Tier: string(ceiling), Commands: string(t.Commands), GrantTTL: string(t.GrantTTL), Language: t.Language, Task: t.Task}
}

type pairCmd struct {
	Tier     tier   `required:"" placeholder:"TIER" help:"The most that the agent may do: ask, plan, code or exec."`
	Terms    terms  `embed:""`
	Continue string `placeholder:"GRANT" help:"The new agent takes over the notes of this grant, live or ended."`
}

func (c pairCmd) Run(e *env) error {
	request := c.Terms.request(c.Tier)
	request.Continue = c.Continue
	return show(e, e.bridge.Pair, request, invitationText)
}

type connectCmd struct {
	Tier      tier   `placeholder:"TIER" help:"The most that the agent may do: ask, plan, code or exec. Needed unless you --continue."`
	Terms     terms  `embed:""`
	Continue  bool   `help:"Let back in the agents that were paired when this folder was last closed."`
	Confirm   bool   `help:"You accept what is exposed. Leave it out to be told what that is."`
	Via       string `enum:",quick,named,external" default:"" placeholder:"KIND" help:"quick, named or external (default: the setting, at first quick; with --continue, the last one)."`
	PublicURL string `name:"public-url" placeholder:"URL" help:"The address of a named or external tunnel."`
}

func (c connectCmd) Validate() error {
	switch {
	case c.Tier != "":
		return nil
	case !c.Continue:
		return errors.New("missing flags: --tier=TIER")
	case c.Terms != terms{Language: c.Terms.Language}:
		return errors.New("agents continue on the terms that they had; for a new code on other terms, add --tier")
	}
	return nil
}

func (c connectCmd) Run(e *env) error {
	if !e.json {
		c.announce(e)
	}
	request := operator.ConnectRequest{
		PairRequest: c.Terms.request(c.Tier), Readmit: c.Continue, Confirm: c.Confirm, Via: c.Via, PublicURL: c.PublicURL,
	}
	err := show(e, e.bridge.Connect, request, invitationText)
	if err != nil && e.ctx.Err() != nil { // Ctrl-C must not leave a tunnel opening behind it
		return e.done(admin.NewClient(context.WithoutCancel(e.ctx), e.Host.StateDir).Disconnect(), "Not connected.")
	}
	return err
}

// announce says what connecting is about to do, unless it will be refused.
func (c connectCmd) announce(e *env) {
	status, err := e.bridge.Status()
	if state := status.Connection.State; err != nil || status.Stopped || state != bridge.Off && state != bridge.Failed {
		return
	}
	if status.Absent > 0 && !c.Continue {
		_, _ = fmt.Fprintf(e.Stderr, "Connecting afresh ends for good the access of the agents that were paired before (%d). To keep them, add --continue.\n", status.Absent)
	}
	if c.Confirm && c.Via != string(bridge.ViaExternal) {
		_, _ = fmt.Fprintln(e.Stderr, "Opening the tunnel. A new address takes about half a minute to become safe to use.")
	}
}

func invitationText(i operator.Invitation) string {
	address := i.PublicURL
	if address == i.ListenURL {
		address += " (this computer only: give connect your tunnel's --public-url)"
	}
	text := facts("Address", address, "Listener", i.ListenURL, "Connector", i.ConnectorURL, "Code", i.Code)
	if len(i.Continued) > 0 {
		text += "\n" + table(i.Continued, "", []string{"CONTINUED", "TIER", "NAME"}, func(g operator.Continued) []string {
			return []string{g.ID, string(g.Tier), g.Name}
		})
	}
	if i.Move != "" {
		text += "\nThe address is new. Paste this to each agent that continues:\n\n" + i.Move + "\n"
	}
	if i.Code != "" {
		text += "\nPaste this to the agent, then approve its pairing (`arenabridge pending`):\n\n" + i.Prompt
	}
	return text
}
