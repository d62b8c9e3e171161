package tools

import (
	"context"
	"crypto/sha256"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"slices"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/extension/federation"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/workspace/mask"
)

const (
	maxCallArguments = 256 << 10 // a person must be able to review them, and they are kept for good
	recheckTime      = 5 * time.Second
)

var errCallArguments = fault.Newf(fault.TooLarge, "The arguments are over the limit of 256 KiB for another server's tool.").Hintf("Send less at a time.")

// The server would write or send the mask as text, in place of the value.
var errMaskInCall = fault.Newf(fault.Invalid, "The arguments hold a mask, and another server can't turn it back into its secret.").
	Hintf("Leave that value out. To change a project file that holds it, use edit_files.")

// federated returns the tools of the servers that were fixed on a grant.
func (g *Gate) federated(grant *access.Grant) (tools []tool) {
	for _, t := range g.parts.Servers.Tools(grant.Pins) {
		tools = append(tools, tool{
			Name: t.FullName, Description: t.Description, Schema: jsontext.Value(t.Schema),
			ReadOnly: t.ReadOnly, Destructive: !t.ReadOnly, OpenWorld: true,
			tier: access.Tier(t.Tier), schema: &schema{Type: "object"},
			run: func(ctx context.Context, c *call, args arguments) (Result, error) { return c.forward(ctx, t, args) },
		})
	}
	return tools
}

// wake starts a grant's servers in the background, so that the lists of their tools are fresh.
func (g *Gate) wake(grant *access.Grant) {
	if grant.Tier.Includes(access.TierCode) {
		g.parts.Servers.Wake(grant.Context(), grant.Pins)
	}
}

// forward submits a call of another server's tool.
func (c *call) forward(ctx context.Context, t federation.Tool, args arguments) (Result, error) {
	began := time.Now()
	// The arguments go on as they were sent, since parsing rounds large numbers.
	exact := slices.Clone(c.request.Arguments)
	if exact.Kind() != '{' {
		exact, _ = json.Marshal(args, jsonform.Stable) // they came from JSON
	}
	if !t.ReadOnly && mask.Count(string(exact)) > 0 {
		return Result{}, errMaskInCall
	}
	if len(exact) > maxCallArguments {
		return Result{}, errCallArguments
	}
	// Format, unlike Indent, turns \uXXXX back into the characters that a person can read.
	if err := exact.Format(jsontext.WithIndent("  "), jsontext.SpaceAfterColon(true)); err != nil || len(exact) > 4*maxCallArguments {
		return Result{}, errCallArguments
	}
	t, err := c.recheck(ctx, t)
	if err != nil {
		return Result{}, err
	}
	claim := c.Memory.Claim(0) // the call has had its effect by then, so its answer waits for memory
	spec := action.Spec{
		Kind: action.KindCall, Owner: c.grant.Owner(),
		Title: t.FullName, Audit: ledger.Details{Tool: t.FullName},
		Detail: federation.CallDetail{
			Server: t.Server, Tool: t.Name, Description: t.Description, ToolDigest: t.Digest, ReadOnly: t.ReadOnly, Arguments: string(exact),
		},
		Run: func(ctx context.Context, approval action.Approval) action.Outcome {
			answer, err := c.Servers.Call(ctx, t, exact, claim, func() error {
				_, err := c.offered(t) // its read-only mark may have been withdrawn while it waited
				return err
			})
			outcome := action.Outcome{Status: action.Done}
			if err != nil && ctx.Err() != nil {
				outcome = action.Outcome{Status: action.Cancelled, Text: "The server may have acted on it already."}
			} else if err != nil {
				outcome = action.Failure(err)
			}
			outcome.Output, outcome.Result = []byte(answer.Text), heldMark{c.Servers.Answers.Hold(approval.ID, answer)}
			return outcome
		},
	}
	if c.fingerprint != "" {
		// The gate's own leaves out "wait" and "preview", which here are the server's arguments.
		canonical := exact.Clone()
		_ = canonical.Format(jsontext.ReorderRawObjects(true)) // it was just indented
		spec.Fingerprint = fmt.Sprint(t.FullName, t.Digest, sha256.Sum256(canonical))
	}
	if t.AlwaysAllow {
		spec.AllowedBy = ledger.AutoRemembered
	}
	unfinished, finished := context.WithCancel(c.Servers.Lifetime(t))
	spec.Release = func(string) { finished(); claim.Close() }
	view, joined, err := c.Actions.Submit(spec)
	if err != nil || joined {
		finished()
	} else {
		// Nobody should be asked to approve a call of a server that is gone. A call that has finished is left as it is.
		context.AfterFunc(unfinished, func() { c.Actions.Abort(view.ID, action.Failure(context.Cause(unfinished))) })
	}
	if err != nil {
		return Result{}, err
	}
	return follow{id: view.ID, wait: maxWait - time.Since(began), started: !joined}.result()
}

// recheck returns a tool as it is now, if the operator has made a choice for it
// that may have lapsed. A server that is slow to say is asked again by the call itself.
func (c *call) recheck(ctx context.Context, t federation.Tool) (federation.Tool, error) {
	if !t.AlwaysAllow && !t.ReadOnly {
		return t, nil
	}
	ctx, cancel := context.WithTimeout(ctx, recheckTime)
	defer cancel()
	_ = c.Servers.Refresh(ctx, t)
	return c.offered(t)
}

// offered returns a tool as it was last listed, or why the grant may no longer call it.
func (c *call) offered(t federation.Tool) (federation.Tool, error) {
	for _, now := range c.Servers.Tools(c.grant.Pins) {
		if now.Server == t.Server && now.Name == t.Name {
			return now, permit(c.grant, tool{Name: now.FullName, tier: access.Tier(now.Tier)})
		}
	}
	return t, federation.ErrNoTool.With("name", t.Server).With("tool", t.Name)
}

// callAnswer is a page of what the server answered.
func (c *call) callAnswer(ctx context.Context, view action.View, offset int) (Result, error) {
	if !view.Finished() {
		return answer(view, ""), nil
	}
	size, err := c.Actions.OutputSize(view.ID)
	if err != nil {
		return Result{}, err
	}
	if err := c.claim.Grow(ctx, textCost*size); err != nil { // the call itself stands
		return answer(view, tooBusyToShow("answer", err, "wait_for with id "+view.ID)), nil
	}
	output, err := c.Actions.Output(view.ID)
	if len(output) == 0 && view.Status == action.Done {
		output = []byte("The call is done. Its answer was empty, or is no longer kept.")
	}
	page := pageOf(c.hide(string(output)), offset, pageRoom).result("wait_for with id " + view.ID + " and")
	result := answer(view, page.Content.String())
	result.Meta.Truncated = page.Meta.Truncated
	if offset == 0 {
		result = c.attach(result, view)
	}
	return result, err
}
