package cli

import (
	"context"
	"errors"
	"fmt"

	"arenabridge/internal/host/bridge"
	"arenabridge/internal/operator"
	"arenabridge/internal/operator/admin"
)

type pairCmd struct {
	Tier     tier     `required:"" placeholder:"TIER" help:"The most that the agent may do: ask, plan, code or exec."`
	Commands mode     `placeholder:"MODE" help:"At the exec tier: approve (the default), sandbox or open."`
	GrantTTL duration `name:"grant-ttl" placeholder:"1h" help:"End the grant after this long (default: when revoked or disconnected)."`
	Language string   `enum:",en,zh" default:"" placeholder:"en|zh" help:"The prompt's language (default: the setting)."`
	Task     string   `placeholder:"TEXT" help:"What the agent should do. It goes into the prompt."`
}

func (c pairCmd) request() operator.PairRequest {
	return operator.PairRequest{Tier: string(c.Tier), Commands: string(c.Commands), GrantTTL: string(c.GrantTTL), Language: c.Language, Task: c.Task}
}

func (c pairCmd) Run(e *env) error { return show(e, e.bridge.Pair, c.request(), invitationText) }

type connectCmd struct {
	Terms     pairCmd `embed:""`
	Confirm   bool    `help:"You accept what is exposed. Leave it out to be told what that is."`
	Via       string  `enum:",quick,named,external" default:"" placeholder:"KIND" help:"quick, named or external (default: the setting, at first quick)."`
	PublicURL string  `name:"public-url" placeholder:"URL" help:"The address of a named or external tunnel."`
}

func (c connectCmd) Run(e *env) error {
	if c.Confirm && !e.json && c.Via != string(bridge.ViaExternal) {
		_, _ = fmt.Fprintln(e.Stderr, "Opening the tunnel. A new address takes about half a minute to become safe to use.")
	}
	request := operator.ConnectRequest{PairRequest: c.Terms.request(), Confirm: c.Confirm, Via: c.Via, PublicURL: c.PublicURL}
	err := show(e, e.bridge.Connect, request, invitationText)
	if err != nil && e.ctx.Err() != nil { // Ctrl-C must not leave a tunnel opening behind it
		return e.done(admin.NewClient(context.WithoutCancel(e.ctx), e.Host.StateDir).Disconnect(), "Not connected.")
	}
	return err
}

func invitationText(i bridge.Invitation) string {
	address := i.PublicURL
	if address == i.ListenURL {
		address += " (this machine only: give connect your tunnel's --public-url)"
	}
	return facts("Address", address, "Listener", i.ListenURL, "Connector", i.ConnectorURL, "Code", i.Code) +
		"\nPaste this to the agent, then approve its pairing (`arenabridge pending`):\n\n" + i.Prompt
}

type grantsCmd struct{}

func (grantsCmd) Run(e *env) error {
	return list(e, e.bridge.Grants, func(grants []operator.Grant) string {
		return table(grants, "No agent has a grant.", []string{"ID", "TIER", "LAST USE", "EXPIRES", "NAME"}, func(g operator.Grant) []string {
			return []string{g.ID, words("/", string(g.Tier), string(g.Commands)), localTime(g.LastUse, "never"), localTime(g.Expires, "-"), g.Name}
		})
	})
}

type revokeCmd struct {
	ID  string `arg:"" optional:"" help:"A grant's id, or a code's."`
	All bool   `help:"Every grant and code."`
}

func (c revokeCmd) Validate() error {
	if c.All == (c.ID != "") {
		return errors.New("give either an id or --all")
	}
	return nil
}

func (c revokeCmd) Run(e *env) error {
	if c.All {
		return e.done(e.bridge.RevokeAll(), "Every grant and code is revoked. Clients on this machine get a new grant at their next call,\n"+
			"unless you run `arenabridge stop` or `arenabridge token mcp --rotate`.")
	}
	return e.done(e.bridge.Revoke(c.ID), "Revoked.")
}

type disconnectCmd struct{}

func (disconnectCmd) Run(e *env) error { return e.done(e.bridge.Disconnect(), "Disconnected.") }

type stopCmd struct{}

func (stopCmd) Run(e *env) error {
	return e.done(e.bridge.Stop(), "Everything is stopped. `arenabridge resume` lets local clients in again.")
}

type resumeCmd struct{}

func (resumeCmd) Run(e *env) error { return e.done(e.bridge.Resume(), "Resumed.") }
