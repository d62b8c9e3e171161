package lsp

import (
	"cmp"
	"context"
	"slices"
	"time"

	"arenabridge/internal/platform/fault"
)

const (
	// lull is how long a server must be silent for its last report to count as whole.
	lull          = 750 * time.Millisecond
	maxDiagnostic = 1000 // characters
)

var severities = []string{"error", "error", "warning", "information", "hint"}

func (q *question) diagnostics(ctx context.Context) (err error) {
	var result struct{ Items []diagnostic }
	if q.pulls {
		err = q.call(ctx, "textDocument/diagnostic", q.about(q.doc.path), &result)
	} else {
		result.Items, err = q.published(ctx)
	}
	slices.SortStableFunc(result.Items, func(a, b diagnostic) int { return cmp.Compare(a.Range.Start.Line, b.Range.Start.Line) })
	for _, d := range result.Items {
		q.page.add(q.doc.path, "%s:%d: %s: %s", q.doc.path, d.Range.Start.Line+1, nameIn(severities, d.Severity), shorten(q.doc.conceal(q.relative(d.Message)), maxDiagnostic))
	}
	if len(result.Items) == 0 {
		q.page.say("%s reports no problems in %s.", q.server.Name, q.doc.path)
	}
	return err
}

// published returns fresh diagnostics from a server that can't be asked for them.
func (q *question) published(ctx context.Context) ([]diagnostic, error) {
	q.reopen(ctx)
	var last report
	newer := func() bool { return q.inbox.report().arrivals > last.arrivals }
	if !q.inbox.await(ctx, loadLimit, newer) {
		return nil, fault.Newf(fault.Busy, "%s has not reported on %s, which is not to say that it is free of problems.", q.server.Name, q.doc.path).
			Hintf("Call again, or run the project's own checks.")
	}
	for more := true; more && ctx.Err() == nil; more = q.inbox.await(ctx, lull, newer) {
		if !q.inbox.await(ctx, loadLimit, q.inbox.idle) {
			q.page.note("%s is still checking, so this may be incomplete.", q.server.Name)
		}
		last = q.inbox.report()
	}
	return last.diagnostics, ctx.Err()
}

// reopen makes the server report on the document, as each does on one that is newly opened.
func (q *question) reopen(ctx context.Context) {
	if q.open[q.doc.path] != nil {
		q.hide(q.doc.path)
		// Closing brings an empty report. Any round trip lets that pass, and this one is refused at once.
		_ = q.conn.Call(ctx, "$/barrier", object{}, nil)
	}
	q.inbox.expect(q.uri(q.doc.path), q.version+1)
	q.show(q.doc)
}
