package cli

import (
	"errors"

	"arenabridge/internal/operator"
)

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
		return e.done(e.bridge.RevokeAll(), "Every grant and code is revoked. Local clients get a new grant at their next call,\n"+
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
