package git_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/workspace/git"
)

// BenchmarkRead runs each question in turn with git's own command, and reports
// what we add. The target is 20 ms.
func BenchmarkRead(b *testing.B) {
	tree := files{}
	for i := range 2000 {
		tree[fmt.Sprintf("d%d/f%d.go", i%40, i)] = strings.Repeat(fmt.Sprintf("var v%d = compute(%d)\n", i, i), 100)
	}
	p := committed(b, tree)
	for i := range 30 {
		name := fmt.Sprintf("d%d/f%d.go", i, i)
		if p.write(files{name: tree[name] + "// more\n"}); i < 20 {
			p.git("commit", "-qam", "change "+name)
		}
	}
	for _, own := range [][]string{{"status"}, {"diff"}, {"log", "-20"}} {
		b.Run(own[0], func(b *testing.B) {
			ask := func() {
				_, err := p.read(git.Query{Action: own[0]})
				must(b, err)
			}
			ask()
			var ours, gits time.Duration
			for b.Loop() {
				start := time.Now()
				p.git(own...)
				between := time.Now()
				ask()
				gits, ours = gits+between.Sub(start), ours+time.Since(between)
			}
			b.ReportMetric(gits.Seconds()*1000/float64(b.N), "git-ms")
			b.ReportMetric((ours-gits).Seconds()*1000/float64(b.N), "added-ms")
		})
	}
}
