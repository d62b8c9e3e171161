// Package tools is the one table of tools, and the one gate that every call
// passes, whichever door it came by.
//
// The gate checks the grant's scope, runs the tool, and records the call in
// the ledger before anything is answered, refusals included. A tool with a
// side effect only submits an action; the gate then waits on the caller's
// behalf. A tool is one small file: a struct of arguments, from whose tags
// its schema is made, and a function that returns terse text.
package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/change/edit"
	"arenabridge/internal/command"
	"arenabridge/internal/extension/federation"
	"arenabridge/internal/extension/lsp"
	"arenabridge/internal/extension/skills"
	"arenabridge/internal/extension/tasks"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/search"
)

// Parts are what the tools work with.
type Parts struct {
	Ledger      *ledger.Ledger
	WorkspaceID string
	Changes     *notify.Hub
	Workspace   *workspace.Workspace
	Search      *search.Searcher
	Actions     *action.Engine
	Edits       *edit.Queue
	Commands    *command.Queue
	Skills      *skills.Library
	Servers     *federation.Pool
	Navigator   *lsp.Navigator
	Tasks       *tasks.Queue
}

// A Gate serves one workspace's tools.
type Gate struct {
	parts    Parts
	sessions sessions
}

// NewGate returns a gate in front of parts.
func NewGate(parts Parts) *Gate { return &Gate{parts: parts} }

// A Request is one call of a tool.
type Request struct {
	Grant          *access.Grant
	Tool           string
	Arguments      json.RawMessage
	IdempotencyKey string
	// Connection, if set, ends when an answer can no longer reach the caller, cancelled or not.
	Connection context.Context
}

// A call is a Request on its way through the gate.
type call struct {
	*Parts
	gate    *Gate
	request Request
	grant   *access.Grant
	session *session
	// fingerprint lets an identical call join this one's action. It is ""
	// under an idempotency key, where the key alone says what is a repeat.
	fingerprint string
	// audit is what the ledger will say of the call. The tool adds to it.
	audit ledger.Details
}

// List returns the tools that a grant may call.
func (g *Gate) List(grant *access.Grant) []Info {
	g.wake(grant)
	var infos []Info
	for _, t := range g.table(grant) {
		if grant.Tier.Includes(t.tier) {
			infos = append(infos, t.Info)
		}
	}
	return infos
}

// Call runs a tool. If ctx ends while it waits, the action that it started is
// cancelled, unless the request carried an idempotency key.
func (g *Gate) Call(ctx context.Context, request Request) Result {
	c := &call{
		Parts: &g.parts, gate: g, request: request, grant: request.Grant,
		session: g.sessions.of(request.Grant), audit: ledger.Details{Tool: request.Tool},
	}
	if !c.session.enter() {
		return c.record(failure(errBusy))
	}
	defer c.session.leave()
	live, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.grant.Context(), cancel)()

	result := g.start(live, c)
	if f := result.follow; f != nil {
		result = c.await(ctx, *f)
		if ctx.Err() != nil && f.started && request.IdempotencyKey == "" {
			c.Actions.Abandon(f.id)
		}
	}
	// What is handed over once must not go to a caller that has gone.
	if ctx.Err() == nil && (request.Connection == nil || request.Connection.Err() == nil) {
		result.Text += c.session.news(request.IdempotencyKey)
		if result.delivered != nil {
			result.delivered()
		}
	}
	return result
}

// start does all of a call but its waiting, and records it.
func (g *Gate) start(ctx context.Context, c *call) Result {
	request, table := c.request, g.table(c.grant)
	i := slices.IndexFunc(table, func(t tool) bool { return t.Name == request.Tool })
	if i < 0 {
		result := failure(g.unknownTool(c.grant, request.Tool))
		result.UnknownTool = true
		return c.record(result)
	}
	t := table[i]
	args, err := t.schema.parse(request.Arguments)
	if err = cmp.Or(permit(c.grant, t), err); err != nil {
		if path, ok := args["path"].(string); ok {
			c.audit.Refused = []string{path}
		}
		return c.record(failure(err))
	}
	run := func(ctx context.Context) Result {
		result, err := t.run(ctx, c, args)
		if err != nil {
			result = failure(err)
		}
		return c.record(result)
	}
	if request.IdempotencyKey == "" {
		// Sending a previewed patch again is asking to apply it, not proposing its twin.
		c.fingerprint = args.fingerprint(t.Name, "wait", "preview")
		return run(ctx)
	}
	fingerprint, waiting := args.fingerprint(t.Name, "wait"), args
	if t.schema.Properties == nil { // another server's tool, whose "wait" is not ours
		fingerprint, waiting = args.fingerprint(t.Name), nil
	}
	pure := t.pure != nil && t.pure(args)
	attempt, first, err := c.session.attempt(request.IdempotencyKey, fingerprint, pure)
	switch {
	case err != nil:
		return c.record(failure(err))
	case pure:
		return run(ctx)
	case first:
		result := attempt.settle(run(c.grant.Context()))
		if result.Meta.Code == fault.Busy { // it did nothing, and was told to try again
			c.session.forget(request.IdempotencyKey)
		}
		return result
	default:
		return attempt.join(ctx).waiting(waiting)
	}
}

func permit(grant *access.Grant, t tool) error {
	if !grant.Live() {
		return fault.Newf(fault.Forbidden, "This grant has ended.").Hintf("Ask the operator for a new pairing code.")
	}
	if !grant.Tier.Includes(t.tier) {
		return fault.Newf(fault.Forbidden, "%s needs the %s tier, and this grant has %s.", t.Name, t.tier, grant.Tier).
			Hintf("A grant never grows: ask the operator for a new pairing code.")
	}
	return nil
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
