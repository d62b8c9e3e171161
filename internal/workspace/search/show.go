package search

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/search/match"
)

// show is the second pass: it puts the requested page of matches into words.
func (g *grep) show(ctx context.Context) Result {
	ctx, cancel := withTimeToShow(ctx)
	defer cancel()
	p := &page{grep: g, limit: cmp.Or(g.query.Limit, defaultLines)}
	p.noun, p.offset = "matching line", g.query.Offset
	slices.SortFunc(g.found, func(a, b tally) int { return comparePaths(a.path, b.path) })
	for _, file := range g.found {
		if skip := max(p.offset-p.total, 0); skip < file.lines && !p.full {
			file.lines = p.addFile(ctx, file, skip)
		}
		p.total += file.lines
	}
	var notes []string
	if p.windowed {
		notes = append(notes, "Long lines are shown in part. read_files with start_line and offset (in bytes) gives more.")
	}
	if p.total == 0 && !g.query.Regex && looksLikeRegex(g.query.Pattern) {
		notes = append(notes, "The pattern was taken literally, but looks like a regular expression. If it is one, pass regex=true.")
	}
	result := p.result(g.scope, notes...)
	result.Paths = p.paths
	return result
}

// withTimeToShow outlasts the request's deadline, since what was counted in
// time should be shown. It still ends if the request is cancelled.
func withTimeToShow(request context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(request), showTime)
	stop := context.AfterFunc(request, func() {
		if errors.Is(request.Err(), context.Canceled) {
			cancel()
		}
	})
	return ctx, func() { stop(); cancel() }
}

type page struct {
	report
	grep     *grep
	limit    int
	full     bool
	windowed bool // some line was shown in part
	paths    []string
}

// addFile shows a file's matches after the first skip, as many as fit. It
// returns how many the file has, which may have changed since the first pass.
func (p *page) addFile(ctx context.Context, counted tally, skip int) int {
	file, err := p.grep.workspace.OpenFile(counted.path)
	if err != nil {
		p.grep.scope.skipped.add(unreadable, counted.path)
		return 0
	}
	defer func() { _ = file.Close() }()
	t := openText(ctx, &maskedFile{grep: p.grep, path: counted.path, file: file}, p.grep.encoding)
	defer t.close()
	e := excerpt{page: p, path: counted.path, skip: skip}
	unchanged := file.Stamp == counted.stamp && p.grep.mask.Version() == counted.version
	for b := range t.blocks() {
		mayMatch := !unchanged || b.start >= counted.first && e.matches < counted.lines
		if b.long() {
			e.addLongLine(ctx, t, b, mayMatch)
		} else {
			e.addLines(ctx, b.lines, mayMatch)
		}
		if e.after == 0 && (p.full || unchanged && e.matches == counted.lines) {
			return max(counted.lines, e.matches)
		}
	}
	if ctx.Err() != nil {
		p.full, p.grep.scope.late = true, true
		return max(counted.lines, e.matches)
	} else if t.err != nil {
		p.grep.scope.skipped.add(unreadable, counted.path)
	}
	return e.matches
}

// An excerpt takes a file's lines in order, and adds the wanted ones to a page.
type excerpt struct {
	*page
	path    string
	skip    int    // matches that belong to earlier pages
	matches int    // met so far
	number  int    // of the last line taken
	printed int    // the number of the last line shown
	before  []line // the latest lines not shown, for context
	after   int    // lines of context still owed to the last match
}

func (e *excerpt) addLines(ctx context.Context, lines []byte, mayMatch bool) {
	var hits []int
	if mayMatch {
		hits = slices.Collect(e.grep.pattern.Lines(ctx, lines))
	}
	passed := 0
	for _, start := range hits {
		e.addMisses(lines[passed:start])
		text, _, _ := bytes.Cut(lines[start:], []byte("\n"))
		passed = min(start+len(text)+1, len(lines))
		at := 0
		if text = match.Trim(text); len(text) > windowBytes && e.matches >= e.skip && !e.full {
			at = e.grep.pattern.Index(ctx, text)
		}
		e.take(newLine(text, at), true)
	}
	e.addMisses(lines[passed:])
	for i := range e.before {
		e.before[i].text = bytes.Clone(e.before[i].text) // the next block overwrites this one
	}
}

func (e *excerpt) addMisses(lines []byte) {
	if e.grep.query.Context == 0 {
		e.number += bytes.Count(lines, []byte("\n"))
		return
	}
	for text := range bytes.Lines(lines) {
		e.take(newLine(match.Trim(text), 0), false)
	}
}

func (e *excerpt) addLongLine(ctx context.Context, t *text, long block, mayMatch bool) {
	at := int64(-1)
	if mayMatch {
		at = t.index(ctx, long, e.grep.pattern)
	}
	start, end := window(at, long.length)
	text, err := io.ReadAll(t.section(ctx, long.start+start, end-start))
	if t.err = cmp.Or(t.err, err); t.err == nil {
		e.take(line{text: text, offset: start, length: long.length}, at >= 0)
	}
}

func (e *excerpt) take(l line, hit bool) {
	e.number++
	l.number = e.number
	switch context := e.grep.query.Context; {
	case hit:
		e.matches++
		e.after = 0
		if e.matches > e.skip && !e.full && e.addMatch(l) {
			e.after = context
		}
		e.before = e.before[:0]
	case e.after > 0:
		e.after--
		if e.printed = l.number; !e.add(e.format(l, '-')) {
			e.full, e.after = true, 0
		}
	case context > 0:
		if len(e.before) == context {
			e.before = slices.Delete(e.before, 0, 1)
		}
		e.before = append(e.before, l)
	}
}

// addMatch shows a matching line with all that leads up to it, or nothing.
func (e *excerpt) addMatch(l line) bool {
	var group strings.Builder
	if e.printed == 0 {
		group.WriteString(workspace.Spell(e.path) + "\n")
	} else if e.grep.query.Context > 0 && l.number-len(e.before) > e.printed+1 {
		group.WriteString("--\n")
	}
	for _, earlier := range e.before {
		group.WriteString(e.format(earlier, '-'))
	}
	if !e.add(group.String() + e.format(l, ':')) {
		e.full = true
		return false
	}
	if e.printed == 0 {
		e.paths = append(e.paths, e.path)
	}
	e.printed = l.number
	e.shown++
	e.full = e.shown == e.limit
	return true
}

func (p *page) format(l line, mark byte) string {
	p.windowed = p.windowed || l.partial()
	return fmt.Sprintf("%d%c%s\n", l.number, mark, l)
}
