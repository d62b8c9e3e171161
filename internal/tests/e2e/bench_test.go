//go:build e2e && linux

package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// painted resolves with the clock's time once a diff line holding the text has been painted.
const painted = `new Promise((resolve) => {
	const observer = new MutationObserver(() => {
		if (!document.querySelector('.code .line.added')?.textContent.includes(%q)) return;
		observer.disconnect();
		probe.frame().then(() => resolve(Date.now()));
	});
	observer.observe(document.body, { childList: true, subtree: true });
})`

// BenchmarkProposal measures from sending a patch to its diff being painted in
// the window. The targets are 100 ms, and 300 ms for a diff of 5,000 lines.
func BenchmarkProposal(b *testing.B) {
	m := newDesktop(b)
	csv := m.copyPackage("encoding/csv")
	// Every tenth line holds the word, so each change is a hunk of eight lines.
	table := func(hunks int, word string) string {
		var text strings.Builder
		for i := range hunks * 10 {
			fmt.Fprintf(&text, "var v%d = compute(%d, %q)\n", i, i, map[bool]string{true: word, false: "same"}[i%10 == 5])
		}
		return text.String()
	}
	w := m.openWindow("open", csv.root)
	w.see(csv.root)
	client := w.localClient()

	for _, lines := range []int{8, 5000} {
		b.Run(fmt.Sprint(lines, "-lines"), func(b *testing.B) {
			name := fmt.Sprintf("table%d.go", lines)
			csv.write(name, table(lines/8, "old"))
			var times []float64
			for b.Loop() {
				word := fmt.Sprint("new", len(times))
				call := &mcp.CallToolParams{Name: "write_file", Arguments: object{"path": name, "content": table(lines/8, word), "wait": 0}}
				w.eval("probe.settle("+fmt.Sprintf(painted, word)+")", nil)
				sent := time.Now().UnixMilli()
				_, err := client.CallTool(b.Context(), call)
				check(b, err)
				time.Sleep(time.Second) // asking the page any sooner would slow it
				var shown int64
				w.settled(&shown)
				times = append(times, float64(shown-sent))
				w.click("Deny")
				w.see("Pick a folder")
			}
			report(b, times)
		})
	}
}

func report(b *testing.B, milliseconds []float64) {
	slices.Sort(milliseconds)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds[len(milliseconds)/2], "median-ms")
	b.ReportMetric(milliseconds[len(milliseconds)*95/100], "p95-ms")
	b.ReportMetric(slices.Max(milliseconds), "slowest-ms")
}

type bearer string

func (token bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(r)
}

// localClient connects as an IDE does.
func (p *page) localClient() *mcp.ClientSession {
	var local struct{ URL, Token string }
	p.await(`probe.call("LocalMCP")`, &local)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(p.t.Context(), &mcp.StreamableClientTransport{
		Endpoint:   local.URL,
		HTTPClient: &http.Client{Transport: bearer(local.Token)},
	}, nil)
	check(p.t, err)
	p.t.Cleanup(func() { _ = session.Close() })
	return session
}

// frames scrolls a list briskly from somewhere in it, and resolves with the time between frames.
const frames = `(async (list) => {
	const next = () => new Promise(requestAnimationFrame), times = [];
	list.scrollTop = list.scrollHeight * %f;
	for (let i = 0, last = await next(); i < 60; i++) {
		list.scrollTop += 60;
		const now = await next();
		times.push(now - last);
		last = now;
	}
	return times;
})(document.querySelector(%q))`

// BenchmarkScroll measures the time between frames in long lists. At 60 Hz, 17 ms is smooth.
func BenchmarkScroll(b *testing.B) {
	m := newDesktop(b)
	big := project{b, filepath.Join(m.home, "big")}
	for i := range 50_000 {
		big.write(fmt.Sprintf("file%05d.txt", i), "")
	}
	m.recordReads(100_000)

	w := m.openWindow("open", big.root)
	w.see("file00001.txt")
	w.click("Raw events")
	for page := range 100 {
		w.until(fmt.Sprintf(`(list => list && (list.scrollTop = list.scrollHeight) >= %d * 26)(document.querySelector("[role=listbox]"))`, (page+1)*1000))
	}
	for _, list := range [][2]string{{"100000-events", "[role=listbox]"}, {"50000-files", "[role=tree]"}} {
		b.Run(list[0], func(b *testing.B) {
			var all []float64
			for round := 0; b.Loop(); round++ {
				var times []float64
				w.await(fmt.Sprintf(frames, float64(round%10)/10, list[1]), &times)
				all = append(all, times...)
			}
			report(b, all)
		})
	}
}

// BenchmarkIdle sets the release build's memory and CPU beside an empty Wails
// window's. The targets are 1.25 times the memory, and no CPU.
func BenchmarkIdle(b *testing.B) {
	m := newDesktop(b)
	measure := func(pkg, title string, args ...string) (megabytes, cpuPercent float64) {
		program := filepath.Join(b.TempDir(), "window")
		check(b, build(program, pkg))
		app := m.start(program, args...)
		defer app.stop()
		m.findWindow(title)
		time.Sleep(20 * time.Second) // for start-up's garbage to be collected
		members := familyOf(app.cmd.Process.Pid)
		const seconds = 10
		before := members.ticks()
		time.Sleep(seconds * time.Second)
		return members.megabytes(), float64(members.ticks()-before) / seconds
	}
	csv := m.copyPackage("encoding/csv")
	var empty, emptyCPU, ours, cpu float64
	for b.Loop() {
		empty, emptyCPU = measure("./testdata/empty", "Empty")
		ours, cpu = measure("arenabridge/app", "csv – ArenaBridge", "open", csv.root)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours, "MB")
	b.ReportMetric(empty, "empty-MB")
	b.ReportMetric(ours/empty, "ratio")
	b.ReportMetric(cpu, "CPU%")
	b.ReportMetric(emptyCPU, "empty-CPU%")
}

// ticks returns the CPU time used, in hundredths of a second.
func (f family) ticks() (total int) {
	for _, pid := range f {
		if fields := statOf(pid); fields != nil {
			user, _ := strconv.Atoi(fields[11])
			system, _ := strconv.Atoi(fields[12])
			total += user + system
		}
	}
	return total
}

// megabytes returns the proportional set size, which counts shared pages once.
func (f family) megabytes() (total float64) {
	for _, pid := range f {
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		_, rest, _ := bytes.Cut(rollup, []byte("Pss:"))
		var kilobytes float64
		_, _ = fmt.Sscan(string(rest), &kilobytes) // a process that has ended counts as nothing
		total += kilobytes / 1024
	}
	return total
}
