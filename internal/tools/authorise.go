package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"arenabridge/internal/access"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/memory"
)

// authorise is the first layer. It passes on a call that its grant may make
// and whose arguments fit, and records the refusal of any other.
func (c *call) authorise(ctx context.Context) Result {
	table := c.gate.table(c.grant)
	i := slices.IndexFunc(table, func(t tool) bool { return t.Name == c.request.Tool })
	if i < 0 {
		result := failure(c.gate.unknownTool(c.grant, c.request.Tool))
		result.UnknownTool = true
		return c.record(result)
	}
	t := table[i]
	if err := c.claim.Grow(ctx, argumentCost*int64(len(c.request.Arguments))); err != nil {
		return c.record(failure(err))
	}
	args, err := t.schema.parse(c.request.Arguments)
	if err = cmp.Or(permit(c.grant, t), err); err != nil {
		if path, ok := args["path"].(string); ok {
			c.audit.Refused = []string{path}
		}
		return c.record(failure(err))
	}
	return c.once(ctx, t, args)
}

// run runs a tool, on the record.
func (c *call) run(ctx context.Context, t tool, args arguments) Result {
	if err := c.Mask.Refresh(ctx); err != nil {
		return c.record(failure(err))
	}
	ctx, lasting := memory.NewContext(ctx, c.claim), c.Mask
	c.Mask = lasting.Until(ctx)
	result, err := t.run(ctx, c, args)
	c.Mask = lasting
	if err != nil {
		result = failure(err)
	}
	result = c.conceal(result)
	c.audit.Masked = *result.Meta.Masked
	return c.record(result)
}

func permit(grant *access.Grant, t tool) error {
	if !grant.Live() {
		return fault.Newf(fault.Forbidden, "This grant has ended.").Hintf("Ask the operator for a new pairing code.")
	}
	if !grant.Tier.Includes(t.tier) {
		return errTier(grant, t.Name, t.tier)
	}
	return nil
}

// errTier refuses what needs a higher tier, and says how this kind of grant gets one.
func errTier(grant *access.Grant, what string, needed access.Tier) error {
	hint := "A grant never grows: ask the operator for a new pairing code."
	if grant.Origin == access.Local {
		hint = "Ask the operator to raise the tier in Settings → Local clients."
	}
	if needed == access.TierPlan {
		hint += " At plan a patch is only previewed: to have it written, ask for code."
	}
	return fault.Newf(fault.Forbidden, "%s needs the %s tier, and this grant has %s.", what, needed, grant.Tier).Hintf("%s", hint)
}

func (g *Gate) unknownTool(grant *access.Grant, name string) error {
	var names []string
	for _, info := range g.List(grant) {
		names = append(names, info.Name)
	}
	return fault.Newf(fault.NotFound, "There is no tool named %.80q.", name).Hintf("You have: %s.", strings.Join(names, ", "))
}

// record writes the call into the ledger. If it can't, the answer is withheld.
func (c *call) record(result Result) Result {
	event := ledger.Event{Type: ledger.ToolCalled, By: ledger.ByAgent, WorkspaceID: c.WorkspaceID, RunID: c.grant.ID, Details: c.audit}
	if f := result.follow; f != nil && f.started {
		return result // the action's own events tell of it
	} else if f != nil {
		event.ActionID = f.id
	}
	event.Name, event.Code = c.grant.Name, string(result.Meta.Code)
	if err := c.Ledger.Note(event); err != nil {
		return failure(err)
	}
	return result
}
