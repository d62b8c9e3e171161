//go:build bench && linux

package bench

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"arenabridge/internal/host/hosttest"
)

// A query is one piece of work, as we and as ripgrep are asked for it.
type query struct {
	name, tool string
	ours       args
	theirs     []string
}

func literal(text string) query {
	return query{"`" + text + "`", "search_files", args{"pattern": text}, []string{"-nF", text}}
}

func ignoringCase(text string) query {
	return query{"`" + text + "`, ignoring case", "search_files", args{"pattern": text, "ignore_case": true}, []string{"-niF", text}}
}

func regex(pattern string) query {
	return query{"`" + pattern + "`", "search_files", args{"pattern": pattern, "regex": true}, []string{"-n", pattern}}
}

var (
	firstSearches = []query{literal("ErrUnexpectedEOF"), ignoringCase("deadline exceeded"), regex(`func \w+Context\(`)}
	laterSearches = []query{literal("SetReadDeadline"), ignoringCase("connection refused"), regex(`func \w+Handler\(`)}
	// The index rules out fewer and fewer files for these.
	harderSearches = []query{literal("世界"), literal("qz"), literal("Context"), ignoringCase("timeout"), literal("return"), ignoringCase("the"), literal("if")}
	noLiteral      = regex(`[A-Z]{4}[0-9]{3}[a-z]`)
	testFiles      = query{"`**/*_test.go`", "find_files", args{"glob": "**/*_test.go"}, []string{"--files", "-g", "**/*_test.go"}}
)

// BenchmarkFirstSearch races ripgrep with nothing indexed.
func BenchmarkFirstSearch(b *testing.B) {
	dir, state := goSource(b, 1), b.TempDir()
	heading("A first search, beside ripgrep")
	for _, q := range firstSearches {
		raceFirst(b, state, dir, q).report(q.name, 1)
	}
}

// BenchmarkLaterSearch races ripgrep once a search for something else has built the index.
func BenchmarkLaterSearch(b *testing.B) {
	uncache(b, *program)
	dir := goSource(b, 1)
	s, agent := serveIndexed(b, dir)
	heading("A later search, beside ripgrep")
	for _, q := range laterSearches {
		raceAgain(b, agent, dir, q).report(q.name, 0.35)
	}
	raceAgain(b, agent, dir, testFiles).report("Glob "+testFiles.name, 0.5)
	raceAgain(b, agent, dir, noLiteral).report("No literal, "+noLiteral.name, 1)
	row("Peak memory over the searches", fmt.Sprintf("%.0f MB", s.peak()), "≤ 100 MB", s.peak() <= 100)
}

// BenchmarkHarderSearch is BenchmarkLaterSearch for literals that are short, Chinese or common.
func BenchmarkHarderSearch(b *testing.B) {
	dir := goSource(b, 1)
	_, agent := serveIndexed(b, dir)
	heading("A harder later search, beside ripgrep")
	for _, q := range harderSearches {
		r := raceAgain(b, agent, dir, q)
		r.report(q.name, 0.35)
		// A file is scanned for secrets when it first matches, which a median hides.
		row("The slowest of those", ms(slices.Max(r.ours)), "", true)
	}
}

func serveIndexed(b *testing.B, dir string) (*server, *hosttest.Agent) {
	s := serve(b, b.TempDir(), dir)
	agent := s.local()
	succeed(b, agent, "search_files", firstSearches[0].ours)
	s.settle()
	return s, agent
}

// raceFirst asks a new process each time, so that no index can help.
func raceFirst(b *testing.B, state, dir string, q query) (r race) {
	for range *rounds {
		s := serve(b, state, dir)
		agent := s.local()
		r.lap(b, agent, dir, q)
		s.close()
	}
	return r
}

func raceAgain(b *testing.B, agent *hosttest.Agent, dir string, q query) (r race) {
	for range *rounds {
		r.lap(b, agent, dir, q)
	}
	return r
}

// lap lets ripgrep go first, because indexing follows our first search and would slow it.
func (r *race) lap(b *testing.B, agent *hosttest.Agent, dir string, q query) {
	var ours hosttest.Result
	var theirs []byte
	r.theirs.time(func() { theirs = ripgrep(b, dir, q.theirs...) })
	r.ours.time(func() { ours = succeed(b, agent, q.tool, q.ours) })
	most := bytes.Count(theirs, []byte("\n"))
	if ours.Total == nil || *ours.Total > most || *ours.Total < most && *ours.Total < most-linesOfKeys(theirs) {
		b.Fatalf("%v: ripgrep found %d, and we said: …%s", q.ours, most, ours.Text[max(len(ours.Text)-600, 0):])
	}
}

// linesOfKeys counts the lines of ripgrep's output that hold a long run of base64, as those of
// Go's test keys do. The mask hides such keys, so we may find fewer of those lines, and of no others.
func linesOfKeys(output []byte) (n int) {
	const base64, long = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 60
	for line := range bytes.Lines(output) {
		for len(line) >= long {
			rest := bytes.TrimLeft(line, base64)
			if len(line)-len(rest) >= long {
				n++
				break
			}
			line = rest[min(1, len(rest)):]
		}
	}
	return n
}
