//go:build bench && linux

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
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
	return query{"a literal", "search_files", args{"pattern": text}, []string{"-nF", text}}
}

func ignoringCase(text string) query {
	return query{"ignoring case", "search_files", args{"pattern": text, "ignore_case": true}, []string{"-niF", text}}
}

func regex(pattern string) query {
	return query{"`" + pattern + "`", "search_files", args{"pattern": pattern, "regex": true}, []string{"-n", pattern}}
}

var (
	firstSearches = []query{literal("ErrUnexpectedEOF"), ignoringCase("deadline exceeded"), regex(`func \w+Context\(`)}
	laterSearches = []query{literal("SetReadDeadline"), ignoringCase("connection refused"), regex(`func \w+Handler\(`)}
	noLiteral     = regex(`[A-Z]{4}[0-9]{3}[a-z]`)
	testFiles     = query{"`**/*_test.go`", "find_files", args{"glob": "**/*_test.go"}, []string{"--files", "-g", "**/*_test.go"}}
)

func BenchmarkSpeed(b *testing.B) {
	dir, state := goSource(b, 1), b.TempDir()
	heading("Beside ripgrep")
	for _, q := range firstSearches {
		raceFirst(b, state, dir, q).report("First search, "+q.name, 1.2)
	}
	s := serve(b, state, dir)
	agent := s.local()
	succeed(b, agent, "search_files", firstSearches[0].ours)
	s.settle()
	for _, q := range laterSearches {
		raceAgain(b, agent, dir, q).report("Later search, "+q.name, 0.5)
	}
	raceAgain(b, agent, dir, noLiteral).report("No literal, "+noLiteral.name, 3)
	raceAgain(b, agent, dir, testFiles).report("Glob "+testFiles.name, 1)
	searched := s.peak()

	heading("Beside server-filesystem")
	raceReading(b, agent, dir).report("Read a 20 KB file", 0.6)
	s.close()
	start, ourMemory, theirMemory := raceStarting(b, state, dir)
	start.report("Start to ready", 0.25)
	row("Idle memory", fmt.Sprintf("%.0f MB against %.0f MB", ourMemory, theirMemory), "≤ 45 MB", ourMemory <= 45)
	row("Peak memory over the searches", fmt.Sprintf("%.0f MB", searched), "≤ 100 MB", searched <= 100)

	heading("An agent's task")
	calls, received := refactor(b)
	row("Calls", fmt.Sprint(calls), "≤ 7", calls <= 7)
	row("Received", fmt.Sprintf("%.1f KB", float64(received)/1000), "≤ 12 KB", received <= 12_000)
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
	var theirs int
	r.theirs.time(func() { theirs = ripgrep(b, dir, q.theirs...) })
	r.ours.time(func() { ours = succeed(b, agent, q.tool, q.ours) })
	if ours.Total == nil || *ours.Total != theirs {
		b.Fatalf("%v: ripgrep found %d, and we said: %s", q.ours, theirs, ours.Text)
	}
}

func raceReading(b *testing.B, agent *hosttest.Agent, dir string) (r race) {
	source, err := os.ReadFile(filepath.Join(dir, "0/net/http/server.go"))
	hosttest.Check(b, err)
	text, path := string(source[:20_000]), filepath.Join(dir, "20kb.go")
	hosttest.Check(b, os.WriteFile(path, []byte(text), 0o600))
	peer := serveFiles(b, dir)
	defer peer.close()
	turn := func(times *samples, read func() string) {
		for range 100 { // in a row, because each side tidies up after a read, and would do so in the other's time
			var got string
			if times.time(func() { got = read() }); !strings.HasSuffix(got, text) {
				b.Fatalf("read %.200q", got)
			}
		}
	}
	for range 2 * *rounds {
		turn(&r.ours, func() string { return agent.Call("read_files", reading("20kb.go")).Text })
		turn(&r.theirs, func() string {
			return peer.ask("tools/call", args{"name": "read_text_file", "arguments": args{"path": path}})
		})
	}
	return r
}

// raceStarting also returns the most memory that each side held when idle.
func raceStarting(b *testing.B, state, dir string) (r race, ourMemory, theirMemory float64) {
	for range *rounds {
		ours := serve(b, state, dir)
		ours.settle()
		r.ours, ourMemory = append(r.ours, ours.ready), max(ourMemory, ours.resident())
		ours.close()

		theirs := serveFiles(b, dir)
		theirs.settle()
		r.theirs, theirMemory = append(r.theirs, theirs.ready), max(theirMemory, theirs.resident())
		theirs.close()
	}
	return r, ourMemory, theirMemory
}
