package gateway

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"strconv"
	"time"

	"arenabridge/internal/platform/ledger"
)

// The events of a request.
const (
	Requested ledger.Type = "model.requested"
	Finished  ledger.Type = "model.finished" // Status is done, failed or cancelled; Code is a failure's HTTP status
	Replayed  ledger.Type = "model.replayed" // a repeat was answered without asking the model again
)

// Usage is what an upstream said that a request cost. What it didn't say is nil.
type Usage struct {
	Input  *int `json:"prompt_tokens"`
	Output *int `json:"completion_tokens"`
	// PromptCut is set if Input shows that the model read only part of the request.
	PromptCut bool `json:"-"`
}

// relay makes one request, on the record. It passes emit each event of a stream, or else the whole answer.
func (g *Gateway) relay(ctx context.Context, caller Caller, request request, emit func([]byte) error) (Usage, error) {
	began := time.Now()
	event := ledger.Event{Type: Requested, By: caller.By, WorkspaceID: caller.WorkspaceID, RunID: caller.RunID, Model: request.model.Alias}
	open, finish := g.config.Ledger.Record, g.config.Ledger.Record
	if caller.RunID == "" {
		run := ledger.Run{ID: ledger.NewID("request"), Owner: ledger.OwnerClient, Name: request.model.Alias}
		event.RunID = run.ID
		open = func(e ledger.Event) error { return g.config.Ledger.StartRun(run, e) }
		finish = func(e ledger.Event) error { return g.config.Ledger.EndRun(run.ID, e) }
	}
	if err := open(event); err != nil {
		return Usage{}, err
	}

	defer g.config.Changes.Publish(Topic) // once it is no longer counted
	if caller.RunID == "" {
		g.relaying.Add(1)
		defer g.relaying.Add(-1)
	}
	g.config.Changes.Publish(Topic)

	// An answer has been paid for, so it waits for memory as long as its deadline allows.
	claim := g.config.Memory.Claim(0)
	defer claim.Close()
	x := &exchange{request: request, claim: claim, deadlines: g.config.Settings().Deadlines, emit: emit}
	last, err := g.ask(ctx, x)

	event.Type, event.Status, event.DurationMS = Finished, "done", max(1, time.Since(began).Milliseconds())
	event.InputTokens, event.OutputTokens = x.usage.Input, x.usage.Output
	if x.usage.PromptCut = promptWasCut(request.body, x.usage); x.usage.PromptCut {
		event.Reason = ReasonPromptCut
	}
	if err != nil && (ctx.Err() != nil || errors.Is(err, errCallerGone)) {
		event.Status = "cancelled"
	} else if err != nil { // the status alone, as an upstream's words may quote the prompt
		event.Status, event.Code = "failed", strconv.Itoa(describe(err).status)
	}
	if err := finish(event); err != nil {
		slog.Error("recording the end of a model request", "run", event.RunID, "error", err)
	}
	if err != nil {
		return x.usage, err
	}
	return x.usage, emit(last) // held back until now, so that whoever has a whole answer finds it in the ledger
}

// A Total is one alias's use over some time.
type Total struct {
	Alias     string `json:"alias"`
	Requests  int    `json:"requests"`
	Failed    int    `json:"failed"`
	Cancelled int    `json:"cancelled"`
	// The sums are of what upstreams reported, and null if none did. Unmetered counts the answers that came without usage.
	InputTokens  *int64 `json:"input_tokens"`
	OutputTokens *int64 `json:"output_tokens"`
	Unmetered    int    `json:"unmetered"`
	PromptsCut   int    `json:"prompts_cut"` // requests of which the model read only part
	DurationMS   int64  `json:"duration_ms"`
	Last         string `json:"last"`
}

// Totals returns the use of each alias since a time, removed ones included.
func (g *Gateway) Totals(since time.Time) ([]Total, error) {
	return ledger.Collect(g.config.Ledger.DB, func(rows *sql.Rows) (t Total, err error) {
		err = rows.Scan(&t.Alias, &t.Requests, &t.Failed, &t.Cancelled, &t.InputTokens, &t.OutputTokens, &t.Unmetered, &t.DurationMS, &t.Last, &t.PromptsCut)
		return t, err
	}, `SELECT details ->> 'model', count(*), sum(details ->> 'status' = 'failed'), sum(details ->> 'status' = 'cancelled'),
			sum(details ->> 'input_tokens'), sum(details ->> 'output_tokens'),
			sum(details ->> 'status' = 'done' AND details ->> 'output_tokens' IS NULL), sum(details ->> 'duration_ms'), max(time),
			sum(details ->> 'reason' IS ?)
		FROM event_log WHERE type = 'model.finished' AND time >= ? GROUP BY 1 ORDER BY 1`, ReasonPromptCut, ledger.Timestamp(since))
}
