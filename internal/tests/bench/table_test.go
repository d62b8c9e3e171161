//go:build bench && linux

package bench

import (
	"bytes"
	"flag"
	"fmt"
	"net/http"
	"os"
	"slices"
	"testing"
	"text/tabwriter"
	"time"
)

var (
	program = flag.String("program", "../../../build/bin/arenabridge-bench", "the `binary` to measure")
	rounds  = flag.Int("rounds", 11, "how many samples make each median")

	results bytes.Buffer
	table   = tabwriter.NewWriter(&results, 0, 0, 1, ' ', 0)
)

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, languageServerArg) {
		serveLanguage()
		return
	}
	http.DefaultTransport.(*http.Transport).MaxIdleConnsPerHost = 100 // so that every agent keeps its connection
	m.Run()
	_ = table.Flush() // a buffer takes all
	fmt.Print(&results)
}

// heading starts a table in Markdown.
func heading(title string) {
	fmt.Fprintf(table, "\n| %s\t| Measured\t| Target\t|\t|\n| ---\t| ---\t| ---\t| ---\t|\n", title)
}

func row(work, measured, target string, met bool) {
	verdict := "met"
	if target == "" {
		verdict = ""
	} else if !met {
		verdict = "missed"
	}
	fmt.Fprintf(table, "| %s\t| %s\t| %s\t| %s\t|\n", work, measured, target, verdict)
}

// samples are the times that one piece of work took.
type samples []time.Duration

func (s *samples) time(work func()) {
	start := time.Now()
	work()
	*s = append(*s, time.Since(start))
}

func (s samples) percentile(p int) time.Duration {
	return slices.Sorted(slices.Values(s))[(len(s)-1)*p/100]
}

func (s samples) median() time.Duration { return s.percentile(50) }

func (s samples) spread() string { return ms(s.median()) + ", at worst " + ms(s.percentile(100)) }

// A race holds the samples of two sides that took turns, so that whatever
// else the machine was doing slowed both alike.
type race struct{ ours, theirs samples }

// report compares the medians. A limit of 0 is no target.
func (r race) report(work string, limit float64) {
	ours, theirs := r.ours.median(), r.theirs.median()
	ratio, target := float64(ours)/float64(theirs), ""
	if limit > 0 {
		target = fmt.Sprintf("≤ %g ×", limit)
	}
	row(work, fmt.Sprintf("%.2f × (%s against %s)", ratio, ms(ours), ms(theirs)), target, ratio <= limit)
}

func ms(d time.Duration) string {
	if d >= 100*time.Millisecond {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
}
