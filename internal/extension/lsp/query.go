package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"arenabridge/internal/change/patch"
	"arenabridge/internal/platform/fault"
)

const (
	// Limit is the longest that a question takes.
	Limit = 23 * time.Second
	// loadLimit is how much of that may go on waiting for a busy server.
	loadLimit = 12 * time.Second
	// silenceLimit is how long an idle server may go on leaving questions unanswered.
	silenceLimit = 90 * time.Second
)

// A Query is one question. Path chooses the server.
type Query struct {
	Action  string // definition, references, hover, symbols, diagnostics or rename
	Path    string
	Line    int // from 1
	Symbol  string
	NewName string
}

// An Answer is terse text for an agent, and for a rename, a patch to propose.
type Answer struct {
	Text      string
	Paths     []string // the files whose text it shows
	Total     int      // of the results that may be shown
	Truncated bool
	Patch     patch.Patch
}

var actions = map[string]func(*question, context.Context) error{
	"definition": (*question).definition, "references": (*question).references, "hover": (*question).hover,
	"symbols": (*question).symbols, "diagnostics": (*question).diagnostics, "rename": (*question).rename,
}

// A question is a Query that has its session's turn.
type question struct {
	Query
	*session
	load   func(name string) (*document, error)
	doc    *document
	places []position // where the symbol is on its line
	busy   bool       // the server was still loading
	page   page
}

// Ask answers a query within [Limit], or by ctx's deadline if that is sooner. A server that crashes meanwhile is started once more.
func (n *Navigator) Ask(ctx context.Context, query Query) (Answer, error) {
	if actions[query.Action] == nil {
		return Answer{}, fault.Newf(fault.Invalid, "There is no action %.40q.", query.Action).Hintf("See the tool's schema.")
	}
	doc, err := n.config.loadMasked(query.Path)
	if err != nil {
		return Answer{}, err
	}
	query.Path = doc.path
	ctx, cancel := context.WithTimeout(ctx, Limit)
	defer cancel()
	type outcome struct {
		answer Answer
		err    error
	}
	// Neither a look at the disk nor a write to a pipe can be interrupted, so the caller waits apart from them.
	done := make(chan outcome, 1)
	go func() {
		answer, err := n.attempt(ctx, query)
		if errors.Is(err, errOutdated) || errors.Is(err, errCrashed) {
			answer, err = n.attempt(ctx, query)
		}
		done <- outcome{answer, err}
	}()
	select {
	case o := <-done:
		if ctx.Err() == nil {
			return o.answer, o.err
		}
	case <-ctx.Done():
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return Answer{}, errStopped
	}
	return Answer{}, fault.Newf(fault.Busy, "The language server has not answered in time, and may still be loading the project.").
		Hintf("It goes on working: call again, with a longer wait if you set one.")
}

func (n *Navigator) attempt(ctx context.Context, query Query) (Answer, error) {
	server, err := n.serverFor(query.Path)
	if err != nil {
		return Answer{}, err
	}
	s, err := n.session(ctx, server)
	if err != nil {
		return Answer{}, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	q := &question{Query: query, session: s, load: n.config.loadMasked}
	if err = q.put(ctx); s.life.Err() != nil {
		<-s.gone
		return Answer{}, context.Cause(s.life)
	}
	return q.page.finish(), err
}

func (q *question) put(ctx context.Context) (err error) {
	deadline, _ := ctx.Deadline() // Ask sets one
	hurried := time.Until(deadline) < loadLimit
	select {
	case <-q.ready:
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case q.turn <- struct{}{}:
		defer func() { <-q.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := q.prepare(ctx); err != nil {
		return err
	}
	err = actions[q.Action](q, ctx)
	switch {
	case !errors.Is(err, context.DeadlineExceeded) || !q.inbox.idle():
		q.silentSince = time.Time{}
	case hurried: // a sound server may need longer than it was given
	case q.silentSince.IsZero():
		q.silentSince = time.Now()
	case time.Since(q.silentSince) > silenceLimit:
		q.crash(errSilent)
	}
	return err
}

// prepare brings the server up to date, and gives it time to load the project.
func (q *question) prepare(ctx context.Context) (err error) {
	if err := q.catchUp(ctx); err != nil {
		return err
	}
	if q.doc, err = q.load(q.Path); err != nil {
		return err
	}
	if q.Action != "symbols" && q.Action != "diagnostics" {
		if q.places, err = q.doc.find(q.Line, q.Symbol); err != nil {
			return err
		}
	}
	loading, cancel := context.WithTimeout(ctx, loadLimit)
	defer cancel()
	if !q.warm {
		// The protocol has no word for "loaded", and some servers answer from
		// half a project. The first diagnostics are the best sign.
		if q.probed.IsZero() { // once, so that short waits add up
			q.probed = time.Now()
			q.reopen(loading)
		}
		q.inbox.await(loading, loadLimit-time.Since(q.probed), func() bool { return q.pulls || q.inbox.report().arrivals > 0 })
		q.warm = ctx.Err() == nil
	}
	q.show(q.doc)
	if q.busy = !q.inbox.await(loading, loadLimit, q.inbox.idle); q.busy {
		q.page.note("%s is still loading the project, so this may be incomplete.", q.server.Name)
	}
	if q.blanked > 0 && slices.Contains([]string{"references", "diagnostics", "rename"}, q.Action) {
		q.page.note("Protected source files count as empty: %d.", q.blanked)
	}
	if q.doc.lossy {
		q.page.note("%s is not valid UTF-8, so some of its characters were unreadable.", q.doc.path)
	}
	return ctx.Err()
}

// target returns the parameters of a request about the symbol. If the name is
// on its line more than once, those that mean nothing, as in a string, are passed over.
func (q *question) target(ctx context.Context) (object, error) {
	params := q.about(q.doc.path)
	chosen := q.places[0]
	var meaning several[location]
	for _, at := range q.places {
		var defined several[location]
		params["position"] = at
		if len(q.places) == 1 || q.call(ctx, "textDocument/definition", params, &defined) != nil || len(defined) == 0 {
			continue
		}
		if meaning == nil {
			chosen, meaning = at, defined
		} else if !slices.Equal(meaning, defined) {
			ambiguity := fmt.Sprintf("%.80q means more than one thing on line %d.", q.Symbol, q.Line)
			const remedy = "To choose, put the text before it into symbol too, as in \"order.total\"."
			if q.Action == "rename" {
				return nil, fault.Newf(fault.Invalid, "%s", ambiguity).Hintf(remedy)
			}
			q.page.note("%s This is about the first. %s", ambiguity, remedy)
		}
	}
	params["position"] = chosen
	return params, nil
}
