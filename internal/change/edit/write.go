package edit

import (
	"context"
	"encoding/json/v2"
	"errors"
	"slices"
	"strings"

	"arenabridge/internal/action"
	"arenabridge/internal/change/history"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/ledger"
)

// maxAttempts bounds how often an approved patch is computed again because its files keep changing.
const maxAttempts = 100

// write is a patch's Run. It writes what was approved, if that is still what the patch comes to.
func (q *Queue) write(ctx context.Context, p *draft, approval action.Approval) action.Outcome {
	_, _ = q.history.CatchUp(ctx) // if it fails, so does the terminal's own next checkpoint, which reports it
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done(): // a refresh may be waiting for memory
		return action.Outcome{Status: action.Cancelled}
	}
	for range maxAttempts {
		switch err := q.refresh(ctx, p); {
		case ctx.Err() != nil:
			return action.Outcome{Status: action.Cancelled}
		case err != nil:
			return action.Failure(err)
		case p.digest != approval.Digest:
			return action.Outcome{Status: action.Pending}
		}
		part, _ := approval.Part.(Part)
		approved, amendment, err := p.amended(part, p.Encoding)
		if err != nil {
			return action.Failure(err)
		}
		if outcome, settled := q.apply(ctx, p, approved, amendment); settled {
			return outcome
		}
	}
	return action.Failure(errStale.With("paths", strings.Join(p.set.Paths(), ", ")))
}

// apply writes a revision, unless its files have changed in the moment since it was computed.
func (q *Queue) apply(ctx context.Context, p *draft, approved *revision, amendment *Amendment) (_ action.Outcome, settled bool) {
	q.disk.Lock()
	defer q.disk.Unlock()
	if ctx.Err() != nil {
		return action.Outcome{Status: action.Cancelled}, true
	}
	for name, planned := range p.basis {
		if q.versionOnDisk(name) != planned {
			return action.Outcome{}, false
		}
	}
	outcome := applied(approved.detail)
	if amendment != nil {
		var err error
		if outcome.Output, err = json.Marshal(amendment, jsonform.Stable); err == nil {
			err = q.actions.Amend(p.id, action.Proposal{
				Title: approved.detail.title(), Detail: approved.detail, Body: approved.diffs, Warnings: approved.warnings,
				Audit: ledger.Details{Paths: approved.detail.Edited, Reason: approved.detail.amendments()},
			})
		}
		if err != nil {
			return action.Failure(err), true
		}
	}
	err := q.history.Apply(p.id, approved.set)
	if errors.Is(err, history.ErrUnknown) {
		return action.Outcome{Status: action.Unknown, Err: err}, true
	} else if err != nil {
		return action.Failure(err), true
	}
	q.lineage.add(approved.set)
	if amendment == nil && !p.merged { // otherwise the agent has not seen what the files now hold
		q.reads.wrote(p)
	}
	q.refreshAfter(p)
	return outcome, true
}

func applied(detail Detail) action.Outcome {
	heading := "Applied.\n"
	if len(detail.Left) > 0 {
		heading = "Applied in part. The operator approved only this:\n"
	}
	return action.Outcome{Status: action.Done, Text: heading + detail.String(), Changed: detail.Paths()}
}

// refreshAfter takes a patch that has landed off the queue, and computes again those that share a file with it.
func (q *Queue) refreshAfter(landed *draft) {
	q.mu.Lock()
	defer q.mu.Unlock()
	landed.end()
	delete(q.open, landed.id)
	for _, p := range q.open {
		if slices.ContainsFunc(landed.set.Paths(), func(name string) bool { _, shared := p.basis[name]; return shared }) {
			q.refreshSoon(p)
		}
	}
}
