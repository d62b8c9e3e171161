package modelrun

import (
	"cmp"
	"context"
	"time"

	"arenabridge/internal/agent/gateway"
	"arenabridge/internal/extension/tasks"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

const (
	maxRetries = 5                // of one step
	maxPause   = 10 * time.Minute // a model that asks for more is out of its quota
)

// complete sends the conversation, and again while the model is busy or failing. Asking
// has no effect on the project, so a repeat is safe. The pause doubles, unless the model names one.
func (r *run) complete(ctx context.Context, fields object) ([]byte, gateway.Usage, error) {
	caller := gateway.Caller{By: ledger.ByBridge, RunID: r.grant.ID, WorkspaceID: r.WorkspaceID}
	for retries := 0; ; retries++ {
		answer, usage, err := r.Gateway.Complete(ctx, caller, r.task.Model, fields)
		asked, passing := gateway.Passing(err)
		if !passing || retries == maxRetries || asked > maxPause {
			return answer, usage, err
		}
		pause := cmp.Or(asked, time.Second<<retries)
		r.progress.Retry = &tasks.Retry{Cause: fault.From(err), At: ledger.Timestamp(time.Now().Add(pause))}
		r.report("")
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, gateway.Usage{}, ctx.Err()
		}
		r.progress.Retry = nil
		r.report("")
	}
}
