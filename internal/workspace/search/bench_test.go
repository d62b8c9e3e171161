package search

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func goSource(b *testing.B) string {
	b.Helper()
	root, err := exec.CommandContext(b.Context(), "go", "env", "GOROOT").Output()
	must(b, err)
	return filepath.Join(strings.TrimSpace(string(root)), "src")
}

// race runs ours and ripgrep in turn, so that a busy machine slows both alike.
func race(b *testing.B, dir string, arguments []string, ours func()) {
	b.Helper()
	var theirs time.Duration
	for b.Loop() {
		ours()
		b.StopTimer()
		start := time.Now()
		ripgrep(b, dir, arguments...)
		theirs += time.Since(start)
		b.StartTimer()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(theirs), "×ripgrep")
}

func BenchmarkGrep(b *testing.B) {
	dir := goSource(b)
	indexed := searcherAt(b, dir)
	warm(b, indexed, "")
	for _, c := range []struct {
		name  string
		query GrepQuery
	}{
		{"literal", GrepQuery{Pattern: "ErrUnexpectedEOF"}},
		{"ignore-case", GrepQuery{Pattern: "deadline exceeded", IgnoreCase: true}},
		{"regex", GrepQuery{Pattern: `func \w+Context\(`, Regex: true}},
		{"short", GrepQuery{Pattern: "qz"}},
		{"chinese", GrepQuery{Pattern: "世界"}},
		{"frequent", GrepQuery{Pattern: "Context"}},
		{"common", GrepQuery{Pattern: "if"}},
		{"common-ignore-case", GrepQuery{Pattern: "the", IgnoreCase: true}},
		{"no-literal", GrepQuery{Pattern: `[A-Z]{4}[0-9]{3}[a-z]`, Regex: true}},
	} {
		b.Run(c.name+"/first", func(b *testing.B) {
			unindexed := searcherAt(b, dir)
			unindexed.Close() // it still searches, but never learns
			unindexed.listings = nil
			race(b, dir, ripgrepArguments(c.query), func() { grepFor(b, unindexed, c.query) })
		})
		b.Run(c.name+"/later", func(b *testing.B) {
			for range 2 { // the mask learns of secrets in the first, and looks for them elsewhere in the second
				grepFor(b, indexed, c.query)
			}
			race(b, dir, ripgrepArguments(c.query), func() { grepFor(b, indexed, c.query) })
		})
	}
}

func BenchmarkFind(b *testing.B) {
	dir := goSource(b)
	s := searcherAt(b, dir)
	race(b, dir, []string{"--files", "--glob=**/*_test.go"}, func() {
		_, err := s.Find(b.Context(), FindQuery{Glob: "**/*_test.go"})
		must(b, err)
	})
}

// BenchmarkIndex times a first search together with the indexing after it.
func BenchmarkIndex(b *testing.B) {
	dir := goSource(b)
	for b.Loop() {
		s := searcherAt(b, dir)
		warm(b, s, "")
		b.ReportMetric(float64(s.index.size)/1e6, "MB")
		b.ReportMetric(float64(len(s.index.files)), "files")
	}
}
