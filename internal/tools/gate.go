// Package tools is the one table of tools, and the one gate that every call
// passes, whichever door it came by.
//
// The gate has four layers, each in a file of its own:
//
//   - authorise.go checks the grant's scope, and records the call in the ledger
//     before anything is answered, refusals included.
//   - repeat.go answers a call that repeats an idempotency key.
//   - notices.go adds what the agent has yet to be told.
//   - release.go masks the secrets in all that leaves.
//
// A tool with a side effect only submits an action; the gate then waits on the
// caller's behalf. A tool is one small file: a struct of arguments, from whose
// tags its schema is made, and a function that returns terse text.
package tools

import (
	"context"
	"encoding/json/jsontext"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/change/commit"
	"arenabridge/internal/change/edit"
	"arenabridge/internal/change/history"
	"arenabridge/internal/command"
	"arenabridge/internal/extension/federation"
	"arenabridge/internal/extension/lsp"
	"arenabridge/internal/extension/skills"
	"arenabridge/internal/extension/tasks"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/memory"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/document"
	"arenabridge/internal/workspace/git"
	"arenabridge/internal/workspace/mask"
	"arenabridge/internal/workspace/search"
)

// Parts are what the tools work with.
type Parts struct {
	Ledger      *ledger.Ledger
	WorkspaceID string
	Changes     *notify.Hub
	Workspace   *workspace.Workspace
	Mask        *mask.Masker
	Search      *search.Searcher
	Actions     *action.Engine
	Edits       *edit.Queue
	History     *history.History
	Commands    *command.Queue
	Skills      *skills.Library
	Servers     *federation.Pool
	Navigator   *lsp.Navigator
	Tasks       *tasks.Queue
	Documents   *document.Converter
	Git         *git.Client
	Commits     *commit.Queue
	Memory      *memory.Budget
}

// A Gate serves one workspace's tools.
type Gate struct {
	parts    Parts
	sessions sessions
	outbox   outbox
}

// NewGate returns a gate in front of parts.
func NewGate(parts Parts) *Gate { return &Gate{parts: parts} }

// A Request is one call of a tool.
type Request struct {
	Grant          *access.Grant
	Tool           string
	Arguments      jsontext.Value
	IdempotencyKey string
	// Connection, if set, ends when an answer can no longer reach the caller, cancelled or not.
	Connection context.Context
	// Consumed, if set, is called once the gate no longer holds the arguments.
	Consumed func()
}

// A call is a Request on its way through the gate.
type call struct {
	*Parts
	gate    *Gate
	request Request
	grant   *access.Grant
	session *session
	claim   *memory.Claim
	// Mask is the workspace's, and gives up when the call's work ends.
	Mask    *mask.Masker
	attempt *attempt // nil without an idempotency key
	// fingerprint lets an identical call join this one's action. It is ""
	// under an idempotency key, where the key alone says what is a repeat.
	fingerprint string
	// audit is what the ledger will say of the call. The tool adds to it.
	audit ledger.Details
	// noted lists the files that noteShown has recorded for this answer.
	noted []string
	// awaited says that the answer is an action's, and was made after the call was recorded.
	awaited bool
	// unchecked is why some text could not be masked. If it is set, the call is refused.
	unchecked error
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
		claim: g.parts.Memory.Claim(memoryPatience), Mask: g.parts.Mask.Until(request.Grant.Context()),
	}
	if !c.session.enter() {
		return c.release(c.record(failure(errBusy)))
	}
	defer c.session.leave()
	defer c.claim.Close()
	return c.release(c.deliver(ctx, c.answer(ctx)))
}

// answer starts the call, and waits for its action if it has one.
func (c *call) answer(ctx context.Context) Result {
	live, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.grant.Context(), cancel)()

	result := c.authorise(live)
	if c.request.Arguments = nil; c.request.Consumed != nil {
		c.request.Consumed()
	}
	if f := result.follow; f != nil {
		result, c.awaited = c.await(ctx, *f), true
		if ctx.Err() != nil && f.started && c.request.IdempotencyKey == "" {
			c.Actions.Abandon(f.id)
		}
	}
	return result
}
